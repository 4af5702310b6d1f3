"""Figures for an article, as SVG and PNG. Import this late: matplotlib takes a second to load."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from xemo.adapt.table import method
from xemo.compare.comparison import MEAN, Comparison
from xemo.compare.plan import Split
from xemo.compare.scatter import View
from xemo.language import tr
from xemo.progress import SILENT, Progress
from xemo.report.palette import LIGHT
from xemo.report.rendering import Drawing, render, shortened
from xemo.report.text import printable
from xemo.system.outputs import check_output, write_output

PANELS_ACROSS = 5


def check_figures(folder: Path) -> None:
    """Raise `XemoError` if saving the figures in this folder could replace one of the user's files.

    Call it before the long work too.
    """
    for path in folder.glob("*"):
        if re.fullmatch(r"(heat-map|methods|(confusion|scatter)-\d+)\.(svg|png)", path.name):
            check_output(path, "figure")


def save_figures(comparison: Comparison, folder: Path, progress: Progress = SILENT) -> None:
    """Save every figure of a comparison in a folder, as SVG and as PNG.

    Files are numbered by the table's rows, since a corpus's name may not be a valid file name.
    """
    check_figures(folder)
    comparison = comparison.in_english()
    drawings: dict[str, Drawing] = {"heat-map": partial(heat_map, comparison)}
    if any(map(comparison.overall, comparison.plan.methods)):
        drawings["methods"] = partial(ranking, comparison)
    for number, split in enumerate(comparison.plan.splits, 1):
        if comparison.best(split):
            drawings[f"confusion-{number}"] = partial(confusions, comparison, split)
            drawings[f"scatter-{number}"] = partial(scatters, comparison, split)
    folder.mkdir(parents=True, exist_ok=True)
    for done, (name, drawing) in enumerate(drawings.items()):
        for kind in ("svg", "png"):
            progress.update(done / len(drawings), tr("Drawing the figures"))
            write_output(folder / f"{name}.{kind}", "figure", render(drawing, kind))


def heat_map(comparison: Comparison) -> Figure:
    """Draw the table of UARs, with each entry shaded by its lead over chance."""
    rows, methods = comparison.rows, comparison.plan.methods
    titles = [shortened(comparison.title(row)) for row in rows]
    figure = Figure(
        (max(4, 0.8 + 0.08 * max(map(len, titles)) + 0.62 * len(methods)), 1.7 + 0.32 * len(rows))
    )
    axes = figure.add_subplot()
    for y, row in enumerate(rows):
        for x, name in enumerate(methods):
            if entry := comparison.entries.get((row, name)):
                text = f"{entry.uar.value:.1f}{entry.mark}"
                _tile(axes, x, y, text, comparison.shade(entry), bold=comparison.best(row) == name)
            elif (row, name) in comparison.cells:
                axes.text(x, y, "failed", ha="center", va="center", color=LIGHT.muted)
    _label_grid(axes, [method(name).title for name in methods], titles)
    axes.set(xlabel="Method", ylabel="Corpora")
    axes.set_title(f"UAR (%) for {comparison.plan.recipe.task}")
    return figure


def ranking(comparison: Comparison) -> Figure:
    """Draw each method's overall UAR with its interval, the best at the top."""
    entries = {name: entry for name in comparison.plan.methods if (entry := comparison.overall(name))}
    names = sorted(entries, key=lambda name: entries[name].uar.value)
    figure = Figure((5.5, 1 + 0.27 * len(names)))
    axes = figure.add_subplot()
    for y, name in enumerate(names):
        uar = entries[name].uar
        axes.plot([uar.low, uar.high], [y, y], color=LIGHT.accent)
        axes.plot(uar.value, y, "o", color=LIGHT.accent)
    axes.axvline(entries[names[0]].chance, color=LIGHT.muted, linestyle=":")
    axes.set_yticks(range(len(names)), [method(name).title for name in names])
    axes.set_ylim(-0.6, len(names) - 0.4)
    measure = "Mean UAR" if MEAN in comparison.rows else "UAR"
    axes.set_xlabel(f"{measure} (%) with its 95% interval; chance is dotted")
    axes.set_ylabel("Method")
    axes.spines[["top", "right"]].set_visible(False)
    return figure


def confusions(comparison: Comparison, split: Split) -> Figure:
    """Draw a confusion matrix for each method that has a score in this split."""
    scores = {
        name: cell.score for (row, name), cell in comparison.cells.items() if row == split and cell.score
    }
    side = 1.5 + 0.3 * max(len(score.classes) for score in scores.values())
    title = f"{shortened(comparison.title(split))}\n% of each true class"
    figure, panels = _panels(len(scores), side, title)
    for axes, (name, score) in zip(panels, scores.items(), strict=True):
        classes = [shortened(printable(each), 16) for each in score.classes]
        occurring = np.flatnonzero(score.confusion.sum(axis=1))
        for (y, x), share in np.ndenumerate(score.row_shares[occurring]):
            _tile(axes, x, y, f"{share:.0f}", float(share) / 100)
        _label_grid(axes, classes, [classes[at] for at in occurring])
        axes.set(title=method(name).title, xlabel="Answer", ylabel="True class")
    return figure


def scatters(comparison: Comparison, split: Split) -> Figure:
    """Draw a split's source and target as points, before adaptation and after each method."""
    views: dict[str, View] = {}
    for (row, name), cell in comparison.cells.items():
        if row == split and cell.scatter:
            views.setdefault(f"Before ({comparison.plan.recipe_for(name).features})", cell.scatter.before)
            views[method(name).title] = cell.scatter.after
    figure, panels = _panels(len(views), 2.1, shortened(comparison.title(split)))
    for axes, (title, view) in zip(panels, views.items(), strict=True):
        axes.plot(
            *np.transpose(view.source), "o", color=LIGHT.accent, label="source", ms=2.5, mew=0, alpha=0.7
        )
        axes.plot(*np.transpose(view.target), "x", color=LIGHT.text, label="target", ms=3, mew=0.6, alpha=0.7)
        axes.set(title=title, xlabel="Principal axis 1", ylabel="Principal axis 2", xticks=[], yticks=[])
    handles, labels = figure.axes[0].get_legend_handles_labels()
    figure.legend(handles, labels, loc="outside lower center", ncols=2, frameon=False, markerscale=2)
    return figure


def _panels(count: int, side: float, title: str) -> tuple[Figure, Iterator[Axes]]:
    """Return a titled figure with a grid of `count` panels, each `side` inches wide, and their axes."""
    across, down = min(count, PANELS_ACROSS), -(-count // PANELS_ACROSS)
    figure = Figure((max(4, side * across), side * down + 0.6))
    figure.suptitle(title)
    return figure, (figure.add_subplot(down, across, number + 1) for number in range(count))


def _tile(axes: Axes, x: int, y: int, text: str, shade: float, bold: bool = False) -> None:
    """Draw one shaded square of a grid, with its text."""
    corner, fill = (x - 0.5, y - 0.5), LIGHT.heat(shade)
    axes.add_artist(Rectangle(corner, 1, 1, facecolor=fill, edgecolor=LIGHT.surface, in_layout=False))
    weight = "bold" if bold else "normal"
    axes.text(x, y, text, ha="center", va="center", color=LIGHT.text, weight=weight, size=8, in_layout=False)


def _label_grid(axes: Axes, columns: list[str], rows: list[str]) -> None:
    """Fit the axes to a grid of tiles, and name its columns and rows."""
    axes.set(xlim=(-0.5, len(columns) - 0.5), ylim=(len(rows) - 0.5, -0.5), frame_on=False)
    axes.set_xticks(range(len(columns)), columns, rotation=35, ha="right", rotation_mode="anchor")
    axes.set_yticks(range(len(rows)), rows)
    axes.tick_params(length=0)
