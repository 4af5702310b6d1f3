"""A study's figures, as wide as a page's text. Import this late: matplotlib takes a second to load."""

import textwrap
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from xemo.data.arrays import Matrix, Vector
from xemo.report.palette import GROUP_COLOURS, LIGHT, group_colour
from xemo.report.rendering import Drawing, shortened
from xemo.study.analysis import Study
from xemo.study.observations import Levels
from xemo.study.report.document import plain

MOST_SINGLE_COURSES = 24
"""The most single recordings that a panel shows, since more would hide the means."""
WIDTH, _MOST_HEIGHT = 6.5, 8.2
_LETTERS_ACROSS = 84
_DASHES = ("-", "--", "-.", ":")
_TIMES = np.linspace(0, 100, 51)
_FEWEST_UTTERANCES = 3

CourseLines = dict[tuple[int, int], list[Matrix]]
"""The courses to draw, by panel and level.

Each participant has a matrix, with a row for each recording that holds its values at `_TIMES`.
"""


def course_drawing(study: Study) -> Drawing | None:
    """Return the figure of the model's values over time, if there are factors and long recordings."""
    courses = _courses(study) if study.factors else None
    return partial(_course_figure, study, courses) if courses else None


def participants_figure(study: Study) -> Figure:
    """Draw each participant's value at each level, with the estimated means and their intervals."""
    name, levels = list(study.factors.items())[study.axis_factor]
    figure, panels, letters = _panels(study, name, across=min(4, max(2, 12 // len(levels))))
    name_the_source(figure, study)
    values: list[dict[tuple[str, int], Vector]] = [
        defaultdict(lambda: np.full(len(levels), np.nan)) for _ in panels
    ]
    # With a slope or covariates, a participant can have several points in one cell.
    earlier: Counter[tuple[str, Levels]] = Counter()
    for point in study.observations:
        panel, level = _place(study, point.levels)
        values[panel][point.participant, earlier[point.participant, point.levels]][level] = point.value
        earlier[point.participant, point.levels] += 1
    for panel, (axes, own) in enumerate(zip(panels, values, strict=True)):
        table = np.reshape(list(own.values()), (-1, len(levels)))
        # Each participant keeps one small shift, so that equal values do not hide each other.
        shifts = 0.3 * (np.arange(1, len(table) + 1) * 0.618 % 1 - 0.5)
        places, colour = np.arange(len(levels)) + shifts[:, None], group_colour(panel)
        alpha = float(np.clip(2.5 / np.isfinite(table).sum(axis=0).max(initial=1) ** 0.5, 0.25, 0.7))
        lines = [np.column_stack(each)[~np.isnan(each[1])] for each in zip(places, table, strict=True)]
        axes.add_collection(LineCollection(lines, colors=colour, linewidths=0.7, alpha=0.8 * alpha))
        axes.plot(places.ravel(), table.ravel(), "o", color=colour, ms=6.5 * alpha**0.5, mew=0, alpha=alpha)
        means = {at[1]: each for each in study.means if (at := _place(study, each.levels))[0] == panel}
        for level, each in means.items():
            if each.low is not None and each.high is not None:
                axes.plot([level, level], [each.low, each.high], "_-", color=colour, lw=2, ms=9, mew=2)
        line = "-" if any(len(each) > 1 for each in lines) else ""
        axes.plot(
            list(means),
            [each.mean for each in means.values()],
            f"D{line}",
            c=colour,
            lw=2.2,
            ms=8,
            mec=LIGHT.surface,
        )
        axes.set_xlim(-0.5, len(levels) - 0.5)
        _label_levels(axes, levels, letters // len(levels))
    return figure


def _course_figure(study: Study, courses: CourseLines) -> Figure:
    """Draw the measure's mean course over a recording for each level, with single courses if few."""
    name, levels = list(study.factors.items())[study.axis_factor]
    figure, panels, _ = _panels(study, "Time from the first utterance to the last (%)", across=4)
    name_the_source(figure, study.by_model)
    many = colormaps["cividis"](np.linspace(0, 0.9, len(levels)))
    looks: list[dict[str, Any]] = [
        {
            "color": group_colour(at) if len(levels) <= len(GROUP_COLOURS) else many[at],
            "linestyle": _DASHES[at % 4],
        }
        for at in range(len(levels))
    ]
    for panel, axes in enumerate(panels):
        own = {level: each for (at, level), each in courses.items() if at == panel}
        are_few = sum(len(lines) for each in own.values() for lines in each) <= MOST_SINGLE_COURSES
        for level, participants in own.items():
            if are_few:
                axes.plot(_TIMES, np.vstack(participants).T, color=looks[level]["color"], lw=0.6, alpha=0.35)
            mean = np.mean([each.mean(axis=0) for each in participants], axis=0)
            axes.plot(_TIMES, mean, lw=2, zorder=3, **looks[level])
        axes.set(xlim=(0, 100), xticks=[0, 50, 100])
    labels = [wrapped(each, 22, 2) for each in levels]
    across = min(4, _LETTERS_ACROSS // (min(max(map(len, labels)), 22) + 9))
    legend = figure.legend(
        [Line2D([], [], lw=2, **each) for each in looks],
        ["-"] * len(levels),
        title=wrapped(name, 60, 1),
        loc="outside upper center",
        ncols=across,
        frameon=False,
        handlelength=3,
    )
    # Given at once, a name that starts with an underscore would be left out.
    for text, label in zip(legend.get_texts(), labels, strict=True):
        text.set_text(label)
    figure.set_figheight(min(figure.get_figheight() + 0.2 * (2 + len(levels) // across), _MOST_HEIGHT))
    return figure


def _courses(study: Study) -> CourseLines:
    """Resample the running mean of each recording that has enough utterances onto one scale of time."""
    courses: CourseLines = defaultdict(list)
    for observation in study.observations:
        if lines := [
            np.interp(np.interp(_TIMES, [0, 100], each.times[[0, -1]]), each.times, each.running_mean)
            for each in study.courses(observation)
            if len(each.times) >= _FEWEST_UTTERANCES
        ]:
            courses[_place(study, observation.levels)].append(np.array(lines))
    return courses


def _place(study: Study, cell: Levels) -> tuple[int, int]:
    """Return a cell's panel, and its level's position along the axis."""
    places = [levels.index(each) for levels, each in zip(study.factors.values(), cell, strict=True)]
    level = places.pop(study.axis_factor)
    return (places[0] if places else 0), level


def _panels(study: Study, axis_title: str, across: int) -> tuple[Figure, list[Axes], int]:
    """Make a panel for each level of the factor off the axis. Also return the letters across one."""
    others = [each for at, each in enumerate(study.factors.items()) if at != study.axis_factor]
    titles = [f"{shortened(name, 20)}: {level}" for name, levels in others for level in levels] or [""]
    down = -(-len(titles) // across)
    across = -(-len(titles) // down)
    figure, letters = Figure((WIDTH, min(1.6 + 1.8 * down, _MOST_HEIGHT))), _LETTERS_ACROSS // across
    panels: list[Axes] = []
    for at, title in enumerate(titles):
        panels.append(axes := figure.add_subplot(down, across, at + 1, sharey=panels[0] if panels else None))
        axes.set_title(wrapped(title, letters - 2, 3 if down < 4 else 2))
        axes.tick_params(labelleft=at % across == 0, labelbottom=at + across >= len(titles))
        style_axes(axes)
    figure.supxlabel(wrapped(axis_title, _LETTERS_ACROSS, 1), fontsize=9)
    figure.supylabel(wrapped(study.measure.title, 46, 2), fontsize=9)
    return figure, panels, letters


def name_the_source(figure: Figure, study: Study) -> None:
    """Say in a corner whose numbers these are, since a saved figure has no caption."""
    figure.text(0.995, 0.012, study.analysis.source.capitalize(), ha="right", fontsize=7, color=LIGHT.muted)


def style_axes(axes: Axes) -> None:
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis="y", color=LIGHT.sidebar, linewidth=0.6)
    axes.set_axisbelow(True)


def _label_levels(axes: Axes, levels: Sequence[str], letters: int) -> None:
    """Write the levels under the axis, turned if their words do not fit."""
    if all(len(word) < letters for each in levels for word in each.split()):
        axes.set_xticks(range(len(levels)), [wrapped(each, letters - 1, 3) for each in levels])
    else:
        labels = [wrapped(each, 24, 1) for each in levels]
        # A long label aslant would reach far beside its panel.
        angle = 45 if letters > 2 and max(map(len, labels)) < 3 * letters else 90
        axes.set_xticks(
            range(len(levels)),
            labels,
            rotation=angle,
            ha="right",
            va="center_baseline",
            rotation_mode="anchor",
        )


def wrapped(text: str, letters: int, most_lines: int) -> str:
    """Wrap a text. One that is too long loses its middle, since similar names tend to differ at an end."""
    text = plain(text)
    tries = (textwrap.wrap(shortened(text, most), letters) for most in range(letters * most_lines, 0, -1))
    return "\n".join(next(lines for lines in tries if len(lines) <= most_lines))
