import csv
import io
import re
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from matplotlib.colors import to_hex

from small_corpora import comparing, small_corpora
from xemo.compare.cell import Cell
from xemo.compare.comparison import Comparison
from xemo.compare.paired import Difference
from xemo.compare.plan import Split
from xemo.compare.publish import figures, sheets
from xemo.compare.publish.report import report
from xemo.compare.publish.tables import csv_table, latex_table
from xemo.compare.run import compare
from xemo.export.spreadsheet import to_csv
from xemo.report.palette import LIGHT

MARKUP, FORMULA = "<b>$\\x_1$ 50% & {{7*7}}", "=1+1\n日本\udcff"
FORTH = Split((0,), 1)


@pytest.fixture(scope="module")
def comparison(tmp_path_factory, speech):
    corpora = small_corpora(tmp_path_factory.mktemp("corpora"), speech, ["one", "two"])
    named = [replace(corpus, name=name) for corpus, name in zip(corpora, [MARKUP, FORMULA], strict=True)]
    return compare(named, comparing("kcca-linear"))


def test_csv_has_each_cell_with_its_test(comparison):
    rows = list(csv.DictReader(io.StringIO(to_csv(csv_table(comparison)).decode())))
    plain, adapted = rows[:2]
    assert len(rows) == 4
    assert (adapted["source"], adapted["target"][:5]) == (MARKUP, "'=1+1")
    assert (adapted["reference"], plain["p"], plain["status"]) == ("direct-sc", "", "ok")
    assert float(adapted["gain"]) == pytest.approx(float(adapted["uar"]) - float(plain["uar"]), abs=0.02)
    assert float(adapted["uar_low"]) < float(adapted["uar"]) <= float(adapted["uar_high"])


def test_a_mark_needs_significance_after_correction(comparison):
    def mark(points, p):
        differences = {(FORTH, "kcca-linear"): Difference(points, p)}
        return Comparison(comparison.plan, comparison.cells, differences).entries[FORTH, "kcca-linear"].mark

    assert len(comparison.tested) == 3
    assert [mark(5, 0.01), mark(-5, 0.01), mark(5, 0.02), mark(5, None)] == ["↑", "↓", "", ""]


def test_the_conclusion_gives_the_tables_p_for_the_same_two_methods(comparison, monkeypatch):
    differences = {(None, "kcca-linear"): Difference(5, 0.02)}
    changed = Comparison(comparison.plan, comparison.cells, differences)
    monkeypatch.setattr(Comparison, "difference", lambda *_: Difference(5, 0.02))
    assert sheets.conclusion(changed).endswith("may be chance (p = 0.060).")


def test_a_remark_names_only_the_cells_that_it_is_true_of(comparison):
    failed = [(FORTH, "direct-sc"), (Split((1,), 0), "kcca-linear")]
    cells = comparison.cells | {at: Cell(comparison.cells[at].trial, None, "No.") for at in failed}
    forth, back = (comparison.title(row) for row, _ in failed)
    remarks = sheets.remarks(Comparison(comparison.plan, cells))
    assert f"[{forth}; direct-sc] [{back}; kcca-linear] Failed: No." in remarks


def test_the_window_is_translated_and_what_is_published_is_not(comparison):
    foreign = replace(comparison, tr=lambda text: f"¿{text}")
    assert foreign.title(None) == "¿Mean"
    assert sheets.conclusion(foreign)[0] == foreign.entries[FORTH, "kcca-linear"].test[0] == "¿"
    assert "¿" not in latex_table(foreign) + report(foreign)


def test_latex_escapes_names(comparison):
    table = latex_table(comparison)
    assert r"\textless{}b\textgreater{}\$\textbackslash{}x\_1\$ 50\% \& \{\{7{*}7\}\}" in table
    assert {len(re.findall(r"(?<!\\)&", line)) for line in table.splitlines() if r"\\" in line} == {3}
    assert f"{comparison.entries[FORTH, 'kcca-linear'].uar.value:.1f}" in table


def test_every_figure_has_titled_axes(comparison):
    drawn = [figures.heat_map(comparison), figures.ranking(comparison)]
    drawn += [figures.confusions(comparison, FORTH), figures.scatters(comparison, FORTH)]
    assert all(axes.get_xlabel() and axes.get_ylabel() for figure in drawn for axes in figure.axes)


def test_the_figures_and_the_report_have_the_windows_colours(comparison):
    [source, target] = figures.scatters(comparison, FORTH).axes[0].lines
    assert (source.get_color(), target.get_color()) == (LIGHT.accent, LIGHT.text)
    shades = {LIGHT.heat(comparison.shade(entry)) for entry in comparison.entries.values()}
    assert {to_hex(tile.get_facecolor()) for tile in figures.heat_map(comparison).axes[0].patches} == shades
    page = report(comparison)
    assert all(f"background:{shade}" in page for shade in shades)
    assert LIGHT.heat(0) == LIGHT.surface


def test_figures_keep_names_as_text(comparison, tmp_path):
    one_row = Comparison(
        comparison.plan, {at: cell for at, cell in comparison.cells.items() if at[0] == FORTH}
    )
    figures.save_figures(one_row, tmp_path)
    for name in ("heat-map", "confusion-1", "scatter-1"):
        assert MARKUP in "".join(ElementTree.parse(tmp_path / f"{name}.svg").getroot().itertext())
        assert (tmp_path / f"{name}.png").read_bytes().startswith(b"\x89PNG")


def test_the_report_stands_alone_and_keeps_names_as_text(comparison):
    page = report(comparison)
    assert "<b>" not in page
    assert "&lt;b&gt;$\\x_1$ 50% &amp; {{7*7}}" in page
    assert {address[:1] for address in re.findall(r'(?:src|href)="(?!data:)([^"]*)', page)} == {"#"}
    assert set(re.findall(r'href="#([^"]*)', page)) == set(re.findall(r'id="(cell[^"]*)', page))
    for expected in ("H. Sagha", "openSMILE: the Munich", "numpy 2.", "--recipe recipe.toml", "kappa = 10"):
        assert expected in page
    assert "P. Song" not in page
