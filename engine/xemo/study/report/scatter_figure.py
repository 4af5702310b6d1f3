"""The scatter plot of a slope. Import this late: matplotlib takes a second to load."""

from matplotlib.figure import Figure

from xemo.report.palette import LIGHT, group_colour
from xemo.study.analysis import Study
from xemo.study.report.figures import WIDTH, name_the_source, style_axes, wrapped
from xemo.study.terms import Slope


def scatter_figure(study: Study, slope: Slope) -> Figure:
    """Draw the points for a slope, with the fitted line and its interval."""
    scatter = study.scatter(slope)
    figure = Figure((WIDTH, 3.6))
    axes = figure.add_subplot()
    height, low, high = scatter.line.T
    axes.fill_between(scatter.line_x, low, high, color=LIGHT.text, alpha=0.1, lw=0)
    is_crowded = len(scatter.x) > 100
    axes.plot(
        scatter.x, scatter.y, "o", color=group_colour(0), ms=3.5 if is_crowded else 5.5, mew=0, alpha=0.7
    )
    axes.plot(scatter.line_x, height, color=LIGHT.text, lw=1.6)
    across, up = scatter.axis_titles(study.measure.title)
    axes.set(xlabel=wrapped(across, 84, 1), ylabel=wrapped(up, 46, 2))
    style_axes(axes)
    name_the_source(figure, study)
    return figure
