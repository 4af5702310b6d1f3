"""Finding the merged cells of an OpenDocument spreadsheet, which the library for workbooks leaves out."""

import io
import zipfile
from collections import defaultdict
from xml.etree.ElementTree import iterparse

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"

CellRange = tuple[tuple[int, int], tuple[int, int]]
"""The row and column of a range's first cell and of its last, counted from 0."""


def merged_in_opendocument(data: bytes) -> dict[str, list[CellRange]]:
    """Return the ranges of cells that are merged downwards, by the worksheet's title."""
    content = zipfile.ZipFile(io.BytesIO(data)).read("content.xml")
    merged: dict[str, list[CellRange]] = defaultdict(list)
    title, row, column = "", 0, 0
    for event, element in (
        iterparse(io.BytesIO(content), ("start", "end")) if b"rows-spanned" in content else ()
    ):
        tag = element.tag.removeprefix(_TABLE)
        if (event, tag) == ("start", "table"):
            title, row = element.get(f"{_TABLE}name", ""), 0
        elif (event, tag) == ("end", "table-row"):
            row, column = row + int(element.get(f"{_TABLE}number-rows-repeated", 1)), 0
            element.clear()
        elif event == "end" and tag in ("table-cell", "covered-table-cell"):
            if (height := int(element.get(f"{_TABLE}number-rows-spanned", 1))) > 1:
                merged[title].append(((row, column), (row + height - 1, column)))
            column += int(element.get(f"{_TABLE}number-columns-repeated", 1))
    return merged
