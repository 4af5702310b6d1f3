"""A report as a Word document. All of its looks are in named styles, for a journal's template to replace."""

import io
from datetime import UTC, datetime

import docx
from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml.ns import nsdecls, qn
from docx.oxml.parser import OxmlElement, parse_xml
from docx.shared import Emu, Mm, Pt, RGBColor
from docx.text.paragraph import Paragraph

from xemo.progress import Progress
from xemo.report.rendering import render
from xemo.study.report.document import FigureBlock, ListBlock, StudyReport, TableBlock, plain

_PAGE, _MARGIN, _WIDTH = (Mm(210), Mm(297)), Mm(22), Mm(166)
_LETTER, _CELL_MARGINS = Pt(4.5), Pt(9)
_STYLES = {
    "heading": "Heading 1",
    "headline": "Headline",
    "paragraph": "Normal",
    "caution": "Caution",
    "command": "Command",
    "small": "Note",
    "bullets": "List Bullet",
    "numbers": "List Number",
}
_RULE = 'w:val="single" w:sz="6" w:space="0" w:color="000000"'
_TABLE_STYLE = f"""
<w:style {nsdecls("w")} w:type="table" w:customStyle="1" w:styleId="Ruled">
  <w:name w:val="Ruled"/>
  <w:tblPr>
    <w:tblBorders><w:top {_RULE}/><w:bottom {_RULE}/></w:tblBorders>
    <w:tblCellMar><w:left w:w="60" w:type="dxa"/><w:right w:w="60" w:type="dxa"/></w:tblCellMar>
  </w:tblPr>
  <w:tblStylePr w:type="firstRow">
    <w:rPr><w:b/></w:rPr><w:tcPr><w:tcBorders><w:bottom {_RULE}/></w:tcBorders></w:tcPr>
  </w:tblStylePr>
</w:style>"""


def as_word(report: StudyReport, progress: Progress) -> bytes:
    """Return the report as the content of a Word file."""
    document = _blank_document(plain(report.title))
    for done, block in enumerate(report.blocks):
        progress.update(done / len(report.blocks))
        if isinstance(block, FigureBlock):
            _add_figure(document, block)
        elif isinstance(block, TableBlock):
            _add_table(document, block)
        else:
            for text in block.items if isinstance(block, ListBlock) else [block.text]:
                document.add_paragraph(plain(text), _STYLES[block.kind])
    document.save(content := io.BytesIO())
    return content.getvalue()


def _blank_document(title: str) -> Document:
    """Start a document with the report's page size, styles and title."""
    document = docx.Document()
    about, page, styles = document.core_properties, document.sections[0], document.styles
    about.title, about.author, about.comments = title[:255], "", ""
    about.created = about.modified = datetime.now(UTC)
    page.page_width, page.page_height = _PAGE
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = _MARGIN
    styles["Normal"].font.name, styles["Title"].font.size = "Calibri", Pt(20)
    styles["Caption"].font.bold, styles["Caption"].font.color.rgb = False, RGBColor(0, 0, 0)
    for name, size, space in (
        ("Headline", 13, 8),
        ("Caution", 11, 6),
        ("Command", 9, 6),
        ("Note", 9, 6),
        ("Table Text", 9, 2),
        ("Table Number", 9, 2),
    ):
        style = styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
        style.base_style, style.font.size, style.paragraph_format.line_spacing = styles["Normal"], Pt(size), 1
        style.paragraph_format.space_before = style.paragraph_format.space_after = Pt(space)
    styles["Caution"].font.bold, styles["Caution"].font.color.rgb = True, RGBColor(0x8A, 0x3C, 0)
    styles["Command"].font.name = "Courier New"
    styles["Table Number"].paragraph_format.alignment = WD_ALIGN_PARAGRAPH.RIGHT
    styles.element.append(parse_xml(_TABLE_STYLE))
    document.add_paragraph(title, "Title")
    return document


def _add_figure(document: Document, figure: FigureBlock) -> None:
    picture = document.add_picture(io.BytesIO(render(figure.drawing, "png")), width=_WIDTH)
    picture._inline.attrib.update(dict.fromkeys(("distL", "distR"), "0"))
    picture._inline.docPr.set("descr", plain(figure.description))
    document.paragraphs[-1].paragraph_format.keep_with_next = True
    _add_caption(document, "Figure", figure.number, figure.caption)


def _add_table(document: Document, block: TableBlock) -> None:
    """Add a table with its caption and note. Its header repeats on every page."""
    caption = _add_caption(document, "Table", block.number, block.caption).paragraph_format
    caption.keep_with_next, caption.space_before, caption.space_after = True, Pt(10), Pt(4)
    table = document.add_table(0, len(block.header), "Ruled")
    table.autofit = False
    for column, width in zip(table.columns, _widths(block), strict=True):
        column.width = Emu(width)
    # A style is set by its id, since python-docx searches all styles each time that it is given one.
    styles = [document.styles[name].style_id for name in ("Table Text", "Table Number")]
    for texts in (block.header, *block.rows):
        row = table.add_row()
        row._tr.get_or_add_trPr().append(OxmlElement("w:cantSplit"))
        for at, (cell, text) in enumerate(zip(row.cells, texts, strict=True)):
            cell.text = plain(text)
            cell.paragraphs[0]._p.style = styles[at >= block.text_columns]
    table.rows[0]._tr.get_or_add_trPr().append(OxmlElement("w:tblHeader"))
    for cell in table.rows[0].cells:
        cell.paragraphs[0].paragraph_format.keep_with_next = True
    if block.note:
        document.add_paragraph(plain(block.note), "Note")


def _widths(block: TableBlock) -> list[int]:
    """Return the width of each column. Numbers get room for one line, and names share the rest."""
    columns = list(zip(block.header, *block.rows, strict=True))[block.text_columns :]
    numbers = [_CELL_MARGINS + _LETTER * max(map(len, [*name.split(), *cells])) for name, *cells in columns]
    return [max(_WIDTH - sum(numbers), Mm(25)) // block.text_columns] * block.text_columns + numbers


def _add_caption(document: Document, label: str, number: int, text: str) -> Paragraph:
    """Add a numbered caption. The number is a field, which Word renumbers when pasted into an article."""
    caption = document.add_paragraph(style="Caption")
    runs = [caption.add_run(each) for each in (f"{label} ", str(number), ". ")]
    for run in runs:
        run.bold = True
    field = OxmlElement("w:fldSimple", {qn("w:instr"): rf"SEQ {label} \* ARABIC"})
    runs[0]._r.addnext(field)
    field.append(runs[1]._r)
    caption.add_run(plain(text))
    return caption
