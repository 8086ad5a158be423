"""What is derived from motifs: witnesses, cycles, near motifs, the covering and the sentences."""

import json
import subprocess
import sys
from dataclasses import replace
from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from naive_motifs import LEAST, family, naive_view, order_of, planted_rows, random_rows, scale_rows, subsets

from topiclattice.analysis.covering import covering
from topiclattice.analysis.cycles import cycles
from topiclattice.analysis.errors import TopicLatticeError
from topiclattice.analysis.explanation import describe_motifs, explain
from topiclattice.analysis.motifs import find_motifs
from topiclattice.analysis.near_motifs import near_motifs
from topiclattice.analysis.trust import Firmness, Surprise, Trust
from topiclattice.analysis.view import Motif, Parameters, Pattern, Rule
from topiclattice.analysis.witnesses import Evidence

any_rows = st.one_of(random_rows(6), *(planted_rows(kind, 6).map(lambda drawn: drawn[0]) for kind in LEAST))


def view_of(rows, min_size=1, mode="maximal", **fields):
    view = naive_view(rows, min_size=min_size, **fields)
    return replace(view, motifs=find_motifs(view.motif_rows(), mode)[0])


def holding(rows, attributes):
    return [row for row in rows if set(attributes) <= set(row)]


@given(any_rows.filter(len), st.integers(1, 2))
def test_witnesses_are_the_objects_that_make_each_part_of_a_motif(rows, min_size):
    view = view_of(rows, min_size, "all")
    evidence = Evidence(view)
    for motif in view.motifs:
        sets, witnesses = family(view.motif_rows(), motif.attributes), evidence.witnesses(motif)
        assert family([w.attributes for w in witnesses], motif.attributes) | {frozenset()} == sets | {
            frozenset()
        }
        assert (witnesses[-1].attributes == motif.attributes) == motif.supported
        for part, size, examples in witnesses:
            larger = min((s for s in sets if s > set(part)), key=len, default={-1})
            behind = {
                f"d{i}" for i, row in enumerate(rows) if set(part) <= set(row) and not larger <= set(row)
            }
            assert size == len(behind) > 0
            assert len(examples) == min(size, 3)
            assert set(examples) <= behind


@settings(max_examples=80)
@given(any_rows.filter(len), st.integers(0, 20), st.integers(1, 2))
def test_near_motifs_are_those_that_one_more_row_completes(rows, dropped, min_size):
    rows = rows[:dropped] + rows[dropped + 1 :] + [()]
    view = view_of(rows, min_size)
    intents, expected = view.motif_rows(), set()
    for subset in subsets(intents):
        sets = family(intents, subset)
        for row in subsets([subset]):
            if frozenset(row) not in sets and len(row) in (2, len(subset) - 1):
                for kind in ("contranominal", "crown"):
                    if order_of(kind, family([*sets, row], subset), subset):
                        supported = bool(holding(intents, subset))
                        size = len(holding(rows, row)) - supported * len(holding(rows, subset))
                        expected.add((kind, subset, supported, row, size))
    found, incomplete = near_motifs(view)
    assert sorted(n._replace(attributes=tuple(sorted(n.attributes))) for n in found) == sorted(expected)
    assert [n.size for n in found] == sorted((n.size for n in found), reverse=True)
    assert incomplete == []


def test_a_near_crown_is_a_path_with_the_real_count_of_its_ends():
    view = view_of([(0, 2), (1, 2), (1, 3)] * 2 + [(0, 3)], min_size=2)
    assert near_motifs(view)[0][0] == ("crown", (0, 2, 1, 3), False, (0, 3), 1)
    assert near_motifs(view, limit=1)[1] == ["contranominal"]


@given(any_rows, st.integers(3, 7))
def test_cycles_are_the_closed_walks_each_once(rows, max_length):
    expected = [
        walk
        for length in range(3, max_length + 1)
        for walk in permutations(range(6), length)
        if walk[0] == min(walk) and walk[1] < walk[-1]
        if all(holding(rows, (walk[i - 1], walk[i])) for i in range(length))
    ]
    assert cycles(view_of(rows), max_length) == (expected, True)


def test_the_empty_bottom_makes_no_cycle():
    view = view_of([(0,), (1,), (2,)])
    assert cycles(replace(view, intents=[*view.intents, (0, 1, 2)], sizes=[*view.sizes, 0]), 3) == ([], True)


def test_too_many_cycles_are_cut_and_too_short_ones_refused():
    view = view_of([tuple(range(30))])
    found, complete = cycles(view, 30)
    assert (len(found), complete) == (10_000, False)
    assert sum(len(cycle) == 3 for cycle in found) == 30 * 29 * 28 // 6
    with pytest.raises(TopicLatticeError, match="3 or more"):
        cycles(view, 2)


@given(any_rows.filter(len), st.booleans())
def test_each_pick_of_the_covering_is_maximal_and_accounts_for_most(rows, with_bottom):
    view = view_of(rows, mode="all")
    everything = tuple(range(len(view.attributes)))
    if with_bottom and everything not in view.intents:
        view = replace(view, intents=[*view.intents, everything], sizes=[*view.sizes, 0])
    closures = [
        {
            view.intents.index(min(holding(view.intents, part), key=len))
            for part in family(rows, motif.attributes)
            if holding(view.intents, part)
        }
        for motif in view.motifs
    ]
    covered = set()
    for motif, concepts in covering(view):
        assert set(concepts) == closures[motif] - covered
        assert len(concepts) == max(len(other - covered) for other in closures) > 0
        assert view.motifs[motif] in find_motifs(rows, "maximal")[0]
        covered |= set(concepts)
    assert covered == set().union(*closures)


@pytest.mark.parametrize(
    ("rows", "kind", "sentence"),
    [
        (
            scale_rows("contranominal", range(3)) * 3 + [(0, 1, 2), (0, 1)],
            "contranominal",
            '"T0", "T1" and "T2" combine freely: pairs share 4 to 5 documents, and 1 document has all 3.',
        ),
        (
            scale_rows("crown", (0, 2, 1, 3)) * 2 + [(0, 1)],
            "crown",
            '"T0", "T2", "T1" and "T3" form a ring in this order: neighbours share 2 documents, '
            "and no other two share more than 1 document.",
        ),
        (
            [(0,), (1,), (1,), (2,)] * 2 + [(0, 2)],
            "nominal",
            '"T1", "T0" and "T2" stand apart in the view: no two of them share more than 1 document.',
        ),
        (
            [(0,), (1,), (2,), (0, 1, 2)] * 2,
            "nominal",
            '"T0", "T1" and "T2" meet all at once or hardly at all: no two of them share any document '
            "beyond the 2 with all of them.",
        ),
        (
            scale_rows("interordinal", range(3)) * 2 + [(0, 2)],
            "interordinal",
            '"T1" links "T0" with "T2": it shares 2 documents with the first and 2 documents with the '
            "second, while those two share 1 document, too few for the view.",
        ),
        (
            scale_rows("ordinal", range(3)) * 2,
            "ordinal",
            '"T2" (2 documents) lies within "T1" (4), which lies within "T0" (6).',
        ),
    ],
)
def test_sentences_give_the_real_count_of_what_the_iceberg_hides(rows, kind, sentence):
    view = view_of(rows, min_size=2)
    assert view.motifs[next(covering(view)).motif].type == kind
    assert sentence in explain(view)


def test_a_chain_names_its_exceptions_outside_the_core():
    view = naive_view([(0, 1), (0, 1), (0, 2)], [Motif("ordinal", (0, 1), True)])
    view = replace(view, parameters=Parameters(core=(2, 1)), patterns=[*view.patterns, Pattern((1,), 7, ())])
    assert '"T1" (2 documents) lies within "T0" (3), but for 7 documents outside the view.' in explain(view)


def test_the_overview_says_what_is_covered_and_the_gap_how_much_is_missing():
    view = view_of([(0, 1), (1, 2), (2, 3)] * 3 + [(0, 1), (0, 3)], min_size=3)
    sentences = explain(replace(view, total=20))
    assert sentences[:3] == [
        "The view covers the 11 of 20 documents with any of its 4 topics, "
        "and shows what at least 3 of them share.",
        'The most frequent topics are "T1" (7), "T2" (6) and "T0" (5).',
        '"T0" and "T1" share 4 documents.',
    ]
    assert sentences[-1] == (
        'A near miss: "T0" and "T3" share 1 document. With 2 more, '
        'they would close a ring through "T1" and "T2".'
    )


def test_a_term_view_names_the_terms_that_join_its_topics():
    sentences = explain(view_of([*scale_rows("crown", range(4)), (0,)], noun="terms"))
    assert sentences[0] == "Of 5 terms, 4 belong to several topics."
    assert "neighbours share 1 term each (d1, d2, d3, d0), and no other two share any term." in sentences[1]


def test_firm_findings_lead_however_little_they_account_for():
    view = view_of([*scale_rows("crown", range(4)), (4,), (4, 5), (4, 5), (4, 5)])
    view = replace(view, rules=[Rule(view.intents.index((4,)), view.intents.index((4, 5)))])
    firm, shaky = Firmness(0.0001, 0.4, 0.9), Firmness(0.2, 0.3, 0.899)
    trust = Trust(
        concepts=[shaky] * len(view.intents),
        stability=[],
        rules=[firm],
        motifs=[firm if motif.type == "ordinal" else shaky for motif in view.motifs],
        surprises=[Surprise((4, 5), 3, 0.42, 0.0123)],
        resamples=1000,
    )
    sentences = explain(replace(view, trust=trust))
    assert "ring" in next(sentence for sentence in explain(view)[2:] if "T0" in sentence)
    assert sentences[2:5] == [
        'Firm (90% of resamples, thresholds up to 0.4): "T4" goes with "T5" in 3 of 4 documents.',
        'Firm (90% of resamples, thresholds up to 0.4): "T5" (3 documents) lies within "T4" (4).',
        'Beyond chance: "T4" and "T5" share 3 documents, against 0.4 expected (q = 0.012).',
    ]
    assert sentences[5].startswith('Not firm (89% of resamples, thresholds 0.2 to 0.3): "T0", "T1", "T2"')
    assert sentences[-1] == (
        "A finding is firm where it recurs in 90% of 1,000 resamples: "
        f"here 0 of 11 concepts, 1 of 1 rule and 1 of {len(view.motifs)} motifs."
    )


def test_an_incomplete_list_is_marked_in_the_json_and_the_sentences():
    described = describe_motifs(view_of([(0,), (1,)], incomplete=["crown"]))
    assert described["incomplete"] == ["crown"]
    assert "crown motifs is incomplete" in described["explanation"][-1]


@given(any_rows, st.sampled_from(["documents", "terms", "objects"]))
def test_any_view_is_described_in_plain_json(rows, noun):
    view = view_of(rows, noun=noun)
    described = describe_motifs(view)
    assert json.loads(json.dumps(described)) == described
    assert described["explanation"] == explain(view)
    assert [(m["type"], m["attributes"], m["together"]) for m in described["motifs"]] == [
        (m.type, [f"T{a}" for a in m.attributes], len(holding(rows, m.attributes))) for m in view.motifs
    ]


def test_explaining_loads_no_numerical_library():
    script = (
        "import sys, topiclattice.analysis.summary; print({'numpy', 'numba', 'sklearn'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
