"""The main job: load, fit, analyse, store and report, published as one."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from topiclattice.jobs import loading, modelling
from topiclattice.options import Analysing, Columns, Fitting, only
from topiclattice.workspace import Workspace


def run(
    workspace: Workspace,
    sources: Sequence[loading.Source],
    names: tuple[str, str],
    options: Mapping[str, Any],
    out: str | Path | bool,
    replace: bool,
) -> None:
    (corpus_name, name), progress = names, workspace.progress
    recipe, analysing = modelling.fit_recipe(only(options, Fitting), workspace), only(options, Analysing)
    corpus, lines = loading.read_files(sources, only(options, Columns), progress)
    from topiclattice.analysis.fitting import check_fit
    from topiclattice.jobs import reporting
    from topiclattice.jobs.analysing import Analysis, analyze, stage_analysis, stored_line

    report = reporting.report_path(None if out is True else out, corpus_name) if out else None
    check_fit(recipe["topics"], recipe["seed"], len(corpus.documents))
    server_is_starting = workspace.start_meanwhile()
    if not server_is_starting:
        workspace.catalog()  # a server that cannot be used is the only thing worth saying
    progress.note(*lines)
    made = modelling.fit_corpus(workspace, corpus, recipe) if server_is_starting else None

    with workspace.writing() as (write, catalog):
        stored = loading.make_room(write, catalog, corpus_name, corpus, replace)
        known = modelling.is_stored(catalog, stored, name, recipe, replace)
        if not known:
            # The server writes the corpus while the model is fitted, and the model while views are made.
            nodes = loading.corpus_nodes(write, stored, corpus_name, corpus)
            made = made or modelling.fit_corpus(workspace, corpus, recipe)
            staged = modelling.stage_made(
                write, corpus, nodes, made, name, recipe, analysing.get("threshold")
            )
            modelling.withdraw_namesake(write, catalog, stored, name)
            analysis = Analysis(corpus, made.model, staged.threshold, analysing, {})
            views = stage_analysis(workspace, write, analysis, nodes, staged.nodes)
            if report:
                lineage = ([o.name for o in made.origins], made.merge.history) if made.merge else None
                reporting.write(report, names, analysis, views, progress, lineage)
            lines = [*modelling.describe(made, name, staged.threshold), stored_line(views, staged.threshold)]
            lines[:0] = [] if stored else [loading.stored_line(corpus_name, corpus)]
    if not known:
        return progress.note(*lines)
    model = catalog.model(*names)
    progress.note(f"Corpus {corpus_name!r} and model {name!r} are stored already.")
    wanted = json.loads(json.dumps(analysing))
    if model.analysis is None or any(model.analysis.get(key) != value for key, value in wanted.items()):
        analyze(workspace, names, analysing)
    if report:
        reporting.report(workspace, workspace.catalog().model(*names), report)
