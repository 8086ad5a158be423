"""A view in a few plain sentences, and its motifs as JSON."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

from topiclattice.analysis.covering import covering
from topiclattice.analysis.motifs import MOTIF_LIMIT
from topiclattice.analysis.near_motifs import NearMotif, near_motifs
from topiclattice.analysis.sentences import Writer, listed, tally, verdict
from topiclattice.analysis.trust import Firmness
from topiclattice.analysis.view import Motif, View

MOTIF_SENTENCES = 4
OTHER_SENTENCES = 2  # of each kind: combinations, rules, surprises, and findings that are not firm
NEAR_MOTIFS_SHOWN = 10


class _Finding(NamedTuple):
    attributes: frozenset[int]
    text: str
    firmness: Firmness | None


def _combinations(writer: Writer) -> Iterator[_Finding]:
    """The concepts of several attributes, the largest first. With resamples, only the firm ones."""
    view, trust = writer.view, writer.view.trust
    for concept in sorted(range(len(view.sizes)), key=lambda concept: -view.sizes[concept]):
        # What all objects have is no part of a combination, and one object does not make one.
        attributes = [a for a in view.intents[concept] if a not in view.intents[0]]
        if len(attributes) > 1 and view.sizes[concept] > 1:
            figures = trust.concepts[concept] if trust else None
            if not trust or trust.is_firm(trust.concepts[concept]):
                yield _Finding(frozenset(attributes), writer.combination(attributes), figures)


def _firm_rules(writer: Writer) -> Iterator[_Finding]:
    view, trust = writer.view, writer.view.trust
    for rule, figures in zip(view.rules, trust.rules if trust else (), strict=False):
        # A rule from the top only repeats that an attribute is frequent.
        if rule.upper and view.sizes[rule.lower] > 1 and trust and trust.is_firm(figures):
            yield _Finding(frozenset(view.intents[rule.lower]), writer.rule(rule), figures)


def _repeats(motif: Motif, told: set[frozenset[int]]) -> bool:
    """Whether the motif only says again that two attributes meet."""
    return motif.type == "nominal" and len(motif.attributes) == 2 and frozenset(motif.attributes) in told


def _motifs(writer: Writer, told: set[frozenset[int]]) -> list[_Finding]:
    """The first picks of the covering, which takes the firm motifs before any other."""
    view, trust = writer.view, writer.view.trust
    firm = {at for at, figures in enumerate(trust.motifs) if trust.is_firm(figures)} if trust else set()
    picks = (pick.motif for pick in covering(view, first=firm))
    fresh = (at for at in picks if not _repeats(view.motifs[at], told))
    # Attributes that stand apart account for many concepts and say least, so they come last.
    chosen = sorted(
        islice(fresh, MOTIF_SENTENCES),
        key=lambda at: view.motifs[at].type == "nominal" and not view.motifs[at].supported,
    )
    return [
        _Finding(
            frozenset(view.motifs[at].attributes),
            writer.motif(view.motifs[at]),
            trust.motifs[at] if trust else None,
        )
        for at in chosen
    ]


def _sentences(writer: Writer, near: Sequence[NearMotif]) -> list[str]:
    view, trust = writer.view, writer.view.trust
    findings = [
        *islice(_combinations(writer), OTHER_SENTENCES),
        *islice(_firm_rules(writer), OTHER_SENTENCES),
    ]
    findings += _motifs(writer, {finding.attributes for finding in findings})
    sentences = writer.overview()
    if trust is None:
        sentences += [f"{finding.text}." for finding in findings]
    else:
        rated = [(figures, text) for _, text, figures in findings if figures]
        firm = [finding for finding in rated if trust.is_firm(finding[0])]
        shaky = sorted((f for f in rated if f not in firm), key=lambda finding: -(finding[0].recurrence or 0))
        sentences += [f"{verdict(trust, figures)}: {text}." for figures, text in firm]
        sentences += map(writer.surprise, trust.surprises[:OTHER_SENTENCES])
        sentences += [f"{verdict(trust, figures)}: {text}." for figures, text in shaky[:OTHER_SENTENCES]]
    if view.noun != "terms":  # nobody can add a term to close a gap
        told = {finding.attributes for finding in findings}
        sentences += islice((writer.gap(gap) for gap in near if frozenset(gap.attributes) not in told), 1)
    if trust is not None:
        sentences.append(tally(trust))
    if view.incomplete:
        sentences.append(
            f"The list of {listed(view.incomplete)} motifs is incomplete: the search stops at "
            f"{MOTIF_LIMIT:,} of a type, or sooner where they are large or slow to find. "
            "A higher --min-support leaves fewer."
        )
    return sentences


def explain(view: View) -> list[str]:
    """What a view covers, its largest combinations, the motifs that account for most, and the nearest gap.

    Where the view has its `trust`, the firm findings and the surprises lead, and each has its figures.
    """
    writer = Writer(view)
    return _sentences(writer, near_motifs(view, evidence=writer.evidence)[0] if view.motifs else [])


def describe_motifs(view: View) -> dict[str, Any]:
    """The motifs with their witnesses, the nearest near motifs and the explanation, as plain JSON.

    A motif's "together" is the real number of objects with all of its attributes. A view that was
    made without motifs is given no near motifs either.
    """
    writer = Writer(view)
    evidence = writer.evidence
    near, cut = near_motifs(view, evidence=evidence) if view.motifs else ([], [])
    named = view.names
    return {
        "motifs": [
            {
                "type": motif.type,
                "attributes": named(motif.attributes),
                "supported": motif.supported,
                "together": evidence.count(motif.attributes),
                "witnesses": [
                    {"attributes": named(part), "size": size, "examples": list(examples)}
                    for part, size, examples in evidence.witnesses(motif)
                ],
            }
            for motif in view.motifs
        ],
        "near_motifs": [
            {
                "type": motif.type,
                "attributes": named(motif.attributes),
                "supported": motif.supported,
                "missing": named(motif.missing),
                "size": motif.size,
            }
            for motif in near[:NEAR_MOTIFS_SHOWN]
        ],
        "near_motifs_found": len(near),
        "near_motifs_incomplete": cut,
        "explanation": _sentences(writer, near),
        "incomplete": list(view.incomplete),
    }
