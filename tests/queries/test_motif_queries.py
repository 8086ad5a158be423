"""Motifs, stored and live, and trust figures, against brute force and against views computed anew."""

from itertools import combinations, pairwise, permutations

import numpy as np
import pytest
from naive_motifs import naive_motifs

from topiclattice import Context, TopicLatticeError, TopicLatticeWarning


def crowns_of(view):
    crowns = (motif for motif in naive_motifs(view.rows, "maximal") if motif.type == "crown")
    return sorted(crowns, key=lambda crown: (len(crown.attributes), crown.attributes))


def steps(cycle):
    return list(pairwise((*cycle, cycle[0])))


def test_motifs(world):
    types = set()
    for view in world.views:
        expected = sorted(
            (kind, world.names(order), len(order), supported, False)
            for kind, order, supported in naive_motifs(view.rows, "maximal")
        )
        assert sorted(world.ask("motifs", view)) == expected
        assert sorted(world.ask("motifs", view, type="crown")) == [r for r in expected if r[0] == "crown"]
        types |= {row[0] for row in expected}
    assert len(types) == 5


def test_crowns(world):
    assert len(crowns_of(world.ring)) == 3 and crowns_of(world.terms)
    assert crowns_of(world.entities["Zoë İ. Ørsted 🎓", "author"])[0].supported
    for view in world.views:
        expected = []
        for number, (_, cycle, supported) in enumerate(crowns_of(view)):
            for step, pair in enumerate(steps(cycle)):
                rows = sorted(set(view.extent({*pair, view.zoom} - {None})) - set(view.extent(cycle)))
                examples = view.objects["title"].iloc[rows[:3]].tolist()
                expected.append((number, step, *world.names(pair), len(rows), examples, supported, False))
        assert world.ask("crowns", view) == expected


def test_crown_paths(world):
    for view in (world.ring, world.terms):
        for number, crown in enumerate(crowns_of(view)):
            expected = []
            for step, pair in enumerate(steps(crown.attributes)):
                (a, b), joining = world.names(pair), view.concept(pair)
                for path in pairwise([a, " + ".join(world.names(joining)), b]):
                    expected.append((number, step, view.sizes[joining], list(path), False))
            assert world.ask("crown_paths", view, crown=number) == expected


def test_motif_entities(world):
    for kind, topics in (("contranominal", (0, 1, 2)), ("nominal", (1, 3)), ("ordinal", (4, 5))):
        found = world.ask("motif_entities", type=kind, topics=topics)
        having = {
            key
            for key, view in world.entities.items()
            if any(
                m.type == kind and sorted(m.attributes) == [*topics] for m in naive_motifs(view.rows, "all")
            )
        }
        assert having and {row[:2] for row in found} == having
        assert all(set(world.names(topics)) <= set(row[2]) for row in found)


def test_crown_entities(world):
    for topic, kind in ((None, None), (4, None), (0, "author")):
        assert sorted(world.ask("crown_entities", topic=topic, kind=kind)) == sorted(
            (*key, world.names(crown.attributes), crown.supported, False)
            for key, view in world.entities.items()
            for crown in crowns_of(view)
            if topic in (None, *crown.attributes) and kind in (None, key[1])
        )


def test_live_crowns(world):
    for view in world.views:
        for length in (4, 5, 100):
            assert world.ask("live_crowns", view, length=length) == [
                (len(cycle), world.names(cycle))
                for _, cycle, supported in crowns_of(view)
                if not supported and len(cycle) <= length
            ]


def test_live_cycles(world):
    for view in world.views:
        linked = {pair for row in view.rows for pair in permutations(row, 2)}
        expected = [
            (n, world.names(cycle))
            for n in (3, 4, 5)
            for cycle in permutations(range(view.table.shape[1]), n)
            if cycle[0] == min(cycle) and cycle[1] < cycle[-1] and linked >= set(steps(cycle))
        ]
        assert world.ask("live_cycles", view, length=5) == expected
        assert world.ask("live_cycles", view, length=3) == [row for row in expected if row[0] == 3]


def test_live_triples(world):
    for view in world.views:
        assert world.ask("live_triples", view) == [
            (world.names(triple), [view.sizes[view.concept(p)] for p in combinations(triple, 2)], supported)
            for kind, triple, supported in sorted(naive_motifs(view.rows, "all"))
            if kind == "contranominal" and len(triple) == 3
        ]


@pytest.fixture(scope="module")
def anew(world):
    """Views with trust figures, computed again and not read from the graph."""
    ring = world.model.view("Ring", core=(2, 2), min_support=0.05, resamples=20).data
    return [(world.ring, ring), (world.corpus, world.model.view(resamples=20).data)]


def test_firm_motifs(world, anew):
    for view, fresh in anew:
        expected = [
            (kind, world.names(view.topics(order)), supported, recurrence, low, high, False)
            for (kind, order, supported), (low, high, recurrence) in zip(
                fresh.motifs, fresh.trust.motifs, strict=True
            )
        ]
        assert sorted(world.ask("firm_motifs", view, recurrence=0)) == sorted(expected)
        assert sorted(world.ask("firm_motifs", view)) == sorted(row for row in expected if row[3] >= 0.9)
    every = world.ask("firm_motifs", world.ring, type="crown", recurrence=0)
    firmest = world.ask("firm_motifs", world.ring, type="crown", recurrence=every[0][3])
    assert len(every) == 3 and firmest == [row for row in every if row[3] == every[0][3]]
    ranges = world.model.terms(ranges=True).data.trust.motifs
    assert sorted(row[4:6] for row in world.ask("firm_motifs", world.terms)) == sorted(r[:2] for r in ranges)


def test_firm_concepts(world, anew):
    for view, fresh in anew:
        figures = zip(fresh.intents, fresh.sizes, fresh.trust.concepts, fresh.trust.stability, strict=True)
        assert sorted(world.ask("firm_concepts", view)) == [
            (number, world.names(view.topics(intent)), size, recurrence, low, high, list(stability))
            for number, (intent, size, (low, high, recurrence), stability) in enumerate(figures)
            if size and recurrence >= 0.9
        ]


def test_firm_rules(world, anew):
    view, fresh = anew[0]
    expected = []
    for rule, (low, high, recurrence) in zip(fresh.rules, fresh.trust.rules, strict=True):
        upper, lower = (frozenset(view.topics(fresh.intents[concept])) for concept in rule)
        confidence = pytest.approx(view.sizes[lower] / view.sizes[upper], abs=1e-6)
        expected.append((world.names(upper), world.names(lower - upper), confidence, recurrence, low, high))
    least = max(row[3] for row in expected)
    assert sorted(world.ask("firm_rules", view, recurrence=0)) == sorted(expected)
    assert sorted(world.ask("firm_rules", view, recurrence=least)) == sorted(
        row for row in expected if row[3] == least
    )


def test_surprises(world, anew):
    for view, fresh in anew:
        assert sorted(world.ask("surprises", view)) == sorted(
            (world.names(view.topics(topics)), view.table[:, view.topics(topics)].all(axis=1).sum(), *figures)
            for topics, _, *figures in fresh.trust.surprises
        )
    assert fresh.trust.surprises


@pytest.mark.parametrize(
    ("query", "parameters", "message"),
    [
        ("motifs", {"type": "ring"}, "type is nominal, ordinal"),
        ("motif_entities", {"type": "ring", "topics": 0}, "type is nominal, ordinal"),
        ("motif_entities", {"type": "crown", "topics": ""}, "one topic or more"),
        ("crown_paths", {"entity": "Ring", "crown": 3}, "3 stored crowns"),
        ("live_crowns", {"length": 3}, "at least 4"),
        ("live_cycles", {"length": 2}, "at least 3"),
        ("firm_motifs", {"zoom": 0}, "no trust figures: `terms --ranges --store`"),
        *(
            (query, {"entity": "Zoë İ. Ørsted 🎓"}, "no trust figures: .* --resamples")
            for query in ("firm_motifs", "firm_concepts", "firm_rules", "surprises")
        ),
    ],
)
def test_a_question_with_no_answer_is_refused(world, query, parameters, message):
    with pytest.raises(TopicLatticeError, match=message):
        world.model.query(query, **parameters)


@pytest.mark.parametrize(
    ("query", "parameters", "unknown"),
    [
        ("motifs", {"entity": "Ring", "type": "crown"}, None),
        ("firm_motifs", {"entity": "Chain", "type": "crown"}, "topics"),
        ("motifs", {"entity": "Chain", "type": "crown"}, "topics"),
        ("crowns", {"entity": "Ring"}, None),
        ("crowns", {"entity": "Chain"}, "topic"),
        ("crown_paths", {"entity": "Ring"}, None),
        ("crown_entities", {"topic": 3, "kind": "author"}, "topics"),
        ("motif_entities", {"type": "crown", "topics": 3, "kind": "author"}, "topics"),
    ],
)
def test_an_incomplete_search_is_marked_even_where_it_found_nothing(world, query, parameters, unknown):
    mark = "MATCH (v:View) WHERE v.name IN ['Ring', 'Chain'] SET v.incomplete = $types"
    world.db.cypher(mark, {"types": ["crown"]}, write=True)
    try:
        with pytest.warns(TopicLatticeWarning, match="reached its limit"):
            rows = world.model.query(query, **parameters)
    finally:
        world.db.cypher(mark, {"types": []}, write=True)
    assert not rows.complete and all(row["incomplete"] for row in rows)
    assert unknown is None or sum(row[unknown] is None for row in rows) == 1


@pytest.mark.parametrize(
    ("file", "length", "count"),
    [("ssh21/terms_from_figure13", 7, 12), ("contexts/seasoningplanner_de", 5, None)],
)
def test_live_and_stored_crowns_agree(world, data, file, length, count):
    model = world.db.load_context(data / f"{file}.cxt")
    stored = [row for row in model.query("motifs", type="crown") if not row["supported"]]
    live = model.query("live_crowns", length=length)
    assert sorted(row["topics"] for row in live) == sorted(r["topics"] for r in stored if r["size"] <= length)
    assert len(live) == count if count else len(live) > 100


def test_a_live_search_that_explodes_is_refused(world):
    together = Context(np.ones((1, 30), bool))
    model = world.db.load_context(together, "together", motifs="none")
    assert model.query("lattice_paths")[0]["lower"] == 0  # one concept and no cover is still drawn
    with pytest.raises(TopicLatticeError, match="200,000 paths: lower length"):
        model.query("live_cycles", length=30)
    with pytest.raises(TopicLatticeError, match="--motifs none"):
        model.query("motifs")
    with pytest.raises(TopicLatticeError, match="No entity has a stored view"):
        model.query("crown_entities")
