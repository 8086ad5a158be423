"""Topics, entities, concepts, rules and periods, against pandas and brute force."""

import re
from itertools import combinations

import naive_fca
import numpy as np
import pandas as pd
import pytest
from pytest import approx

from topiclattice import TopicLatticeError
from topiclattice.queries import library


def year_of(value):
    return None if pd.isna(value) else int(value)


def test_topics(world):
    arrays, found = world.arrays, world.model.query("topics")
    assert [(row["index"], row["topic"], row["documents"], row["terms"]) for row in found] == [
        (i, name, world.table[:, i].sum(), [arrays.vocabulary[j] for j in np.argsort(-row)[:10]])
        for i, (name, row) in enumerate(zip(arrays.names, arrays.components, strict=True))
    ]


def test_entities(world):
    expected = [
        (*key, len(rows), len(world.entities[key].sizes) if key in world.entities else None)
        for key, rows in sorted(world.members.items(), key=lambda item: (-len(item[1]), item[0]))
    ]
    assert world.ask("entities") == expected
    assert world.ask("entities", kind="AUTHOR", top=2) == [row for row in expected if row[1] == "author"][:2]


def test_topic_entities(world):
    for topic, given in ((0, "0"), (5, "中文 🎓")):
        counts = [(*key, world.table[rows, topic].sum(), len(rows)) for key, rows in world.members.items()]
        ranked = sorted(counts, key=lambda row: (-row[2], row))
        assert world.ask("topic_entities", topic=given) == [(*r, r[2] / r[3]) for r in ranked if r[2]]
    assert [row[1] for row in world.ask("topic_entities", topic=0, kind="venue", top=1)] == ["venue"]


def test_topic_shares(world):
    for view in (world.corpus, world.ring):
        years = pd.Series(view.table[:, 1]).groupby(view.objects["year"].array, dropna=False)
        assert world.ask("topic_shares", view, topic=1) == [
            (year_of(year), world.names([1])[0], has.sum(), len(has), has.mean()) for year, has in years
        ]


def test_combinations_by_year(world):
    for name in ("Ring", "Zoe I. Ørsted 🎓"):  # the second has no stored view
        rows = world.members[name, "author"]
        table = world.papers.iloc[rows].assign(has=[tuple(np.flatnonzero(r)) for r in world.table[rows]])
        counts = table.groupby(["year", "has"], dropna=False).size().reset_index(name="n")
        ranked = counts.sort_values(["year", "n", "has"], ascending=[True, False, True]).to_numpy()
        expected = [(year_of(year), world.names(has), n) for year, has, n in ranked]
        assert world.ask("combinations_by_year", entity=name) == expected


def test_shared_terms(world):
    ranks = (-world.arrays.components).argsort(kind="stable").argsort() + 1
    for topics, top in (([0, 1], 10), ([2, 4, 7], 30)):
        shared = sorted(
            np.flatnonzero(ranks[topics].max(axis=0) <= top), key=lambda j: ranks[topics, j].max()
        )
        assert shared
        assert world.ask("shared_terms", topics=world.names(topics), top=top) == [
            (
                world.arrays.vocabulary[j],
                world.names(topics),
                ranks[topics, j].tolist(),
                approx(world.arrays.components[topics, j], rel=1e-4),
            )
            for j in shared
        ]


def test_view_summary(world):
    for view in (*world.of_documents, world.terms):
        [row] = world.model.query("view_summary", **view.scope)
        assert (row["objects"], row["total"]) == (len(view.core[0]), len(view.table))
        assert (row["concepts"], row["stale"]) == (len(view.sizes), False)
        assert (row["threshold"], row["top"]) == ((None, 10) if view is world.terms else (0.2, None))
    [row] = world.model.query("view_summary", entity="Ring")
    assert (row["core"], row["min_support"], row["resamples"]) == ([2, 2], 0.05, 20)


def test_entity_lattice(world):
    for view in world.views:
        terms = view in (world.terms, world.zoom)
        assert world.ask("entity_lattice", view) == [
            (
                view.number[intent],
                world.names(intent),
                view.sizes[intent],
                view.sizes[intent] / max(view.sizes.values()),
                sorted(view.number[upper] for lower, upper in view.covers if lower == intent),
                view.objects["title"].iloc[view.extent(intent)].tolist() if terms else None,
            )
            for intent in sorted(view.sizes, key=view.number.get)
        ]


def test_lattice_paths(world):
    assert 0 in world.terms.sizes.values()
    for view in world.views:
        assert world.ask("lattice_paths", view) == sorted(
            (*map(view.number.get, cover), [" + ".join(world.names(k)) or "any topic" for k in cover])
            for cover in view.covers
            if view.sizes[cover[0]]
        )


def test_concept_documents(world):
    for view in (world.ring, world.entities["Triple", "venue"], world.corpus):
        for intent, size in view.sizes.items():
            found = world.ask("concept_documents", view, concept=view.number[intent])
            assert len(found) == size
            assert sorted(found) == sorted(
                (paper["id"], year_of(paper["year"]), paper["title"], world.names(np.flatnonzero(has)))
                for paper, has in ((view.objects.iloc[i], view.table[i]) for i in view.extent(intent))
            )
    assert len(world.ask("concept_documents", world.ring, topics="0, 1")) == len(world.ring.extent({0, 1}))


def test_concept_neighbours(world):
    for view in (world.ring, world.corpus, world.terms):
        for topics in ([], [0], [3], view.rows[-1]):
            own = view.concept(topics)
            places = {upper: "above" for lower, upper in view.covers if lower == own}
            places |= {lower: "below" for lower, upper in view.covers if upper == own} | {own: "itself"}
            assert [row[:4] for row in world.ask("concept_neighbours", view, topics=topics)] == [
                (places[k], view.number[k], world.names(k), view.sizes[k])
                for k in view.intents
                if k in places
            ]


def test_meet_and_join(world):
    rare = 0
    for view in (world.entities["Triple", "author"], world.corpus, world.terms):
        apart = [(a, b) for a, b in combinations(view.intents, 2) if view.concept(a | b) is None]
        seldom = [(a, b) for a, b in apart if naive_fca.size(view.table, a | b)]
        for a, b in [*combinations([*view.intents[1:4], view.intents[-1]], 2), *apart[:2], *seldom[:2]]:
            meet = view.concept(a | b)
            expected = [
                (role, view.number[k], world.names(k), view.sizes[k], None)
                for role, k in (("first", a), ("second", b), ("join", a & b), ("meet", meet))
                if k is not None
            ]
            if meet is None:
                anywhere = None if view is world.terms else naive_fca.size(view.table, a | b)
                expected.append(("meet", None, world.names(a | b), len(view.extent(a | b)), anywhere))
                rare += bool(anywhere)
            assert world.ask("meet_and_join", view, first=sorted(a), second=world.names(b)) == expected
    assert rare


def test_topic_zoom(world):
    for view, scope in ((world.terms, {}), (world.corpus, {"terms": False}), (world.ring, world.ring.scope)):
        assert [row[:4] for row in world.ask("topic_zoom", topic=2, **scope)] == [
            (view.number[k], world.names(k), view.sizes[k], view.sizes[k] / len(view.extent({2})))
            for k in view.intents
            if 2 in k
        ]


def test_rules(world):
    for view, least in [*((view, 0) for view in world.views[:-1]), (world.entities["Chain", "author"], 0.6)]:
        expected, objects = [], len(view.core[0])
        for lower, upper in view.covers:
            confidence = view.sizes[lower] / view.sizes[upper]
            if confidence >= max(0.5, least):
                lift = confidence * objects / len(view.extent(lower - upper))
                figures = view.sizes[upper] / objects, view.sizes[lower] / objects, confidence, lift
                sides = world.names(upper), world.names(lower - upper)
                expected.append((*sides, *(approx(figure, abs=1e-6) for figure in figures)))
        assert sorted(world.ask("rules", view, confidence=least)) == sorted(expected, key=lambda row: row[:2])
    assert expected


def test_implications(world):
    for view in world.views[:-1]:
        expected = naive_fca.implications(view.cut[view.core[0]], view.sizes)
        assert sorted(row[:3] for row in world.ask("implications", view)) == sorted(
            (world.names(premise), world.names(intent - premise), view.sizes[intent])
            for premise, intent in expected
        )
    assert expected


def period_table(view, start):
    years = view.objects["year"].to_numpy(float, na_value=np.nan)
    return view.cut[[row for row in view.core[0] if start <= years[row] < start + 4]]


def test_view_periods(world):
    for view in (world.ring, world.entities["Zoë İ. Ørsted 🎓", "author"], world.corpus):
        expected = []
        for start in (2000, 2004, 2008):
            table = period_table(view, start)
            for k in view.intents:
                size, closed = naive_fca.size(table, k), naive_fca.closure(table, k) & {*view.core[1]} == k
                expected.append(
                    (f"{start}-{start + 3}", view.number[k], world.names(k), size, size / len(table), closed)
                )
        assert world.ask("view_periods", view) == expected


def test_period_changes(world):
    view = world.ring
    for years, starts in (({}, (2000, 2008)), ({"before": 2011, "after": 2005}, (2008, 2004))):
        tables, expected = [period_table(view, start) for start in starts], []
        for k in view.intents[1:]:
            sizes = [naive_fca.size(table, k) for table in tables]
            before, after = (size / len(table) for size, table in zip(sizes, tables, strict=True))
            periods = [f"{start}-{start + 3}" for start in starts]
            expected.append((view.number[k], world.names(k), periods, sizes, before, after, after - before))
        assert world.ask("period_changes", view, **years) == sorted(expected, key=lambda row: -row[-1])


def test_similar_lattices(world):
    for (name, kind), view in world.entities.items():
        expected = []
        for (other, other_kind), theirs in world.entities.items():
            a, b = (set(filter(None, each.intents)) for each in (view, theirs))
            if other != name and other_kind == kind and a & b:
                expected.append((other, kind, len(a & b), len(a & b) / len(a | b)))
        assert expected
        assert world.ask("similar_lattices", view, top=2) == sorted(expected, key=lambda r: (-r[3], r[0]))[:2]


@pytest.mark.parametrize(
    ("query", "parameters", "message"),
    [
        ("entity_lattice", {"entity": "Nobody"}, "has no entity 'Nobody'"),
        ("entity_lattice", {"entity": "Triple"}, "ambiguous"),
        ("entity_lattice", {"entity": "Zoe I. Ørsted 🎓"}, "no stored view to query: `view NAME --store`"),
        ("entity_lattice", {"entity": "Ring", "terms": True}, "not both"),
        ("entity_lattice", {"zoom": 1}, "`terms --zoom TOPIC --store`"),
        ("entities", {"kind": "editor"}, "no kind 'editor': there are 'author', 'venue'"),
        ("topic_entities", {"topic": 8}, "no topic '8'"),
        ("concept_documents", {}, "either topics or concept"),
        ("concept_documents", {"concept": 999}, "no such concept"),
        ("concept_neighbours", {"topics": "0,2,5,7"}, "too rare"),
        ("meet_and_join", {"first": "0,2,5,7", "second": 1}, "too rare"),
        ("shared_terms", {"topics": "0,ore"}, "two or more"),
        ("shared_terms", {"topics": "0,1", "top": 31}, "top 30 terms"),
        ("view_periods", {"terms": True}, "no periods"),
        ("period_changes", {"before": 1990}, "has 2000-2003 2004-2007 2008-2011"),
        ("period_changes", {"before": 2000, "after": 2001}, "two periods"),
    ],
)
def test_a_question_with_no_answer_is_refused(world, query, parameters, message):
    with pytest.raises(TopicLatticeError, match=message):
        world.model.query(query, **parameters)


def test_paths_print_as_captions(world, command):
    asked = "query", "lattice_paths", "-p", "entity=chain"
    assert command(*asked, "--format", "json").json()[0]["path"] == ["a, b + 中文 🎓", "a, b"]
    assert "a, b + 中文 🎓; a, b" in command(*asked).out


def test_an_entity_is_found_by_the_index(world, least):
    for name, values in least("Ring").items():
        if "entity" in values:
            query = library.load(name)
            with world.db.workspace.connection.session() as session:
                plan = session.run("EXPLAIN " + query.statement, values=query.bind(values)).consume().plan
            assert re.search(r"NodeIndexSeek.*:Entity\(tl_name\)", plan["args"]["string-representation"]), (
                name
            )
