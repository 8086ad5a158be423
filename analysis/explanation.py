"""A view in a few plain sentences, and its motifs as JSON.

In a core or an iceberg, absent means rare. So a sentence that speaks of an absent combination
gives its real count.
"""

from collections.abc import Iterable, Sequence
from itertools import combinations, islice, pairwise
from typing import Any

from topiclattice.analysis.covering import covering
from topiclattice.analysis.motifs import MOTIF_LIMIT
from topiclattice.analysis.near_motifs import NearMotif, near_motifs
from topiclattice.analysis.view import Motif, View
from topiclattice.analysis.witnesses import Evidence

MOTIF_SENTENCES = 4
NAMES_IN_A_SENTENCE = 6
NEAR_MOTIFS_SHOWN = 10


def _listed(items: Sequence[str]) -> str:
    return f"{', '.join(items[:-1])} and {items[-1]}" if len(items) > 1 else items[0]


class _Writer:
    """Sentences about one view. Names are quoted, since a topic's name is often a list of terms."""

    def __init__(self, view: View) -> None:
        self.view, self.evidence = view, Evidence(view)
        self.kind = "attribute" if view.noun == "objects" else "topic"

    def name(self, attribute: int) -> str:
        return f'"{self.view.attributes[attribute]}"'

    def names(self, attributes: Sequence[int]) -> str:
        names = [self.name(a) for a in attributes]
        if len(names) > NAMES_IN_A_SENTENCE:
            names[NAMES_IN_A_SENTENCE - 1 :] = [f"{len(names) - NAMES_IN_A_SENTENCE + 1} more"]
        return _listed(names)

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

    def apart(self, motif: Motif, pairs: Iterable[tuple[int, int]]) -> str:
        """What pairs that the view never shows by themselves really share."""
        count = self.evidence.count
        whole = count(motif.attributes) if motif.supported else 0
        most = max(map(count, pairs)) - whole
        shared = f"{'at most ' if most else ''}{self.objects(most)}"
        return f"{shared} beyond the {whole:,} with all of them" if motif.supported else shared

    def overview(self) -> str:
        view = self.view
        sizes = {a: self.shown([a]) for a in sorted({a for row in view.motif_rows() for a in row})}
        leading = sorted(sizes, key=lambda a: -sizes[a])[:3]
        scope = f"the view's {self.objects(view.objects)}"
        if view.zoom is not None:
            scope = f"the {self.objects(view.objects)} of {self.name(view.zoom)}"
        other = "" if view.zoom is None else "other "
        if not leading:
            return f"No {other}{self.kind} is left in this view."
        if (
            view.noun == "terms" and view.zoom is None
        ):  # every topic has as many terms, so only the shared ones tell something
            shared = sum(pattern.size for pattern in view.patterns if len(pattern.attributes) > 1)
            return (
                f"Of {self.objects(view.objects)}, {shared:,} belong{'s' * (shared == 1)} to several topics."
            )
        counted = _listed([f"{self.name(a)} ({sizes[a]:,})" for a in leading])
        subject = f"{self.kind}s are" if len(leading) > 1 else f"{self.kind} is"
        return f"Among {scope}, the most frequent {other}{subject} {counted}."

    def nominal(self, motif: Motif) -> str:
        attributes = sorted(motif.attributes, key=lambda a: -self.shown([a]))
        names = self.names(attributes)
        if len(attributes) > 2:
            verb = "meet all at once or hardly at all" if motif.supported else "keep apart"
            return f"{names} {verb}: any two of them share {self.apart(motif, combinations(attributes, 2))}"
        if motif.supported:
            return f"{names} share {self.objects(self.shown(attributes))}, and each occurs without the other"
        return f"{names} keep apart: they share {self.objects(self.evidence.count(attributes))}"

    def ordinal(self, motif: Motif) -> str:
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

    def interordinal(self, motif: Motif) -> str:
        order = motif.attributes
        first, *inner, last = order
        shared = [self.shown(pair) for pair in pairwise(order)]
        ends = self.evidence.count([first, last])
        if len(inner) > 1:
            return (
                f"{_listed([self.name(a) for a in order])} line up in this order: neighbours share "
                f"{self.objects(*shared)}, and the two ends {self.objects(ends)}"
            )
        sentence = (
            f"{self.name(inner[0])} links {self.name(first)} ({self.objects(shared[0])} shared) "
            f"with {self.name(last)} ({shared[1]:,}); those two share {self.objects(ends)}"
        )
        if motif.supported:
            return f"{sentence}, {ends - self.evidence.count(order) or 'none'} of them without it"
        return sentence

    def contranominal(self, motif: Motif) -> str:
        attributes = motif.attributes
        shared = self.objects(*map(self.shown, combinations(attributes, 2)))
        whole = self.have(self.evidence.count(attributes))
        return (
            f"{self.names(attributes)} combine freely: any two of them share {shared}, "
            f"and {whole} all {len(attributes)}"
        )

    def crown(self, motif: Motif) -> str:
        order = motif.attributes
        shared = self.objects(*map(self.shown, pairwise((*order, order[0]))))
        across = [(a, b) for i, a in enumerate(order) for b in order[i + 2 : len(order) - (i == 0)]]
        return (
            f"{_listed([self.name(a) for a in order])} form a ring in this order: neighbours share "
            f"{shared}, and any other two {self.apart(motif, across)}"
        )

    def gap(self, near: NearMotif) -> str:
        others = self.names([a for a in near.attributes if a not in near.missing])
        outcome = "close a ring through" if near.type == "crown" else "combine freely with"
        count = f"{'only ' if near.size else ''}{self.have(near.size)}"
        together = f"without {others}" if near.supported else "together"
        return (
            f"A gap: {count} {self.names(near.missing)} {together}. "
            f"With {'more' if near.size else 'some'}, they would {outcome} {others}."
        )

    def sentences(self, near: Sequence[NearMotif]) -> list[str]:
        view = self.view
        picked = [view.motifs[pick.motif] for pick in islice(covering(view), MOTIF_SENTENCES)]
        sentences = [self.overview()] + [f"{getattr(self, motif.type)(motif)}." for motif in picked]
        told = [set(motif.attributes) for motif in picked]
        sentences += islice((self.gap(gap) for gap in near if set(gap.attributes) not in told), 1)
        if view.incomplete:
            sentences.append(
                f"The list of {_listed(view.incomplete)} motifs is incomplete: the search stops at "
                f"{MOTIF_LIMIT:,} of a type, or when it takes too long. A higher --min-support leaves fewer."
            )
        return sentences


def explain(view: View) -> list[str]:
    """The leading attributes, the motifs that account for most concepts, and the nearest gap."""
    writer = _Writer(view)
    return writer.sentences(near_motifs(view, evidence=writer.evidence)[0] if view.motifs else [])


def describe_motifs(view: View) -> dict[str, Any]:
    """The motifs with their witnesses, the nearest near motifs and the explanation, as plain JSON.

    A motif's "together" is the real number of objects with all of its attributes. A view that was
    made without motifs is given no near motifs either.
    """
    writer = _Writer(view)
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
        "explanation": writer.sentences(near),
        "incomplete": list(view.incomplete),
    }
