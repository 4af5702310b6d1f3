"""Small tables of text, which the terminal, the report and the window all show."""

from collections import Counter
from dataclasses import dataclass

from xemo.adapt.table import method
from xemo.compare.comparison import MEAN, Comparison, ComparisonRow, written_p
from xemo.evaluate.metrics import FEWEST_SPEAKERS, Score
from xemo.evaluate.significance import LEVEL
from xemo.report.text import printable


@dataclass(frozen=True)
class ReportTable:
    """A table whose cells are already text, with a title and a caption."""

    title: str
    header: list[str]
    rows: list[list[str]]
    caption: str = ""

    def as_text(self) -> str:
        """Return the table as plain text with aligned columns, for a terminal."""
        lines = [self.header, *self.rows]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        aligned = ("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)
        return "\n".join(filter(None, [self.title, *aligned, self.caption]))


def scores_sheet(comparison: Comparison) -> ReportTable:
    """Tabulate the scores, a line to each split and method, since a terminal is too narrow for a grid."""
    rows = []
    for row in comparison.rows:
        for name in comparison.plan.methods:
            if entry := comparison.entries.get((row, name)):
                gain = f"{entry.difference.points:+z.1f} {entry.mark}" if entry.difference else ""
                p = "" if entry.corrected_p is None else f"{entry.corrected_p:.3f}".replace("0.000", "<0.001")
                figures = [
                    *(each.written(str) for each in (entry.uar, entry.accuracy)),
                    f"{entry.chance:.1f}",
                    gain,
                    p,
                ]
                rows.append([comparison.title(row), name, *figures])
            elif (row, name) in comparison.cells:
                rows.append([comparison.title(row), name, "failed", "", "", "", ""])
    header = ["Corpora", "Method", "UAR", "Accuracy", "Chance", "Gain", "p"]
    return ReportTable(f"Task: {comparison.plan.recipe.task}", header, rows, legend(comparison))


def legend(comparison: Comparison) -> str:
    """Return the caption that explains the table's intervals and significance marks."""
    text = comparison.tr(
        "Percentages with 95% intervals, from resampling the target's speakers (its clips, where "
        "it has under {} speakers)."
    ).format(FEWEST_SPEAKERS)
    if not comparison.plan.references:
        return text
    marks = comparison.tr(
        "↑ and ↓ mark a UAR above or below that of {}, by a paired test over speakers at p < {}, "
        "with Holm's correction for the table's {} tests."
    ).format(references_in_words(comparison), LEVEL, len(comparison.tested))
    return f"{text} {marks}"


def references_in_words(comparison: Comparison) -> str:
    """Name the reference methods, as in "Direct SC (for Sparse coding: Direct)"."""
    references = comparison.plan.references
    usual, *others = (name for name, _ in Counter(references.values()).most_common())
    words = method(usual).title
    for other in others:
        names = ", ".join(method(name).title for name in references if references[name] == other)
        words = comparison.tr("{} (for {}: {})").format(words, names, method(other).title)
    return words


def remarks(comparison: Comparison) -> list[str]:
    """List the plan's notes, and then each cell's note or failure once, with the places where it applies."""
    places: dict[str, dict[ComparisonRow, list[str]]] = {}
    for (row, name), cell in comparison.cells.items():
        for text in cell.score.notes if cell.score else [f"Failed: {cell.reason}"]:
            places.setdefault(text, {}).setdefault(row, []).append(name)
    return [
        *comparison.plan.notes,
        *(f"{_scope_prefix(comparison, found)}{printable(text)}" for text, found in places.items()),
    ]


def _scope_prefix(comparison: Comparison, found: dict[ComparisonRow, list[str]]) -> str:
    """Say in brackets which rows and methods a remark applies to, or return "" if it applies to all.

    Rows in which it applies to the same methods share a bracket.
    """
    groups: dict[str, list[ComparisonRow]] = {}
    for row, names in found.items():
        everyone = len(names) == sum(each == row for each, _ in comparison.cells)
        groups.setdefault("" if everyone else ", ".join(names), []).append(row)
    brackets = ""
    for methods, rows in groups.items():
        titles = ", ".join(map(comparison.title, rows)) if len(rows) < len(comparison.plan.splits) else ""
        if titles or methods:
            brackets += f"[{'; '.join(filter(None, [titles, methods]))}] "
    return brackets


def conclusion(comparison: Comparison) -> str:
    """Say which method is best and whether its lead is significant, or return "" while that is unknown."""
    row = comparison.main_row
    ranked = comparison.ranked(row)
    if not ranked or not comparison.finished:
        return ""
    entry = comparison.entries[row, ranked[0]]
    best, uar = method(ranked[0]).title, entry.uar.written(comparison.tr)
    if row is MEAN:
        text = comparison.tr("{} has the highest mean UAR: {}, where chance is {:.1f}.").format(
            best, uar, entry.chance
        )
    else:
        text = comparison.tr("{} has the highest UAR for {}: {}, where chance is {:.1f}.").format(
            best, comparison.title(row), uar, entry.chance
        )
    # A two-sided test of the winner against the runner-up already allows for having picked the winner.
    lead = comparison.difference(comparison.splits_of(row), *ranked[:2]) if len(ranked) > 1 else None
    if lead is None or lead.p is None:
        return text
    # Where the table tests the same two methods, the sentence must not be bolder than the table.
    entries = (comparison.entries[row, name] for name in ranked[:2])
    p = next(
        (each.corrected_p for each in entries if each.reference in ranked[:2] and each.corrected_p), lead.p
    )
    sentence = (
        comparison.tr("Its lead of {} over {} is real ({}).")
        if p < LEVEL
        else comparison.tr("Its lead of {} over {} may be chance ({}).")
    )
    finding = sentence.format(f"{lead.points:z.1f}", method(ranked[1]).title, written_p(p))
    return f"{text} {finding}"


def speakers_sheet(score: Score) -> ReportTable:
    """Tabulate each speaker's number of clips, UAR and accuracy."""
    rows = [
        [printable(speaker) or "unknown", str(clips), f"{uar:.1f}", f"{accuracy:.1f}"]
        for speaker, clips, uar, accuracy in score.by_speaker
    ]
    return ReportTable("Speakers", ["Speaker", "Clips", "UAR", "Accuracy"], rows)
