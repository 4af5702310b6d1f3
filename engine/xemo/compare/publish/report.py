"""One self-contained HTML page: the results, and all that is needed to repeat and cite them."""

from collections import Counter
from functools import partial
from pathlib import Path

import tomli_w

from xemo.adapt.table import method
from xemo.classify.registry import classifier
from xemo.compare.comparison import Comparison
from xemo.compare.papers import papers
from xemo.compare.plan import Plan
from xemo.compare.publish import sheets
from xemo.compare.publish.reproduction import published, reproduction_sheets
from xemo.compare.publish.sheets import ReportTable
from xemo.compare.publish.tables import csv_table, latex_table
from xemo.export.spreadsheet import to_csv
from xemo.features.registry import feature_set
from xemo.language import tr
from xemo.progress import SILENT, Progress
from xemo.report.provenance import citations, quoted, versions
from xemo.report.templates import data_url, filled
from xemo.report.text import printable
from xemo.system.outputs import write_output

RECIPE_FILE = "recipe.toml"


def save_report(comparison: Comparison, path: Path, progress: Progress = SILENT) -> None:
    write_output(path, "report", report(comparison, progress).encode("utf-8", "backslashreplace"))


def save_latex(comparison: Comparison, path: Path, progress: Progress = SILENT) -> None:
    write_output(path, "latex", latex_table(comparison).encode("utf-8", "backslashreplace"))


def report(comparison: Comparison, progress: Progress = SILENT) -> str:
    """Return a comparison's report as an HTML page, with its figures and downloads embedded."""
    from xemo.compare.publish import figures
    from xemo.report.rendering import render

    comparison, plan = comparison.in_english(), comparison.plan
    ranking = ""
    if any(map(comparison.overall, plan.methods)):
        ranking = data_url(render(partial(figures.ranking, comparison), "svg"), "image/svg+xml")
    scatters = {}
    for done, split in enumerate(plan.splits):
        progress.update(done / len(plan.splits), tr("Drawing the figures"))
        if comparison.best(split):
            picture = render(partial(figures.scatters, comparison, split), "png", dpi=110)
            scatters[split] = data_url(picture, "image/png")
    recipe = recipe_text(plan)
    downloads = {
        RECIPE_FILE: recipe.encode("utf-8", "backslashreplace"),
        "comparison.csv": to_csv(csv_table(comparison)),
        "comparison.tex": latex_table(comparison).encode(),
    }
    return filled(
        "comparison.html",
        title=f"Reproduction of {papers()[plan.paper].title}" if plan.paper else "Comparison of methods",
        comparison=comparison,
        titles={name: method(name).title for name in plan.methods},
        sheets=sheets,
        published=partial(published, comparison),
        reproduction=reproduction_sheets(comparison),
        ranking=ranking,
        scatters=scatters,
        setup=[_corpora_sheet(comparison), _methods_sheet(plan)],
        command=command(plan),
        recipe=recipe,
        recipe_file=RECIPE_FILE,
        downloads={
            name: data_url(content, "text/plain;charset=utf-8") for name, content in downloads.items()
        },
        versions=versions(),
        citations=_citations(plan),
    )


def command(plan: Plan) -> str:
    """Return the command line that repeats the run, once the recipe is saved as `RECIPE_FILE`."""
    folders = [str(corpus.root.absolute()) for corpus in plan.corpora]
    words = [
        "xemo",
        *(["reproduce", plan.paper] if plan.paper else ["compare"]),
        *folders,
        "--recipe",
        RECIPE_FILE,
    ]
    return " ".join(map(quoted, words))


def recipe_text(plan: Plan) -> str:
    """Return the plan's recipe as TOML, including how each corpus was read, wherever that was set."""
    settings = plan.recipe.model_dump(
        mode="json", exclude_none=True, exclude={"method", "corpora", *(["comparison"] if plan.paper else [])}
    )
    corpora = {
        str(corpus.root.absolute()): given
        for corpus in plan.corpora
        if (given := corpus.settings.model_dump(mode="json", exclude_defaults=True))
    }
    return tomli_w.dumps(settings | ({"corpora": corpora} if corpora else {}))


def _corpora_sheet(comparison: Comparison) -> ReportTable:
    """Tabulate each corpus's layout, clips, speakers and classes."""
    task = comparison.plan.recipe.task
    rows = []
    for name, corpus in zip(comparison.names, comparison.plan.corpora, strict=True):
        counts = Counter(clip.label(task) for clip in corpus.clips)
        classes = ", ".join(f"{each} {counts[each]}" for each in corpus.classes(task))
        rows.append(
            [name, corpus.layout, str(len(corpus.clips)), str(len(corpus.speakers)), printable(classes)]
        )
    return ReportTable("Corpora", ["Corpus", "Read as", "Clips", "Speakers", "Classes"], rows)


def _methods_sheet(plan: Plan) -> ReportTable:
    """Tabulate each method's summary, features, classifier and normalisation."""
    rows = []
    for name in plan.methods:
        recipe = plan.recipe_for(name)
        features = feature_set(recipe.features)
        trained = classifier(recipe.classifier).title if recipe.classifier else "its own"
        described = [method(name).english_summary, f"{features.title} ({features.version})", trained]
        rows.append([method(name).title, *described, recipe.normalisation or "its own"])
    return ReportTable("Methods", ["Method", "What it does", "Features", "Classifier", "Normalised by"], rows)


def _citations(plan: Plan) -> list[str]:
    """Return the references for the corpora, methods and feature sets that the plan uses."""
    used = {clip.recording.origin for corpus in plan.corpora for clip in corpus.clips}
    for name in plan.methods:
        used |= {name, method(name).paper, str(plan.recipe_for(name).features)}
    return citations(used)
