"""One plain sentence for each kind of finding. `explanation` chooses the findings.

In a core or an iceberg, absent means rare. So a sentence that speaks of an absent combination
gives its real count.
"""

from collections.abc import Iterable, Sequence
from itertools import combinations, pairwise

from topiclattice.analysis.near_motifs import NearMotif
from topiclattice.analysis.ratios import least_size
from topiclattice.analysis.trust import FIRM, Firmness, Surprise, Trust
from topiclattice.analysis.view import Motif, Rule, View
from topiclattice.analysis.witnesses import Evidence

NAMES_IN_A_SENTENCE = 6
LOWEST_THRESHOLD = 0.0001  # one step of the weights' precision; importing that would load numpy


def listed(items: Sequence[str]) -> str:
    return f"{', '.join(items[:-1])} and {items[-1]}" if len(items) > 1 else items[0]


def _percent(share: float) -> str:
    """Rounded down, so that nothing looks firm that is not."""
    return f"{int(100 * share + 1e-9)}%"


def verdict(trust: Trust, finding: Firmness) -> str:
    """Such as "Firm (98% of resamples, thresholds 0.12 to 0.31)"."""
    low, high, recurrence = finding
    span = f"{low:g} to {high:g}" if low < high else f"{low:g} only"
    if recurrence is None:
        figures = f"--top {span}"
    else:
        span = f"up to {high:g}" if low <= LOWEST_THRESHOLD else span
        figures = f"{_percent(recurrence)} of resamples, threshold{'s' * (low < high)} {span}"
    return f"{'Firm' if trust.is_firm(finding) else 'Not firm'} ({figures})"


def tally(trust: Trust) -> str:
    """What firm means, and how many findings are."""
    kinds = {"concept": trust.concepts, "rule": trust.rules, "motif": trust.motifs}
    counts = [
        f"{sum(map(trust.is_firm, findings)):,} of {len(findings):,} {kind}{'s' * (len(findings) > 1)}"
        for kind, findings in kinds.items()
        if findings
    ]
    if trust.top is None:
        meaning = f"recurs in {_percent(FIRM)} of {trust.resamples:,} resample{'s' * (trust.resamples > 1)}"
    else:
        meaning = "holds at --top {} to {}".format(*trust.firm_tops)
    return f"A finding is firm where it {meaning}: here {listed(counts)}."


class Writer:
    """Sentences about one view. Names are quoted, since a topic's name is often a list of terms.

    Those about a combination, a rule or a motif are clauses, which a verdict can go before.
    """

    def __init__(self, view: View) -> None:
        self.view, self.evidence = view, Evidence(view)
        self.kind = "attribute" if view.noun == "objects" else "topic"
        # The fewest objects that the view shows. A zoom no longer knows how many the core had.
        known = view.zoom is None or not view.parameters.min_support
        self.least = max(1, least_size(view.parameters.min_support, view.objects)) if known else None

    def name(self, attribute: int) -> str:
        return f'"{self.view.attributes[attribute]}"'

    def names(self, attributes: Sequence[int], most: int | None = NAMES_IN_A_SENTENCE) -> str:
        names = [self.name(a) for a in attributes]
        if most and len(names) > most:
            names[most - 1 :] = [f"{len(names) - most + 1} more"]
        return listed(names)

    def objects(self, *counts: int) -> str:
        """Such as "no document", "1 document" or "3 to 1,200 documents"."""
        low, high = min(counts), max(counts)
        noun = self.view.noun if high > 1 else self.view.noun.removesuffix("s")
        return f"{low:,} to {high:,} {noun}" if low < high else f"{high:,} {noun}" if high else f"no {noun}"

    def have(self, count: int) -> str:
        return f"{self.objects(count)} {'have' if count > 1 else 'has'}"

    def shown(self, attributes: Iterable[int]) -> int:
        """The count in the core, which is the one that the lattice shows."""
        return self.evidence.size(self.evidence.holding(attributes) & self.evidence.core)

    def shared(self, *sets: Sequence[int]) -> str:
        """What each set of attributes shares: a count, and for terms, which say more, one of each."""
        counted = self.objects(*map(self.shown, sets))
        if self.view.noun != "terms":
            return counted
        terms: list[str] = []
        for attributes in sets:
            examples = self.evidence.examples(self.evidence.holding(attributes) & self.evidence.core)
            terms += examples[:1] if len(sets) > 1 else examples
        more = ", ..." * (len(terms) < sum(map(self.shown, sets)))
        return f"{counted}{' each' * (len(sets) > 1)} ({', '.join(terms)}{more})" if terms else counted

    def hidden(self, count: int) -> str:
        """The real count of a combination that the view lacks."""
        if not count:
            return self.objects(0)
        reason = "outside the view" if count >= (self.least or 0) else "too few for the view"
        return f"{self.objects(count)}, {reason}"

    def apart(self, motif: Motif, pairs: Iterable[tuple[int, int]], others: str) -> str:
        """What pairs that the view never shows by themselves really share."""
        count = self.evidence.count
        whole = count(motif.attributes) if motif.supported else 0
        most = max(map(count, pairs)) - whole
        shared = f"more than {self.objects(most)}" if most else f"any {self.view.noun.removesuffix('s')}"
        return f"no {others} share {shared}" + f" beyond the {whole:,} with all of them" * motif.supported

    def overview(self) -> list[str]:
        """What the view covers, and its most frequent attributes."""
        view = self.view
        sizes = {a: self.shown([a]) for a in sorted({a for row in view.motif_rows() for a in row})}
        other = "" if view.zoom is None else "other "
        if not sizes:
            return [f"No {other}{self.kind} is left in this view."]
        if view.noun == "terms" and view.zoom is None:
            # Every topic has as many terms, so only the shared ones tell something.
            shared = sum(pattern.size for pattern in view.patterns if len(pattern.attributes) > 1)
            verb = "belong" if shared > 1 else "belongs"
            return [f"Of {self.objects(view.total)}, {shared or 'none'} {verb} to several topics."]
        covered, p = self.objects(view.objects), view.parameters.core[0]
        if view.zoom is not None:
            covered += f" with {self.name(view.zoom)}"
        elif view.objects < view.total:
            needed = f"{p} or more" if p > 1 else "any"
            covered = (
                f"the {view.objects:,} of {self.objects(view.total)} with {needed} "
                f"of its {len(view.attributes):,} {self.kind}s"
            )
        cut = f", and shows what at least {self.least:,} of them share" if (self.least or 0) > 1 else ""
        leading = sorted(sizes, key=lambda a: -sizes[a])[:3]
        counted = listed([f"{self.name(a)} ({sizes[a]:,})" for a in leading])
        subject = f"{self.kind}s are" if len(leading) > 1 else f"{self.kind} is"
        return [f"The view covers {covered}{cut}.", f"The most frequent {other}{subject} {counted}."]

    def combination(self, attributes: Sequence[int]) -> str:
        return f"{self.names(attributes)} share {self.shared(attributes)}"

    def rule(self, rule: Rule) -> str:
        view = self.view
        premise = [a for a in view.intents[rule.upper] if a != view.zoom]
        conclusion = [a for a in view.intents[rule.lower] if a not in view.intents[rule.upper]]
        joint = view.sizes[rule.lower]
        return (
            f"{self.names(premise)} go{'es' * (len(premise) == 1)} with {self.names(conclusion)} in "
            f"{joint:,} of {self.objects(view.sizes[rule.upper])}"
        )

    def surprise(self, surprise: Surprise) -> str:
        attributes, size, expected, q_value = surprise
        chance = (
            f"{expected:,.0f}" if expected >= 10 else f"{expected:.1f}" if expected >= 0.1 else "under 0.1"
        )
        q = f"q = {q_value:.2g}" if q_value >= 0.001 else "q < 0.001"
        shared = f"{self.names(attributes)} share {self.objects(size)}"
        return f"Beyond chance: {shared}, against {chance} expected ({q})."

    def motif(self, motif: Motif) -> str:
        sentence: str = getattr(self, f"_{motif.type}")(motif)
        return sentence

    def _nominal(self, motif: Motif) -> str:
        attributes = sorted(motif.attributes, key=lambda a: -self.shown([a]))
        names = self.names(attributes)
        if len(attributes) > 2:
            verb = "meet all at once or hardly at all" if motif.supported else "stand apart in the view"
            return f"{names} {verb}: {self.apart(motif, combinations(attributes, 2), 'two of them')}"
        if motif.supported:
            return f"{self.combination(attributes)}, and each occurs without the other"
        return f"{names} stand apart: they share {self.hidden(self.evidence.count(attributes))}"

    def _ordinal(self, motif: Motif) -> str:
        *wider, narrowest = motif.attributes
        steps = [f"{self.name(a)} ({self.shown([a]):,})" for a in reversed(wider)]
        sentence = (
            f"{self.name(narrowest)} ({self.objects(self.shown([narrowest]))}) lies within "
            + ", which lies within ".join(steps)
        )
        exceptions = 0
        for wide, narrow in pairwise(motif.attributes):
            exceptions |= self.evidence.holding([narrow]) & ~self.evidence.holding([wide])
        if exceptions:
            return f"{sentence}, but for {self.objects(self.evidence.size(exceptions))} outside the view"
        return sentence

    def _interordinal(self, motif: Motif) -> str:
        order = motif.attributes
        first, *inner, last = order
        count = self.evidence.count([first, last])
        ends = self.objects(count) if motif.supported else self.hidden(count)
        if len(inner) > 1:
            return (
                f"{self.names(order, None)} line up in this order: neighbours share "
                f"{self.shared(*pairwise(order))}, and the two ends {ends}"
            )
        sentence = (
            f"{self.name(inner[0])} links {self.name(first)} with {self.name(last)}: it shares "
            f"{self.shared(order[:2])} with the first and {self.shared(order[1:])} with the second, "
            f"while those two share {ends}"
        )
        if motif.supported:
            return f"{sentence}, {count - self.evidence.count(order) or 'none'} of them without it"
        return sentence

    def _contranominal(self, motif: Motif) -> str:
        attributes = motif.attributes
        return (
            f"{self.names(attributes)} combine freely: pairs share "
            f"{self.shared(*combinations(attributes, 2))}, "
            f"and {self.have(self.evidence.count(attributes))} all {len(attributes)}"
        )

    def _crown(self, motif: Motif) -> str:
        order = motif.attributes
        across = [(a, b) for i, a in enumerate(order) for b in order[i + 2 : len(order) - (i == 0)]]
        return (
            f"{self.names(order, None)} form a ring in this order: neighbours share "
            f"{self.shared(*pairwise((*order, order[0])))}, and {self.apart(motif, across, 'other two')}"
        )

    def gap(self, near: NearMotif) -> str:
        others = self.names([a for a in near.attributes if a not in near.missing])
        outcome = "close a ring through" if near.type == "crown" else "combine freely with"
        missing = f"{self.names(near.missing)} share {self.objects(near.size)}"
        if near.supported:
            missing += f" without {others}"
        lacking = (self.least or 0) - near.size
        enough = f"{lacking:,} more" if lacking > 0 else "more in the view"
        if not near.size:
            enough = f"{self.least or 'some'}"
        label = "A near miss" if near.size else "A gap"
        return f"{label}: {missing}. With {enough}, they would {outcome} {others}."
