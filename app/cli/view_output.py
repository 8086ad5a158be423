"""A view laid out for reading in a terminal."""

import re
from collections.abc import Mapping
from typing import Any

from topiclattice.cli.output import print_lines, print_table
from topiclattice.rows import Rows

MOTIFS_SHOWN = 20  # of each table below the concepts; --table prints them all


def joined(names: list[str]) -> str:
    return " + ".join(names) or "(any)"


def percent(share: float | None) -> str:
    return "" if share is None else f"{share:.0%}"


def values_line(parameters: Mapping[str, Any]) -> str:
    threshold = "" if parameters["threshold"] is None else f"threshold {parameters['threshold']:g}, "
    return (
        f"Made with {threshold}core {parameters['core'][0]},{parameters['core'][1]}, "
        f"min-support {parameters['min_support']:g}, min-confidence {parameters['min_confidence']:g}."
    )


def print_view(view: Mapping[str, Any]) -> None:
    left_out = ", ".join(
        f"{count:,} {why.replace('_', ' ')}" for why, count in view["left_out"].items() if count
    )
    if view["noun"] != "objects":
        left_out = left_out.replace("objects", view["noun"]).replace("attributes", "topics")
    left_out = re.sub(r"(^| )(1 \w+)s ", r"\1\2 ", left_out)
    width = "" if view["width"] is None else f", width {view['width']}"
    print_lines(
        f"{view['subject']}: {len(view['concepts']):,} concepts{width}, over {view['objects']:,} of "
        f"{view['total']:,} {view['noun']} ({percent(view['coverage'])}).",
        values_line(view["parameters"]) + (f" Left out: {left_out}." if left_out else ""),
        "",
        *view["explanation"],
    )
    print_table(Rows(_concept(view, at) for at in range(len(view["concepts"]))), "Concepts")
    if "periods" in view:
        outside = f"{view['undated']:,} have no date, and {view['outside_periods']:,} lie in no period"
        print_lines(f"* Not closed in that period: its {view['noun']} there all share a further topic.")
        print_lines(
            *[f"Of the {view['noun']}, {outside}."] * bool(view["undated"] or view["outside_periods"])
        )
    rules = [
        {
            "rule": f"{joined(rule['premise'])} → {joined(rule['conclusion'])}",
            "confidence": percent(rule["confidence"]),
            "support": percent(rule["support"]),
            "lift": round(rule["lift"], 2),
            **_firmness(rule),
        }
        for rule in view["rules"]
    ]
    implications = [
        {
            "implication": f"{joined(rule['premise'])} → {joined(rule['conclusion'])}",
            view["noun"]: rule["size"],
        }
        for rule in view["implications"]
    ]
    motifs = [
        {
            "#": at,
            "type": motif["type"] + " +" * motif["supported"],
            "of": motif["attributes"],
            **_firmness(motif),
        }
        for at, motif in enumerate(view["motifs"])
    ]
    motifs.sort(key=lambda motif: _TYPES.index(motif["type"].split()[0]))
    _print_first("Rules", "rules", rules)
    _print_first("Exact implications" + _cut(not view["implications_complete"]), "implications", implications)
    _print_first("Motifs (+: some object has all of it)" + _cut(view["incomplete"]), "motifs", motifs)
    _print_first("More frequent than chance", "surprises", view.get("surprises", []))
    if "cycles" in view:
        print_table(Rows({"cycle": cycle} for cycle in view["cycles"]), "Cycles")


_TYPES = ["crown", "contranominal", "ordinal", "nominal", "interordinal"]  # the rarest finds first


def _cut(incomplete: bool | list[str]) -> str:
    kinds = f" for {', '.join(incomplete)}" if isinstance(incomplete, list) else ""
    return f", incomplete{kinds}: the limit was reached" if incomplete else ""


def _print_first(title: str, table: str, rows: list[dict[str, Any]]) -> None:
    if rows:
        print_table(Rows(rows[:MOTIFS_SHOWN]), title)
    if len(rows) > MOTIFS_SHOWN:
        print_lines(f"... and {len(rows) - MOTIFS_SHOWN:,} more, which --table {table} prints.")


def _concept(view: Mapping[str, Any], at: int) -> dict[str, Any]:
    concept = view["concepts"][at]
    is_bottom = not concept["size"] and len(concept["intent"]) > 2
    row = {
        "intent": f"(all {len(concept['intent'])} together)" if is_bottom else joined(concept["intent"]),
        view["noun"]: concept["size"],
        "support": percent(concept["support"]),
    }
    for period in view.get("periods", ()):
        name = "-".join(map(str, dict.fromkeys((period["start"], period["end"]))))
        size = period["sizes"][at]
        row[name] = (
            f"{size} ({percent(period['supports'][at])}){'' if period['closed'][at] else '*'}"
            if size
            else "0"
        )
    if "stability" in concept:
        row |= _firmness(concept) | {
            "stability": "-".join(dict.fromkeys(f"{s:.2f}" for s in concept["stability"]))
        }
    return row


def _firmness(finding: Mapping[str, Any]) -> dict[str, str]:
    if "holds" not in finding:
        return {}
    recurs = {} if finding["recurrence"] is None else {"recurs": percent(finding["recurrence"])}
    return {"holds": "{:g}-{:g}".format(*finding["holds"]), **recurs}
