import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from naive_fca import context_of, tables

from topiclattice.analysis.analyze import entity_views, make_view
from topiclattice.analysis.fitting import fit_model
from topiclattice.analysis.weights import choose_threshold, incidence
from topiclattice.loader.contexts import read_context

pytestmark = pytest.mark.filterwarnings("ignore::topiclattice.analysis.errors.TopicLatticeWarning")


def pairs(view):
    return sum(len(row) > 1 for row in view.motif_rows())


def is_readable(view, table):
    shown = {view.columns[attribute] for row in view.motif_rows() for attribute in row}
    return 5 <= len(view.sizes) <= 50 and table.sum(axis=0).argmax() in shown


@given(tables(150, 25))
def test_the_stated_values_give_the_same_view(table):
    view = make_view(context_of(table), motifs="none")
    assert len(view.sizes) <= 50
    assert bool(view.objects) == table.any()
    stated = {"core": view.parameters.core, "min_support": view.parameters.min_support}
    assert make_view(context_of(table), motifs="none", **stated) == view


@given(tables(60, 9))
def test_one_given_value_is_kept_while_the_other_adapts(table):
    assert make_view(context_of(table), min_support=0.011, motifs="none").parameters.min_support == 0.011
    assert make_view(context_of(table), core=(3, 2), motifs="none").parameters.core == (3, 2)


@pytest.mark.parametrize("name", ["recsys", "neurips"])
def test_the_papers_values_stay_where_they_suit(data, name):
    parameters = make_view(read_context(data / "ssh21" / f"{name}.cxt")).parameters
    assert (parameters.core, parameters.min_support) == ((2, 8), 0.03)


def test_p_drops_before_q(data):
    """Nejdl's 2,8-core has 73 of 387 documents, just under a fifth."""
    assert make_view(read_context(data / "ssh21/nejdl.cxt")).parameters.core == (1, 8)


@pytest.mark.parametrize(
    ("table", "sizes"),
    [([[1]], [1]), ([[1, 0, 1]], [1]), ([[1], [1], [0]], [2]), (np.eye(4), [4, 1, 1, 1, 1])],
)
def test_tiny_subjects_are_shown_whole(table, sizes):
    assert make_view(context_of(table)).sizes == sizes


def test_many_topics_do_not_crowd_out_all_combinations():
    rng = np.random.default_rng(0)
    table = rng.random((20_000, 200)) < np.linspace(0.01, 0.004, 200)
    view = make_view(context_of(table), motifs="none")
    assert is_readable(view, table)
    assert pairs(view) >= 5


def test_defaults_suit_the_acl_anthology(data):
    papers = pd.read_csv(data / "acl.csv.gz", keep_default_na=False)
    weights = fit_model((papers["title"] + "\n" + papers["abstract"]).tolist(), 22).weights
    context = context_of(incidence(weights, choose_threshold(weights)))

    def views_of(names, least):
        groups = [np.unique(rows.index) for name, rows in names.groupby(names) if name and len(rows) >= least]
        views = list(entity_views(context, groups, motifs="none"))
        return views, [
            is_readable(view, context.incidence[rows]) for view, rows in zip(views, groups, strict=True)
        ]

    authors, readable = views_of(papers["authors"].str.split("; ").explode(), 20)
    assert len(authors) == 1626  # and 40 papers have no author
    assert np.mean(readable) >= 0.95
    assert np.median([view.objects / view.total for view in authors]) > 0.5

    venues, readable = views_of(papers["venue"], 1000)
    assert all(readable)
    assert min(map(pairs, venues)) >= 3

    corpus = make_view(context)
    assert is_readable(corpus, context.incidence)
    assert pairs(corpus) >= 5
