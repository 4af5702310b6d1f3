"""Small tables of text, which the terminal, the report and the window all show."""

from collections import Counter
from dataclasses import dataclass

from xemo.adapt.table import method
from xemo.evaluate.comparison import MEAN, Comparison, Row, written_p
from xemo.evaluate.metrics import FEWEST_SPEAKERS, Score
from xemo.evaluate.paired import LEVEL
from xemo.evaluate.plan import printable


@dataclass(frozen=True)
class Sheet:
    title: str
    header: list[str]
    rows: list[list[str]]
    caption: str = ""

    def as_text(self) -> str:
        lines = [self.header, *self.rows]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        aligned = ("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)
        return "\n".join(filter(None, [self.title, *aligned, self.caption]))


def scores_sheet(comparison: Comparison) -> Sheet:
    """A line for each place, since a terminal is too narrow for the grid."""
    rows = []
    for row in comparison.rows:
        for name in comparison.plan.methods:
            if entry := comparison.entries.get((row, name)):
                gain = f"{entry.difference.points:+z.1f} {entry.mark}" if entry.difference else ""
                p = "" if entry.corrected_p is None else f"{entry.corrected_p:.3f}".replace("0.000", "<0.001")
                figures = [str(entry.uar), str(entry.accuracy), f"{entry.chance:.1f}", gain, p]
                rows.append([comparison.title(row), name, *figures])
            elif (row, name) in comparison.cells:
                rows.append([comparison.title(row), name, "failed", "", "", "", ""])
    header = ["Corpora", "Method", "UAR", "Accuracy", "Chance", "Gain", "p"]
    return Sheet(f"Task: {comparison.plan.recipe.task}", header, rows, legend(comparison))


def legend(comparison: Comparison) -> str:
    text = (
        "Percentages with 95% intervals, from resampling the target's speakers "
        f"(its clips, where it has under {FEWEST_SPEAKERS} speakers)."
    )
    if not comparison.plan.references:
        return text
    return (
        f"{text} ↑ and ↓ mark a UAR above or below that of {references_in_words(comparison)}, "
        f"by a paired test over speakers at p < {LEVEL}, "
        f"with Holm's correction for the table's {len(comparison.tested)} tests."
    )


def references_in_words(comparison: Comparison) -> str:
    references = comparison.plan.references
    usual, *others = (name for name, _ in Counter(references.values()).most_common())
    words = method(usual).title
    for other in others:
        names = ", ".join(method(name).title for name in references if references[name] == other)
        words += f" (for {names}: {method(other).title})"
    return words


def remarks(comparison: Comparison) -> list[str]:
    """The plan's notes, then each note or failure once, with the places that it is true of."""
    places: dict[str, dict[Row, list[str]]] = {}
    for (row, name), cell in comparison.cells.items():
        for text in cell.score.notes if cell.score else [f"Failed: {cell.reason}"]:
            places.setdefault(text, {}).setdefault(row, []).append(name)
    return [
        *comparison.plan.notes,
        *(f"{_where(comparison, found)}{printable(text)}" for text, found in places.items()),
    ]


def _where(comparison: Comparison, found: dict[Row, list[str]]) -> str:
    methods = list(dict.fromkeys(name for names in found.values() for name in names))
    parts = []
    if len(found) < len(comparison.plan.splits):
        parts.append(", ".join(map(comparison.title, found)))
    if any(row in found and name not in methods for row, name in comparison.cells):
        parts.append(", ".join(methods))
    return f"[{'; '.join(parts)}] " if parts else ""


def verdict(comparison: Comparison) -> str:
    """Which method is best, and whether its lead is real."""
    row = comparison.main_row
    ranked = comparison.ranked(row)
    if not ranked or not comparison.finished:
        return ""
    entry = comparison.entries[row, ranked[0]]
    measure = "mean UAR" if row is MEAN else f"UAR for {comparison.title(row)}"
    best = method(ranked[0]).title
    text = f"{best} has the highest {measure}: {entry.uar}, where chance is {entry.chance:.1f}."
    # A two-sided test of the winner against the runner-up already allows for having picked the winner.
    lead = comparison.difference(comparison.splits_of(row), *ranked[:2]) if len(ranked) > 1 else None
    if lead is None or lead.p is None:
        return text
    real = "is real" if lead.p < LEVEL else "may be chance"
    return (
        f"{text} Its lead of {lead.points:.1f} over {method(ranked[1]).title} {real} ({written_p(lead.p)})."
    )


def speakers_sheet(score: Score) -> Sheet:
    rows = [
        [printable(speaker) or "unknown", str(clips), f"{uar:.1f}", f"{accuracy:.1f}"]
        for speaker, clips, uar, accuracy in score.by_speaker
    ]
    return Sheet("Speakers", ["Speaker", "Clips", "UAR", "Accuracy"], rows)
