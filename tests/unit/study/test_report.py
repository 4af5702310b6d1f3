import base64
import html
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import docx
import numpy as np
import pytest
from python_calamine import CalamineWorkbook

from made_up_study import data_of, heard, random_trial, study_of
from xemo.errors import Cancelled, XemoError
from xemo.features.sound_kinds import WHISPERED
from xemo.labelling.check import agreement, check
from xemo.progress import Progress
from xemo.report.provenance import quoted
from xemo.report.rendering import render
from xemo.segments.segment import Segments
from xemo.segments.selection import Selection
from xemo.study.data import StudyData
from xemo.study.design import StudyDesign
from xemo.study.numbers import written
from xemo.study.report import figures, save_figure, save_figures, save_report, save_tables, study_command
from xemo.study.report.content import drawings_of, report_of
from xemo.study.report.methods import MethodsText
from xemo.study.tables import effects_table, participant_table

ODD_GROUPS, ODD_VISITS = ("<b>$a$ & {{7*7}}", "=1+1\x0b日本\udcff"), ("_x", "<r>&</r>")


def trial(groups=("control", "treated"), visits=("before", "after"), size=5, utterances=6):
    """The last group changes at the last visit."""
    random = np.random.default_rng(0)
    return data_of(
        [
            (f"P{at}-{number}", group, visit, score + 0.6 * (group == groups[-1] and visit == visits[-1]))
            for at, group in enumerate(groups)
            for number in range(size)
            for visit in visits
            for score in random.uniform(-0.6, 0.3, utterances)
        ]
    )


def checked(data):
    given = {
        at: "negative" if score < -0.1 else "positive"
        for at, score in enumerate(data.values["valence_score"])
    }
    given = {at: each for at, each in given.items() if at % 2}
    truths, labels = list(given.values()), [data.rows[at].label for at in given]
    data = heard(data, given, check(data.predictions.classes, truths, labels))
    return replace(data, by_ear=replace(data.by_ear, agreement=agreement(truths[:20], labels[:20])))


@pytest.fixture(scope="module")
def study():
    return study_of(trial(), "group", "visit")


@pytest.fixture(scope="module")
def odd():
    return study_of(trial(ODD_GROUPS, ODD_VISITS), "group", "visit", baselines={"visit": "_x"})


def said(study):
    return " ".join(getattr(each, "text", "") for each in report_of(study, "").blocks)


def test_both_formats_open_with_the_answer_and_say_the_same(study, tmp_path):
    for name in ("report.html", "report.DOCX"):
        save_report(study, tmp_path / name, "xemo study here")
    page, word = (tmp_path / "report.html").read_text("utf-8"), docx.Document(tmp_path / "report.DOCX")
    shown = [
        html.unescape(re.sub("<.*?>", "", text))
        for _, text in re.findall(r"<(h1|h2|p|li|pre|caption|figcaption)\b[^>]*>(.*?)</\1>", page)
    ]
    paragraphs = ["".join(each._p.xpath(".//w:t/text()")) for each in word.paragraphs if each.text]
    assert shown == paragraphs
    assert shown[1:3] == [study.headline, *study.cautions]
    assert shown[3].startswith("Figure 1.")
    assert {*study.notes, "xemo study here"} <= set(shown)
    cells = [cell.text for table in word.tables for row in table.rows for cell in row.cells]
    assert cells == list(map(html.unescape, re.findall(r"<t[hd]\b[^>]*>(.*?)</t[hd]>", page)))
    found = study.effects[1].best
    row = cells.index("treated: after − before")
    assert cells[row + 2] == "{} ({} to {})".format(*map(written, (found.estimate, found.low, found.high)))
    assert "Methods" in [each.text for each in word.paragraphs if each.style.name == "Heading 1"]
    descriptions = [each._inline.docPr.get("descr") for each in word.inline_shapes]
    assert descriptions == re.findall(r'alt="(.+?)"', page)
    assert len(descriptions) == 2


def test_users_text_stays_text(odd, tmp_path):
    for name in ("report.html", "report.docx"):
        save_report(odd, tmp_path / name)
    page = (tmp_path / "report.html").read_text("utf-8")
    assert "&lt;b&gt;$a$ &amp; {{7*7}}" in page
    assert not re.search(r"<b>\$|<r>|<script|href=|src=\"(?!data:)|url\(", page)
    for picture in re.findall(r'base64,(.*?)"', page):
        texts = list(ElementTree.fromstring(base64.b64decode(picture)).itertext())
        assert {f"group: {ODD_GROUPS[0]}", *ODD_VISITS} <= set(texts)
    cells = [cell.text for cell in docx.Document(tmp_path / "report.docx").tables[2].columns[0].cells]
    assert set(cells) == {"group", ODD_GROUPS[0], "=1+1\ufffd日本\ufffd"}


def test_the_figure_shows_every_participant_and_each_mean(study):
    control, treated = figures.participants_figure(study).axes
    lines = [each[:, 1].tolist() for each in treated.collections[0].get_segments()]
    values = [each.value for each in study.observations if each.levels[0] == "treated"]
    assert lines == np.reshape(values, (5, 2)).tolist()
    assert [each.get_text() for each in treated.get_xticklabels()] == ["before", "after"]
    assert control.lines[-1].get_ydata().tolist() == [each.mean for each in study.means[:2]]
    assert control.lines[1].get_ydata().tolist() == [study.means[0].low, study.means[0].high]


def test_a_large_study_with_long_names_stays_readable():
    groups = [f"A group with a name that is much too long, number {at}" for at in range(8)]
    large = study_of(trial(groups, [f"Appointment_at_week_{at}" for at in range(8)], 25, 1), "group", "visit")
    figure = figures.participants_figure(large)
    render(lambda: figure, "svg")
    assert figure.get_figheight() < 9
    assert min(each.get_position().height for each in figure.axes) * figure.get_figheight() > 0.9
    assert len({each.get_title() for each in figure.axes}) == 8
    blocks = report_of(large, "").blocks
    assert len([each for each in blocks if each.kind == "table"][1].rows) == len(large.effects) == 177


def test_the_methods_say_how_much_was_whispered(study):
    data = study.data
    segments = data.predictions.features.segments
    whispers = [replace(each, status=WHISPERED).at((900.0, 903.5)) for each in segments[:2]]
    features = replace(data.predictions.features, segments=Segments([*segments, *whispers]))
    more = StudyData.of(data.corpus, data.selection, replace(data.predictions, features=features))
    assert "whispered" not in " ".join(MethodsText(study).paragraphs)
    text = " ".join(MethodsText(study_of(more, "group")).paragraphs)
    assert "no usable speech. These include 7.0 seconds that XEmo classed as whispered." in text


def test_the_methods_name_and_cite_only_what_was_used(study):
    def written_for(study):
        methods = MethodsText(study)
        text = " ".join(methods.paragraphs)
        cited = {int(each) for group in re.findall(r"\[([\d, ]+)\]", text) for each in group.split(",")}
        assert cited == set(range(1, len(methods.references) + 1))
        return f"{text} {' '.join(methods.references)}"

    text = written_for(study)
    assert "20 recordings of 10 participants, with 4.0 minutes of speech in 120 utterances" in text
    for used in (
        "linear mixed model",
        "Pustejovsky",
        "4 secondary questions",
        "positive or neutral less",
        "S. Holm",
        "H. Cao",
        "acted speech",
    ):
        assert used in text
    assert "was not adapted" in text
    assert not re.search("Angelopoulos|prediction-powered|Plaquet|taught|channel|Boersma", text)

    model = study.data.predictions.model
    model = replace(model, card=model.card.model_copy(update={"target": "study", "taught_by_ear": 7}))
    data = replace(
        checked(study.data),
        selection=Selection(1, "P"),
        predictions=replace(study.data.predictions, model=model),
    )
    text = written_for(study_of(data, "visit", filters={"GROUP": ("treated",)}, measure="share_negative"))
    for used in (
        "“treated” for “group”",
        "channel 2",
        "tier “P”",
        "PPI++",
        "adapted to these",
        "7 clips",
        "simple random",
    ):
        assert used in text
    assert "10 recordings of 5 participants" in text
    assert not re.search("Holm|not adapted|Hedges’", text)
    assert not re.search("mixed|CR2|Hedges", written_for(study_of(trial(size=2), "group")))


def test_the_check_by_ear_stands_beside_chance_and_its_estimates_beside_the_models(study):
    assert "No check by ear was done" in said(study)
    corrected = study_of(checked(study.data), "group", "visit")
    by_ear, effect = corrected.data.by_ear, corrected.effects[1]
    text = said(corrected)
    assert "labelled 60 utterances" in text
    assert f"{by_ear.check.uar.low:.1f} to {by_ear.check.uar.high:.1f}), where chance is 50.0%" in text
    assert f"kappa {by_ear.agreement.kappa.value:.2f}" in text
    blocks = report_of(corrected, "").blocks
    apart = next(
        at for at, each in enumerate(blocks) if getattr(each, "text", "") == "The model’s own figures"
    )
    for part, source, found in (
        (blocks[:apart], "corrected by ear", effect.corrected),
        (blocks[apart:], "by the model alone", effect.uncorrected),
    ):
        captioned = [each for each in part if "alence" in getattr(each, "caption", "")]
        assert len(captioned) >= 3 and all(source in each.caption for each in captioned)
        (row,) = (
            row for each in captioned for row in getattr(each, "rows", []) if row[0] == effect.contrast.title
        )
        assert row[2].split()[0] == written(found.estimate)
    assert written(effect.corrected.estimate) != written(effect.uncorrected.estimate)


@pytest.mark.parametrize(
    ("is_blind", "words"), [(True, "was blind"), (False, "not blind"), (None, "not recorded")]
)
def test_the_report_says_whether_the_listener_was_blind(study, is_blind, words):
    data = heard(study.data, dict.fromkeys(range(0, 120, 2), "negative"), is_blind=is_blind)
    assert words in said(study_of(data, "group"))


def test_a_slopes_report_has_its_scatter_the_participants_by_group_and_who_was_left_out():
    rows = [
        (*row[:4], row[4] | {"age": ""} if row[0] == "treated 1" else row[4]) for row in random_trial()[0]
    ]
    study = study_of(rows, "group", "visit", against="PHQ-9", adjust=("age",))
    blocks = report_of(study, "").blocks
    figure = next(each for each in blocks if each.kind == "figure")
    points, line = figure.drawing().axes[0].lines
    assert len(points.get_xdata()) == 33
    assert np.polyfit(*line.get_data(), 1)[0] == pytest.approx(study.primary.best.estimate)
    people, left_out, *_ = (each for each in blocks if each.kind == "table")
    assert (people.header, people.rows[0]) == (
        ["", "control", "treated", "All"],
        ["Participants", "7", "4", "11"],
    )
    ages = list({row[0]: row[4]["age"] for row in rows if row[1] == "control"}.values())
    assert people.rows[-1][:2] == ["age, mean (SD)", f"{np.mean(ages):.1f} ({np.std(ages, ddof=1):.1f})"]
    assert left_out.rows[0][0] == "With no value for “age”"
    assert left_out.rows[0][1].count("treated 1 week") == 3


def test_the_workbook_holds_enough_to_recompute_a_corrected_slope(tmp_path):
    rows, truths = random_trial(sizes=(20,), visits=("once",))
    study = study_of(heard(data_of(rows), dict(list(enumerate(truths))[::3])), against="PHQ-9")
    save_tables(study, tmp_path / "tables.xlsx")
    book = CalamineWorkbook.from_path(tmp_path / "tables.xlsx")
    people, labels, scores = (
        {
            name: np.array(cells)
            for name, *cells in zip(
                *book.get_sheet_by_name(sheet, load_merged_cells=False).to_python(), strict=True
            )
        }
        for sheet in ("participants", "labels", "scores")
    )
    labels, scores = (
        {name: own[each["measure"] == "valence_score"] for name, own in each.items()}
        for each in (labels, scores)
    )
    terms = np.column_stack([np.ones(20), people["PHQ_9"]])
    regressors = np.column_stack([terms[labels["row"].astype(int) - 1], labels["model_score"]])
    roots = labels["weight"] ** 0.5
    _, slope, weight = np.linalg.lstsq(regressors * roots[:, None], labels["by_ear"] * roots)[0]
    slope += weight * np.linalg.lstsq(terms, scores["row_score"])[0][1]
    assert slope == pytest.approx(study.primary.corrected.estimate, abs=1e-6)


def test_the_workbook_has_numbers_as_numbers_and_text_as_text(odd, tmp_path):
    names = {"group": "By", "visit": "2nd visit (weeks)"}
    columns = {names[key]: replace(each, name=names[key]) for key, each in odd.data.columns.items()}
    study = study_of(replace(odd.data, columns=columns), *columns)
    save_tables(study, tmp_path / "tables.xlsx")
    book = CalamineWorkbook.from_path(tmp_path / "tables.xlsx")
    assert book.sheet_names == ["participants", "means", "effects", "utterances", "contrasts", "left_out"]
    participants, _, effects, utterances = (
        book.get_sheet_by_name(each, load_merged_cells=False).to_python() for each in book.sheet_names[:4]
    )
    assert participants[0][:4] == ["speaker", "xBy", "x2nd_visit_weeks", "seconds"]
    assert {row[1] for row in participants[1:]} == {ODD_GROUPS[0], "=1+1\ufffd日本\ufffd"}
    assert {row[2] for row in participants[1:]} == set(ODD_VISITS)
    assert [row[3:] for row in participants] == [list(row[3:]) for row in participant_table(study)]
    assert [row[2:6] for row in effects] == [list(row[2:6]) for row in effects_table(study)]
    scores = [row[utterances[0].index("valence_score")] for row in utterances[1:]]
    assert sorted(scores) == pytest.approx(sorted(study.data.values["valence_score"]), abs=1e-6)


def test_figures_are_saved_for_print(study, tmp_path):
    save_figures(study, tmp_path / "new")
    save_figure(study, tmp_path / "one.svg")
    assert (tmp_path / "one.svg").read_bytes() == (tmp_path / "new" / "participants.svg").read_bytes()
    assert int.from_bytes((tmp_path / "new" / "course.png").read_bytes()[16:20]) == 6.5 * 300
    assert list(drawings_of(study_of(trial(utterances=1), "group"))) == ["participants"]


@pytest.mark.parametrize(
    ("save", "name"), [(save_report, "a.docx"), (save_tables, "a.xlsx"), (save_figure, "a.png")]
)
def test_no_file_of_the_users_is_replaced_and_no_format_guessed(study, tmp_path, save, name):
    (tmp_path / name).write_text("mine")
    with pytest.raises(XemoError, match="will not replace"):
        save(study, tmp_path / name)
    with pytest.raises(XemoError, match="must end in"):
        save(study, tmp_path / "a.pdf")
    assert [each.read_text() for each in tmp_path.iterdir()] == ["mine"]


def test_a_cancelled_report_leaves_no_file(study, tmp_path):
    progress = Progress(lambda done, _: done > 0 and progress.cancel.set())
    with pytest.raises(Cancelled):
        save_report(study, tmp_path / "report.html", "", progress)
    assert not list(tmp_path.iterdir())


@pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell")
def test_the_command_survives_the_shell_and_names_no_home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(home := tmp_path / "someone"))
    design = StudyDesign(by=("R&D\n$x",), filters={"it's": ("a b", "*")}, baselines={"R&D $x": "-1"})
    options = [("--model", home / "my models" / "a.xemo"), ("--tier", None), ("--measures", True)]
    command = study_command(home / "work" / "-1 study", design, options=options)
    assert "someone" not in command + study_command(Path("/data"), design, options=options)
    assert subprocess.check_output(f"printf '%s\\n' {command}", shell=True, text=True).splitlines() == [
        *("xemo", "study", "./-1 study", "--by", "R&D $x", "--measure", "valence_score"),
        *("--only", "it's=a b", "--only", "it's=*", "--baseline", "R&D $x=-1"),
        *("--model", str(options[0][1]), "--measures"),
    ]


def test_the_command_names_no_folder_of_a_file_that_lies_elsewhere():
    options = [("--sheet", Path("/net/clinic/sheet.csv"))]
    command = study_command(Path("/data/study"), StudyDesign(by=("group",)), options=options)
    assert command.endswith("--sheet sheet.csv")


def test_words_are_quoted_for_the_windows_prompt():
    words = ["D:/a.wav", "R&D", "it's so", 'a "b"', "C:\\my files\\"]
    expected = ["D:/a.wav", '"R&D"', '"it\'s so"', '"a ""b"""', '"C:\\my files\\\\"']
    assert [quoted(each, for_windows=True) for each in words] == expected
