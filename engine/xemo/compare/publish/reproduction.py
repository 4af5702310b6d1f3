"""Our figures beside a paper's, and whether its claims hold."""

from collections.abc import Sequence
from statistics import fmean

from xemo.adapt.table import method
from xemo.compare.comparison import MEAN, Comparison, ComparisonRow, written_p
from xemo.compare.papers import Paper, Published, papers
from xemo.compare.plan import Split
from xemo.compare.publish.sheets import ReportTable
from xemo.evaluate.significance import LEVEL, holm

NONE = "–"


def reproduction_sheets(comparison: Comparison) -> list[ReportTable]:
    """Return the tables that set our figures beside the paper's, if the plan follows a paper."""
    if not comparison.plan.paper:
        return []
    paper = papers()[comparison.plan.paper]
    if paper.emotions:
        tables = [_recalls_sheet(comparison, paper, split) for split in comparison.crossings]
    else:
        tables = [_uars_sheet(comparison, paper)]
    return [*tables, _claims_sheet(comparison, paper)]


def published(comparison: Comparison, row: ComparisonRow, name: str) -> Published | None:
    """Return the paper's figures for this place in the table, or None unless its corpora are the paper's."""
    if not comparison.plan.paper:
        return None
    paper, corpora = papers()[comparison.plan.paper], comparison.plan.corpora
    if not _has_the_papers_emotions(comparison, paper):
        return None
    if row is None:
        found = [each for split in comparison.crossings if (each := published(comparison, split, name))]
        whole = len(found) == len(comparison.crossings)
        return Published(fmean(each.uar for each in found), None, {}) if whole else None
    source, target = (paper.name_for(corpora[number]) for number in (row.sources[0], row.target))
    # Two copies of one corpus are not the paper's Baseline.
    return paper.published(source, target, name) if (source == target) == row.within else None


def _has_the_papers_emotions(comparison: Comparison, paper: Paper) -> bool:
    """Tell whether the corpora have all the paper's emotions, since fewer would make an easier task.

    The plan has cut all corpora down to the same emotions, so looking at the first is enough.
    """
    return set(paper.emotions) <= {clip.emotion for clip in comparison.plan.corpora[0].clips}


def _uars_sheet(comparison: Comparison, paper: Paper) -> ReportTable:
    """Tabulate each method's UAR for each pair of corpora and on average, with the paper's below ours."""

    def means(title: str, splits: Sequence[Split]) -> list[list[str]]:
        """Return our row of mean UARs over these splits, and the paper's row if it has them all."""
        ours, theirs = [title], [_in_the_paper(comparison)]
        for name in paper.methods:
            cells = comparison.scored(splits, name)
            ours.append(_mean_cell([cell.score.uar.value for cell in cells if cell.score]))
            figures = [each.uar for split in splits if (each := published(comparison, split, name))]
            theirs.append(_mean_cell(figures))
        return [ours, theirs] if set(splits) <= set(shared) else [ours]

    shared = [split for split in comparison.crossings if published(comparison, split, paper.methods[0])]
    rows = [row for split in comparison.crossings for row in means(comparison.title(split), [split])]
    if 0 < len(shared) < len(comparison.crossings):
        rows += means(comparison.tr("Mean of the paper's pairs"), shared)
    rows += means(comparison.tr("Mean"), comparison.crossings)
    if not shared:
        rows.append(
            [
                comparison.tr("The paper's mean, on other corpora"),
                *(_mean_cell([paper.mean_uar(m)]) for m in paper.methods),
            ]
        )
    header = ["UAR", *(method(name).title for name in paper.methods)]
    return ReportTable(
        comparison.tr("Beside {}").format(paper.title),
        header,
        rows,
        paper.caveat if shared else _other_corpora_caption(comparison, paper),
    )


def _recalls_sheet(comparison: Comparison, paper: Paper, split: Split) -> ReportTable:
    """Tabulate each method's recall of each emotion in one split, with the paper's below ours."""
    baseline = (
        comparison.tr("Baseline (within the target)"),
        Split((split.target,), split.target),
        paper.baseline,
    )
    rows = []
    caption = _other_corpora_caption(comparison, paper)
    if not _has_the_papers_emotions(comparison, paper):
        caption = comparison.tr(
            "These corpora share fewer emotions than the paper used, so its figures do not compare."
        )
    for title, row, name in [baseline, *((method(name).title, split, name) for name in paper.methods)]:
        cell = comparison.cells.get((row, name))
        if cell and cell.score:
            ours = Published(cell.score.uar.value, cell.score.accuracy.value, cell.score.recalls)
            rows.append([title, *_figure_cells(ours, paper, 1)])
        else:
            rows.append([title, *[NONE] * (len(paper.emotions) + 2)])
        if theirs := published(comparison, row, name):
            rows.append([_in_the_paper(comparison), *_figure_cells(theirs, paper, 2)])
            split_caveat = comparison.tr("The paper does not say that its Baseline keeps speakers apart.")
            caption = f"{paper.caveat} {split_caveat}"
    header = [comparison.tr("Recall"), *paper.emotions, "UAR", comparison.tr("Accuracy")]
    return ReportTable(
        comparison.tr("Beside {}: {}").format(paper.title, comparison.title(split)), header, rows, caption
    )


def _claims_sheet(comparison: Comparison, paper: Paper) -> ReportTable:
    """Tabulate the paper's claims that one method beats another, and whether each holds here."""

    def papers_uar(name: str) -> float:
        """Return the paper's mean UAR on our pairs if it has them all, or else on all of its own."""
        same_pairs = published(comparison, MEAN, name)
        return same_pairs.uar if same_pairs else paper.mean_uar(name)

    found = {claim: comparison.difference(comparison.crossings, *claim) for claim in paper.claims}
    p_values = {claim: each.p for claim, each in found.items() if each and each.p is not None}
    corrected = dict(zip(p_values, holm(list(p_values.values()), len(found)), strict=True))
    rows = []
    for (better, worse), ours in found.items():
        claim = comparison.tr("{} beats {}").format(method(better).title, method(worse).title)
        theirs = f"{papers_uar(better) - papers_uar(worse):+z.1f}"
        here = f"{ours.points:+z.1f}" if ours else NONE
        finding = _finding(comparison, ours.points, corrected.get((better, worse))) if ours else NONE
        rows.append([claim, theirs, here, finding])
    caption = comparison.tr(
        "Gains in mean UAR: the paper's on its corpora, and ours on these. Paired tests over "
        "speakers, with Holm's correction for {} claims."
    ).format(len(found))
    return ReportTable(
        comparison.tr("The paper's claims"),
        [comparison.tr("Claim"), comparison.tr("Paper"), comparison.tr("Here"), comparison.tr("Finding")],
        rows,
        caption,
    )


def _finding(comparison: Comparison, points: float, p: float | None) -> str:
    """Say whether a claim holds, is reversed or is not shown, given our gain and its corrected p-value."""
    if p is None:
        return comparison.tr("too few speakers to test")
    real = comparison.tr("holds ({})") if points > 0 else comparison.tr("the reverse holds ({})")
    return (real if p < LEVEL else comparison.tr("not shown ({})")).format(written_p(p))


def _in_the_paper(comparison: Comparison) -> str:
    """Return the heading of a row of published figures. Its indent marks the row as an aside."""
    return "  " + comparison.tr("in the paper")


def _figure_cells(figures: Published, paper: Paper, decimals: int) -> list[str]:
    """Format each emotion's recall, the UAR and the accuracy as cells of a row."""
    values = [*map(figures.recalls.get, paper.emotions), figures.uar, figures.accuracy]
    return [NONE if value is None else f"{value:.{decimals}f}" for value in values]


def _mean_cell(values: Sequence[float]) -> str:
    return f"{fmean(values):.1f}" if values else NONE


def _other_corpora_caption(comparison: Comparison, paper: Paper) -> str:
    """Return the caption for a table whose corpora are not those of the paper."""
    return comparison.tr("The paper used {}, so it has no figure for these pairs.").format(
        ", ".join(paper.corpora)
    )
