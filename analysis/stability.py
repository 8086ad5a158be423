"""Kuznetsov's concept stability: the share of an extent's subsets that still give its intent.

A subset gives a larger intent where it lies within a lower neighbour's extent. If that neighbour
lacks d objects, a share of 2**-d does so. The largest share and the sum of all bound the stability.
"""

from collections import defaultdict

from topiclattice.analysis.columns import bits
from topiclattice.analysis.trust import Stability
from topiclattice.analysis.view import View
from topiclattice.analysis.witnesses import Evidence

EXACT_STEPS = 100_000  # per concept
_NEGLIGIBLE = 1e-12


def stabilities(view: View, *, steps: int = EXACT_STEPS) -> list[Stability]:
    """One per concept, among the objects of the core. Exact where that takes at most `steps`."""
    evidence = Evidence(view)
    columns = [evidence.holding([attribute]) for attribute in range(len(view.attributes))]
    rows = [(sum(1 << a for a in pattern.attributes), pattern.size) for pattern in evidence.patterns]
    found = []
    for intent in view.intents:
        extent = evidence.holding(intent) & evidence.core
        # Per attribute outside the intent, the objects of which a subset needs one to keep it out.
        lacking = {extent & ~column: attribute for attribute, column in enumerate(columns)}
        lacking.pop(0, None)
        risks = [0.5 ** evidence.size(patterns) for patterns in lacking]
        low, high = max(0.0, 1.0 - sum(risks)), 1.0 - max(risks, default=0.0)
        if high - low < _NEGLIGIBLE:
            low = high
        elif extent.bit_count() <= steps:
            rivals = sum(1 << attribute for attribute in lacking.values())
            if (exact := _all_lost(rivals, [rows[at] for at in bits(extent)], steps)) is not None:
                low = high = exact
        found.append(Stability(low, high))
    return found


def _all_lost(attributes: int, rows: list[tuple[int, int]], steps: int) -> float | None:
    """The chance that a random subset of the objects shares none of these attributes.

    Row by row, it follows the chance of each set of attributes to be what is still shared.
    """
    chances, lost = {attributes: 1.0}, 0.0
    for row, size in rows:
        steps -= len(chances)
        if steps < 0:
            return None
        skipped = 0.5**size
        following: dict[int, float] = defaultdict(float)
        for shared, chance in chances.items():
            following[shared] += chance * skipped
            following[shared & row] += chance * (1 - skipped)
        lost += following.pop(0, 0.0)
        chances = following
    return lost
