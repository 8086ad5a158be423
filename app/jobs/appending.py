"""Adding a batch to a stored corpus, which updates its fitted models and their views."""

from collections.abc import Mapping, Sequence
from typing import Any

from topiclattice.analysis.batches import update_model
from topiclattice.analysis.errors import TopicLatticeError
from topiclattice.analysis.merge_methods import METHODS
from topiclattice.jobs import analysing, loading, modelling
from topiclattice.jobs.modelling import Made, Origin
from topiclattice.loader.corpus import Corpus
from topiclattice.loader.graph.arrays import read_model
from topiclattice.loader.graph.catalog import StoredModel
from topiclattice.loader.graph.corpora import CorpusNodes, read_corpus, stage_corpus
from topiclattice.loader.graph.lineage import inherit_lineage
from topiclattice.loader.graph.models import withdraw_model
from topiclattice.loader.graph.write import Write
from topiclattice.loader.reading import join_corpora
from topiclattice.options import Columns, only
from topiclattice.workspace import Workspace

KEEPING_INDICES = METHODS[1:]


def append(
    workspace: Workspace, sources: Sequence[loading.Source], name: str | None, options: Mapping[str, Any]
) -> None:
    if options.get("merge", KEEPING_INDICES[0]) not in KEEPING_INDICES:
        raise TopicLatticeError(
            f"An update keeps the topics' indices: --merge is {' or '.join(KEEPING_INDICES)}."
        )
    progress = workspace.progress
    batch, lines = loading.read_files(sources, only(options, Columns), progress)
    with workspace.writing() as (write, catalog):
        stored = catalog.corpus(name)
        progress.note(*lines)
        with progress.step("Reading the corpus"):
            old, nodes = read_corpus(workspace.connection, stored, text=True)
        corpus = join_corpora(old, batch)
        added = len(corpus.documents) - stored.documents
        if not added:
            return progress.note(
                f"Corpus {stored.name!r} has all these documents already, so nothing changed."
            )
        nodes = stage_corpus(write, stored.name, corpus, nodes)
        lines = [
            f"Added {added:,} documents to {stored.name!r}; {len(batch.documents) - added:,} were there."
        ]
        for model in catalog.models_of(stored):
            lines += _update(workspace, write, corpus, nodes, model, options)
    progress.note(*lines)


def _update(
    workspace: Workspace,
    write: Write,
    corpus: Corpus,
    nodes: CorpusNodes,
    stored: StoredModel,
    options: Mapping[str, Any],
) -> list[str]:
    """Stage the model's next version, with the old one's threshold and views."""
    model, texts, known = read_model(workspace.connection, stored), corpus.texts(), stored.documents
    if model.idf is None:
        return [
            f"Model {stored.name!r} was not fitted here, so it cannot weigh them, and is marked as stale."
        ]
    # A model from shards was merged symmetrically, which would renumber its topics.
    usual = "asymmetric_mean" if model.settings.get("method") == "symmetric_mean" else None
    with workspace.progress.step(f"Updating {stored.name!r}"):
        fit = update_model(
            model,
            texts[:known],
            texts[known:],
            method=options.get("merge", usual),
            match_threshold=options.get("match_threshold"),
            topics=options.get("topics"),
        )
    version, made = stored.recipe.get("version", 1), Made(fit.merge.model)
    if len(fit.parts) > 1:
        span = modelling.span_of(corpus.documents["year"].iloc[known:])
        earlier = Origin(f"{stored.name} version {version}", model, stored.span)
        made = Made(made.model, fit.merge, [earlier, Origin(f"batch {version + 1}", fit.parts[1], span)])
    recipe = stored.recipe | {"version": version + 1}
    staged = modelling.stage_made(write, corpus, nodes, made, stored.name, recipe, stored.threshold)
    inherit_lineage(write, stored, staged.nodes, *staged.origins[:1])
    withdraw_model(write, stored)
    requests = analysing.stored_requests(workspace, stored)
    analysis = analysing.Analysis(
        corpus, made.model, stored.threshold, analysing.stored_options(stored), requests
    )
    views = analysing.stage_analysis(workspace, write, analysis, nodes, staged.nodes)
    new = len(made.model.names) - len(model.names)
    return [
        f"Updated model {stored.name!r}: {len(model.names)} topics and {new} new ones, {len(views):,} views."
    ]
