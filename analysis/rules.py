"""Association rules (the Luxenburger basis) and exact implications: section 5.5 of the paper."""

from collections.abc import Iterator, Sequence

from topiclattice.analysis.ratios import exact_ratio
from topiclattice.analysis.view import Implication, Rule

MAX_IMPLICATIONS = 1_000_000


def luxenburger_basis(
    sizes: Sequence[int], covers: Sequence[tuple[int, int]], min_confidence: float
) -> list[Rule]:
    """One rule per cover whose confidence, lower size / upper size, reaches the minimum.

    The empty bottom concept is no evidence, so no rule leads to it. The most confident rules are first.

    >>> luxenburger_basis([68, 34, 33], [(1, 0), (2, 0)], 0.5)
    [Rule(upper=0, lower=1)]
    """
    numerator, denominator = exact_ratio(min_confidence, "--min-confidence")
    rules = [
        Rule(upper, lower)
        for lower, upper in covers
        if sizes[lower] * denominator >= sizes[upper] * numerator and sizes[lower]
    ]
    return sorted(rules, key=lambda rule: -sizes[rule.lower] / sizes[rule.upper])


def exact_implications(
    intents: Sequence[tuple[int, ...]],
    sizes: Sequence[int],
    covers: Sequence[tuple[int, int]],
    *,
    given: tuple[int, ...] = (),
    limit: int = MAX_IMPLICATIONS,
) -> tuple[list[Implication], bool]:
    """From each minimal generator to the rest of its intent, and whether that is all within `limit`.

    A set generates a concept where it holds, for each upper cover, an attribute that the cover lacks.
    `given` are attributes of the top that every premise includes, as in a zoom.

    >>> exact_implications([(), (0,), (0, 1)], [3, 2, 1], [(1, 0), (2, 1)])
    ([Implication(premise=(1,), concept=2)], True)
    """
    masks = [sum([1 << attribute for attribute in intent]) for intent in intents]
    uppers: list[list[int]] = [[] for _ in intents]
    for lower, upper in covers:
        uppers[lower].append(upper)
    found: list[Implication] = []
    for concept, intent in enumerate(intents):
        faces = [masks[concept] ^ masks[upper] for upper in uppers[concept]]
        # A face of one attribute is in every generator, and meets no other face.
        needed = (*given, *[face.bit_length() - 1 for face in faces if not face & face - 1])
        if len(needed) == len(intent) or not sizes[concept]:
            continue
        choices = sorted([face for face in faces if face & face - 1], key=int.bit_count)
        for generator in _transversals(choices, masks[concept], needed, []):
            if len(found) == limit:
                return found, False
            found.append(Implication(tuple(sorted(generator)), concept))
    return found, True


def _transversals(
    faces: list[int], allowed: int, chosen: tuple[int, ...], private: list[list[int]]
) -> Iterator[tuple[int, ...]]:
    """The minimal sets that meet all `faces`, by Murakami and Uno's MMCS.

    `private` lists, per chosen attribute, the faces that it alone meets; with none it would be spare.
    """
    if not faces:
        yield chosen
        return
    options = faces[0] & allowed
    allowed ^= options
    while options:
        bit = options & -options
        options ^= bit
        kept = [[face for face in own if not face & bit] for own in private]
        if all(kept):
            kept.append([face for face in faces if face & bit])
            rest = [face for face in faces if not face & bit]
            yield from _transversals(rest, allowed, (*chosen, bit.bit_length() - 1), kept)
        allowed |= bit
