"""The comparison as CSV and as LaTeX."""

import re

from xemo.adapt.table import method
from xemo.compare.comparison import Comparison, ComparisonRow
from xemo.compare.plan import Split
from xemo.compare.publish.reproduction import published
from xemo.compare.publish.sheets import legend
from xemo.export.spreadsheet import CsvCell, CsvTable

_COLUMNS = (
    "source", "target", "method", "features", "task", "uar", "uar_low", "uar_high", "accuracy",
    "accuracy_low", "accuracy_high", "chance", "reference", "gain", "p", "p_corrected", "published_uar",
    "clips", "speakers", "classes", "notes", "status",
)  # fmt: skip
_LATEX = str.maketrans(
    {sign: f"\\{sign}" for sign in "#$%&_{}"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        # After a row's end, a bare one of these would be read as part of the line break.
        "[": "{[}",
        "*": "{*}",
        "→": r"$\rightarrow$",
        "↑": r"$^{\uparrow}$",
        "↓": r"$^{\downarrow}$",
        "\ufffd": "?",
    }
)


def csv_table(comparison: Comparison) -> CsvTable:
    """Yield the headings, and a row for each cell that has run. Means are left to the reader's own tools."""
    yield _COLUMNS
    for (row, name), cell in comparison.cells.items():
        split, recipe = cell.trial.split, comparison.plan.recipe_for(name)
        values: dict[str, CsvCell] = {
            "source": comparison.source_name(split),
            "target": comparison.names[split.target],
            "method": name,
            "features": recipe.features,
            "task": recipe.task.value,
            "status": cell.reason or "ok",
        }
        if score := cell.score:
            entry = comparison.entries[row, name]
            for measure, estimate in (("uar", entry.uar), ("accuracy", entry.accuracy)):
                for suffix, value in (("", estimate.value), ("_low", estimate.low), ("_high", estimate.high)):
                    values[measure + suffix] = round(value, 2)
            values |= {
                "chance": round(entry.chance, 2),
                "clips": score.count,
                "speakers": len(score.speakers),
            }
            values |= {"classes": " ".join(score.recalls), "notes": " ".join(score.notes)}
            if gain := entry.difference:
                values |= {"reference": entry.reference, "gain": round(gain.points, 2)}
                values |= {"p": _rounded_p(gain.p), "p_corrected": _rounded_p(entry.corrected_p)}
        if theirs := published(comparison, row, name):
            values["published_uar"] = round(theirs.uar, 2)
        yield [values.get(column) for column in _COLUMNS]


def latex_table(comparison: Comparison) -> str:
    """Return the UARs as a LaTeX table.

    Methods run down the page and corpora across it, since there are usually fewer of those.
    """
    comparison = comparison.in_english()
    rows = comparison.rows
    sources = ["" if row is None else _source_heading(comparison, row) for row in rows]
    targets = ["Mean" if row is None else f"→ {comparison.names[row.target]}" for row in rows]
    caption = f"UAR for {comparison.plan.recipe.task}, with each column's best in bold. {legend(comparison)}"
    lines = [
        r"% Needs \usepackage{booktabs,graphicx}. Names beyond Latin letters need LuaLaTeX or XeLaTeX.",
        r"\begin{table*}",
        r"\centering",
        rf"\caption{{{_escape_latex(caption)}}}",
        r"\medskip",
        r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
        rf"\begin{{tabular}}{{l{'c' * len(rows)}}}",
        r"\toprule",
        _latex_row(list(map(_escape_latex, ["", *sources]))),
        _latex_row(list(map(_escape_latex, ["Method", *targets]))),
        r"\midrule",
    ]
    for name in comparison.plan.methods:
        entries = [comparison.entries.get((row, name)) for row in rows]
        lines.append(
            _latex_row(
                [_escape_latex(method(name).title), *(_latex_uar(comparison, row, name) for row in rows)]
            )
            + "[-0.6ex]"
        )
        intervals = (
            rf"{{\scriptsize {each.uar.low:.1f}--{each.uar.high:.1f}}}" if each else "" for each in entries
        )
        lines.append(_latex_row(["", *intervals]))
        figures = [published(comparison, row, name) for row in rows]
        if any(figures):
            cells = (rf"\textit{{{each.uar:.1f}}}" if each else "" for each in figures)
            lines.append(_latex_row([r"\quad\textit{published}", *cells]))
    chances = (
        next((each.chance for at, each in comparison.entries.items() if at[0] == row), None) for row in rows
    )
    lines += [r"\midrule", _latex_row(["Chance", *(f"{chance:.1f}" if chance else "" for chance in chances)])]
    return "\n".join([*lines, r"\bottomrule", r"\end{tabular}}", r"\end{table*}", ""])


def _source_heading(comparison: Comparison, split: Split) -> str:
    if split.within:
        return "other speakers"
    return comparison.source_name(split) if len(split.sources) == 1 else "the others"


def _latex_uar(comparison: Comparison, row: ComparisonRow, name: str) -> str:
    """Format one place's UAR with its significance mark, in bold if it is the best of its split."""
    entry = comparison.entries.get((row, name))
    if entry is None:
        return "--"
    value = f"{entry.uar.value:.1f}"
    return (rf"\textbf{{{value}}}" if comparison.best(row) == name else value) + _escape_latex(entry.mark)


def _latex_row(cells: list[str]) -> str:
    return " & ".join(cells) + r" \\"


def _escape_latex(text: str) -> str:
    return re.sub("-(?=-)", "-{}", text.translate(_LATEX))


def _rounded_p(p: float | None) -> float | None:
    """Round a p-value to three significant digits."""
    return None if p is None else float(f"{p:.3g}")
