"""Our figures beside a paper's, and whether its claims hold."""

from collections.abc import Sequence
from statistics import fmean

from xemo.adapt.table import method
from xemo.evaluate.comparison import Comparison, Row, written_p
from xemo.evaluate.paired import LEVEL, holm
from xemo.evaluate.papers import Paper, Published, papers
from xemo.evaluate.plan import Split
from xemo.evaluate.publish.sheets import Sheet

NONE = "–"


def reproduction_sheets(comparison: Comparison) -> list[Sheet]:
    """None for a comparison that follows no paper."""
    if not comparison.plan.paper:
        return []
    paper = papers()[comparison.plan.paper]
    if paper.emotions:
        tables = [_recalls_sheet(comparison, paper, split) for split in comparison.crossings]
    else:
        tables = [_uars_sheet(comparison, paper)]
    return [*tables, _claims_sheet(comparison, paper)]


def published(comparison: Comparison, row: Row, name: str) -> Published | None:
    """The paper's figure for this place, if its corpora are the paper's."""
    if not comparison.plan.paper:
        return None
    paper, corpora = papers()[comparison.plan.paper], comparison.plan.corpora
    if row is None:
        found = [each for split in comparison.crossings if (each := published(comparison, split, name))]
        whole = len(found) == len(comparison.crossings)
        return Published(fmean(each.uar for each in found), None, {}) if whole else None
    source, target = (paper.name_for(corpora[number]) for number in (row.sources[0], row.target))
    # Two copies of one corpus are not the paper's Baseline.
    return paper.published(source, target, name) if (source == target) == row.within else None


def _uars_sheet(comparison: Comparison, paper: Paper) -> Sheet:
    def means(title: str, splits: Sequence[Split]) -> list[list[str]]:
        ours, theirs = [title], ["  in the paper"]
        for name in paper.methods:
            cells = comparison.scored(splits, name)
            ours.append(_mean([cell.score.uar.value for cell in cells if cell.score]))
            figures = [each.uar for split in splits if (each := published(comparison, split, name))]
            theirs.append(_mean(figures))
        return [ours, theirs] if set(splits) <= set(shared) else [ours]

    shared = [split for split in comparison.crossings if published(comparison, split, paper.methods[0])]
    rows = [row for split in comparison.crossings for row in means(comparison.title(split), [split])]
    if 0 < len(shared) < len(comparison.crossings):
        rows += means("Mean of the paper's pairs", shared)
    rows += means("Mean", comparison.crossings)
    if not shared:
        rows.append(
            ["The paper's mean, on other corpora", *(_mean([paper.mean_uar(m)]) for m in paper.methods)]
        )
    header = ["UAR", *(method(name).title for name in paper.methods)]
    return Sheet(f"Beside {paper.title}", header, rows, paper.caveat if shared else _not_the_papers(paper))


def _recalls_sheet(comparison: Comparison, paper: Paper, split: Split) -> Sheet:
    baseline = ("Baseline (within the target)", Split((split.target,), split.target), paper.baseline)
    rows = []
    caption = _not_the_papers(paper)
    for title, row, name in [baseline, *((method(name).title, split, name) for name in paper.methods)]:
        cell = comparison.cells.get((row, name))
        if cell and cell.score:
            ours = Published(cell.score.uar.value, cell.score.accuracy.value, cell.score.recalls)
            rows.append([title, *_figures(ours, paper)])
        else:
            rows.append([title, *[NONE] * (len(paper.emotions) + 2)])
        if theirs := published(comparison, row, name):
            rows.append(["  in the paper", *_figures(theirs, paper)])
            caption = paper.caveat + (" The paper does not say that its Baseline keeps speakers apart.")
    header = ["Recall", *paper.emotions, "UAR", "Accuracy"]
    return Sheet(f"Beside {paper.title}: {comparison.title(split)}", header, rows, caption)


def _claims_sheet(comparison: Comparison, paper: Paper) -> Sheet:
    found = {claim: comparison.difference(comparison.crossings, *claim) for claim in paper.claims}
    p_values = {claim: each.p for claim, each in found.items() if each and each.p is not None}
    corrected = dict(zip(p_values, holm(list(p_values.values()), len(found)), strict=True))
    rows = []
    for (better, worse), ours in found.items():
        claim = f"{method(better).title} beats {method(worse).title}"
        theirs = f"{paper.mean_uar(better) - paper.mean_uar(worse):+.1f}"
        if ours is None:
            rows.append([claim, theirs, NONE, NONE])
        else:
            rows.append(
                [claim, theirs, f"{ours.points:+z.1f}", _finding(ours.points, corrected.get((better, worse)))]
            )
    caption = (
        "Gains in mean UAR: the paper's on its corpora, and ours on these. Paired tests over speakers, "
        f"with Holm's correction for {len(found)} claims."
    )
    return Sheet("The paper's claims", ["Claim", "Paper", "Here", "Finding"], rows, caption)


def _finding(points: float, p: float | None) -> str:
    if p is None:
        return "too few speakers to test"
    if p < LEVEL:
        return f"{'holds' if points > 0 else 'the reverse holds'} ({written_p(p)})"
    return f"not shown ({written_p(p)})"


def _figures(figures: Published, paper: Paper) -> list[str]:
    values = [*map(figures.recalls.get, paper.emotions), figures.uar, figures.accuracy]
    return [NONE if value is None else f"{value:.1f}" for value in values]


def _mean(values: Sequence[float]) -> str:
    return f"{fmean(values):.1f}" if values else NONE


def _not_the_papers(paper: Paper) -> str:
    return f"The paper used {', '.join(paper.corpora)}, so it has no figure for these pairs."
