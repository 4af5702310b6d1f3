"""What a study's report says. It is shared, so it holds no sound, no transcript and no full path."""

from collections.abc import Iterator
from functools import partial
from itertools import count

from xemo.language import in_quotes
from xemo.report.provenance import versions
from xemo.report.rendering import Drawing
from xemo.study.analysis import Study
from xemo.study.numbers import written
from xemo.study.report import tables
from xemo.study.report.check_by_ear import about_the_check
from xemo.study.report.document import FigureBlock, ListBlock, ReportBlock, StudyReport, TextBlock
from xemo.study.report.figures import MOST_SINGLE_COURSES, course_drawing, participants_figure
from xemo.study.report.methods import MethodsText
from xemo.study.report.prose import listed
from xemo.study.report.scatter_figure import scatter_figure
from xemo.study.terms import Slope


def report_of(study: Study, command: str) -> StudyReport:
    """Assemble a study's report: the answer and its figure first, and then what a reviewer would ask for."""
    methods, figure_numbers, table_numbers = MethodsText(study), count(1), count(1)
    figures = _figures(study, figure_numbers)
    blocks: list[ReportBlock] = [
        TextBlock(study.headline, "headline"),
        *(TextBlock(each, "caution") for each in study.cautions),
        next(figures),
    ]
    sections: dict[str, list[ReportBlock]] = {
        "Participants": [
            TextBlock(f"From “{study.data.corpus.name}”: {methods.material}."),
            tables.participants_by_group(study, next(table_numbers)),
            tables.exclusions(study, next(table_numbers))
            if study.exclusions
            else TextBlock("Nobody was left out."),
        ],
        "Results": [
            tables.effects(study, next(table_numbers)),
            tables.means(study, next(table_numbers)),
            *figures,
        ],
        "The model’s own figures": list(_uncorrected_blocks(study, figure_numbers, table_numbers)),
        "Notes": [ListBlock(study.remarks)] if study.remarks else [],
        "Check by ear": list(map(TextBlock, about_the_check(study))),
        "Methods": list(map(TextBlock, methods.paragraphs)),
        "Repeating this": [*_how_to_repeat(command), TextBlock(f"Made with {versions()}.", "small")],
        "References": [ListBlock(methods.references, "numbers")],
    }
    for heading, own in sections.items():
        blocks += [TextBlock(heading, "heading"), *own] if own else []
    return StudyReport(_title(study), blocks)


def drawings_of(study: Study) -> dict[str, Drawing]:
    """Return the study's figures by the names of their files. That of the primary question comes first."""
    drawings: dict[str, Drawing] = {}
    if study.factors:
        drawings["participants"] = partial(participants_figure, study)
    for slope in study.analysis.terms.slope_terms:
        drawing = {slope.replace(" ", "_"): partial(scatter_figure, study, slope)}
        drawings = drawing | drawings if slope is study.primary.contrast.slope else drawings | drawing
    return drawings | ({"course": course} if (course := course_drawing(study)) else {})


def _title(study: Study) -> str:
    """Return the report's title, which names the measure and what it is compared by or set against."""
    against = study.rows.against
    parts = [
        f"by {listed(list(study.factors))}" if study.factors else "",
        f"against {against.name}" if against else "",
    ]
    title = f"{study.measure.title.rpartition(' (')[0]} {', '.join(filter(None, parts))}"
    return f"{title} (a simulated study)" if study.data.simulation_note else title


def _figures(study: Study, numbers: Iterator[int]) -> Iterator[FigureBlock]:
    """Yield the figures that show the study's one set of numbers. The course is always the model's."""
    for name, drawing in drawings_of(study).items():
        if name != "course" or not study.is_corrected:
            yield FigureBlock(next(numbers), *_caption_and_description(study, name), drawing)


def _uncorrected_blocks(
    study: Study, figure_numbers: Iterator[int], table_numbers: Iterator[int]
) -> Iterator[ReportBlock]:
    """Yield the tables and figures from before the correction by ear, if the study has one."""
    if not study.is_corrected:
        return
    yield TextBlock(
        "These are the numbers before the correction by ear. They are for reference, and are no findings."
    )
    yield tables.effects(study.by_model, next(table_numbers))
    yield tables.means(study.by_model, next(table_numbers))
    for at, (name, drawing) in enumerate(drawings_of(study.by_model).items()):
        if at == 0 or name == "course":
            yield FigureBlock(next(figure_numbers), *_caption_and_description(study.by_model, name), drawing)


def _caption_and_description(study: Study, figure: str) -> tuple[str, str]:
    """Return a figure's caption, and a description for those who cannot see it."""
    title, name, factors = study.measure.title, study.measure.name, listed(list(study.factors))
    by_factors = f", by {factors}" if factors else ""
    if figure == "course":
        caption = tables.with_source(study, f"{title} in the course of the recordings")
        return (
            f"{caption}, as a running mean. Thick lines are means over participants. "
            f"Thin lines are single recordings, where a panel has up to {MOST_SINGLE_COURSES}.",
            f"Lines of {name} from the start to the end of the recordings{by_factors}.",
        )
    scale = (
        " The points are the model’s values moved onto the listener’s scale, so their spread is not the "
        "listener’s."
        if study.is_corrected
        else ""
    )
    if figure != "participants":
        caption, description = _about_scatter(study, Slope(figure.replace("_", " ")))
        return caption + scale, description
    others = [each.name for each in (study.rows.against, *study.rows.covariates) if each]
    adjusted = f", adjusted for {in_quotes(others)}" if others else ""
    ordered = sorted(study.means, key=lambda each: each.mean)
    ends = [f"{written(each.mean)} ({', '.join(each.levels)})" for each in (ordered[0], ordered[-1])]
    lines = (
        ", and lines join one participant’s points" if any(each.is_paired for each in study.effects) else ""
    )
    return (
        f"{tables.with_source(study, f'{title} of every participant')}. Each point is a "
        f"participant{adjusted}{lines}. Large diamonds are the estimated means, with their 95% "
        f"intervals.{scale}",
        f"A plot of {name} for each participant{by_factors}. The means run from {ends[0]} to {ends[1]}.",
    )


def _about_scatter(study: Study, slope: Slope) -> tuple[str, str]:
    """Return the caption of a slope's plot, and its description for readers who cannot see it."""
    rows = study.rows
    assert rows.against
    points = {
        Slope.PLAIN: "Each point is a participant",
        Slope.WITHIN: "Each point is one visit of a participant, measured from their own averages",
        Slope.BETWEEN: "Each point is a participant’s average",
    }
    others = [*study.factors, *(each.name for each in rows.covariates)]
    adjusted = f", adjusted for {in_quotes(others)}" if others else ""
    subject = tables.with_source(study, f"{study.measure.title} against “{rows.against.name}”")
    return (
        f"{subject}. {points[slope]}{adjusted}. The line is the fitted slope, with its 95% interval.",
        f"A scatter plot of {study.measure.name} against {rows.against.name}. The table of effects has its "
        "slope.",
    )


def _how_to_repeat(command: str) -> Iterator[TextBlock]:
    """Yield the paragraphs that give the command which repeats the study."""
    if command:
        yield TextBlock("For the same numbers, run this in a folder that holds what it names.")
        yield TextBlock(command, "command")
        yield TextBlock("Add --r-script study.R for a script that recomputes them in R.")
