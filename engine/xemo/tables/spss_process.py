"""The child process that reads an SPSS file: `python -m xemo.tables.spss_process FILE MOST_ROWS MOST_CELLS`.

It prints a JSON list of the number of cases, the number of variables, and the rows, of which the first holds
the variables' names. A user-missing value is null. A file that is beyond the limits gives no rows.
"""

import io
import json
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pyreadstat

_MORE_DATE_FORMATS = ["MOYR", "QYR", "WKYR"]
"""SPSS's formats for months, quarters and weeks, which the library would otherwise give as seconds."""


def _read(data: bytes, most_rows: int, most_cells: int) -> tuple[int, int, list[Any]]:
    """Return the numbers of cases and variables, and the headings followed by the cases.

    A file that is too large is read no further than it takes to show that.
    """
    _, about = pyreadstat.read_sav(io.BytesIO(data), output_format="dict", metadataonly=True)
    variables = len(about.column_names)
    most_cases = min(most_rows, most_cells // variables)
    if about.number_rows and about.number_rows > most_cases:
        return about.number_rows, variables, []
    # A file need not state its number of cases. One case too many is enough for it to be refused.
    columns, _ = pyreadstat.read_sav(
        io.BytesIO(data),
        output_format="dict",
        extra_date_formats=_MORE_DATE_FORMATS,
        row_limit=most_cases + 1,
    )
    labelled = (
        _labelled(values, about.variable_value_labels.get(name, {})) for name, values in columns.items()
    )
    cases = list(zip(*labelled, strict=True))
    return len(cases), variables, [list(columns), *cases]


def _labelled(values: list[Any], labels: Mapping[Any, str]) -> list[Any]:
    """Replace codes by their labels, unless some number has none, as on a scale with labelled ends."""
    is_scale = any(isinstance(value, float) and value not in labels for value in values)
    return values if is_scale else [labels.get(value) or value for value in values]


if __name__ == "__main__":
    _, file, rows, cells = sys.argv
    print(json.dumps(_read(Path(file).read_bytes(), int(rows), int(cells)), default=str))
