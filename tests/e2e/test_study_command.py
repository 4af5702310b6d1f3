"""`xemo study` on real speech, and the command that its report names."""

import csv
import html
import io
import re
import shlex
import shutil
from contextlib import closing
from dataclasses import replace

import pytest

from interview_fixtures import INTERVIEWER
from interviews import Interview
from made_up import folder_of, xemo
from xemo.cli import app
from xemo.corpus.load import load_corpus
from xemo.errors import XemoError
from xemo.export.spreadsheet import save_csv, to_csv
from xemo.labelling.labels import Purpose, label_table
from xemo.labelling.round import LabellingRound
from xemo.model.file import load_model
from xemo.model.predict import predict
from xemo.project.contents import Contents
from xemo.project.database import Database
from xemo.project.label_log import add_label
from xemo.project.state import CorpusOptions, PageState
from xemo.project.store import Store
from xemo.segments.selection import Selection
from xemo.study import run
from xemo.study.tables import effects_table
from xemo.text.numbers import parse_number

SPEAKERS = ("03", "08", "09", "11", "13", "14")


def study(*arguments):
    """In this process, which spares starting another."""
    app(["study", *map(str, arguments)], standalone_mode=False)


def rows_of(path):
    return list(csv.DictReader(io.StringIO(path.read_text("utf-8"))))


def cells_of(table):
    cells = [cell for row in csv.reader(io.StringIO(table)) for cell in row]
    return [cell if (number := parse_number(cell)) is None else number for cell in cells]


def command_in(report):
    return shlex.split(html.unescape(re.search('id="command">(.*)</pre>', report.read_text("utf-8"))[1]))


@pytest.fixture(scope="module")
def visits(speech, tmp_path_factory):
    """Six people are angry before, and calm after."""
    lines, clips = ["file,speaker,age>=30,visit"], []
    for number, who in enumerate(SPEAKERS):
        for visit, code in (("before", "W"), ("after", "N")):
            for clip in [each for each in speech if each.name[:2] == who and each.name[5] == code][:3]:
                lines.append(f"take{len(clips)}.wav,P{number},{'yes' if number else 'no'},{visit}")
                clips.append(clip)
    names = [line.split(",")[0] for line in lines[1:]]
    folder = folder_of(tmp_path_factory.mktemp("study") / "my visits", names, clips)
    (folder / "about.csv").write_text("\n".join(lines))
    return folder


def by_ear(predictions):
    """The emotions that were acted."""
    labelling = LabellingRound(predictions)
    acted = {"before": ("anger", "negative"), "after": ("neutral", "neutral")}
    return [
        each.labelled(Purpose.CHECK, *acted[labelling.segment_of(each).columns["visit"]])
        for each in labelling.candidates[:24]
    ]


def test_no_adapt_skips_the_correction_for_rooms_and_the_report_says_which_ran(visits, encoders, tmp_path):
    tables = []
    for options in ((), ("--no-adapt",)):
        report, people = (tmp_path / f"{len(options)}.{suffix}" for suffix in ("html", "csv"))
        study(visits, "--by", "visit", "--report", report, "--csv", people, *options)
        assert ("corrected for echo and noise" in report.read_text("utf-8")) == (not options)
        assert ("--no-adapt" in command_in(report)) == bool(options)
        tables.append(rows_of(people))
    assert tables[0] != tables[1]


def test_the_reports_command_gives_the_same_numbers(interviews, speech, tmp_path):
    folder = shutil.copytree(next(iter(interviews)).parent, tmp_path / "interviews")
    table = "".join(f"P{at},{'treated' if at > 3 else 'control'}\n" for at in range(1, 7))
    (sheet := tmp_path / "participants.csv").write_text(f"participant,group\n{table}")
    questions = [each for each in speech if each.name[:2] == INTERVIEWER and each.name[5] in "NL"][:5]
    sample = Interview.of([questions]).save(tmp_path / "the interviewer.wav")
    report, people, effects = (folder / name for name in ("report.html", "people.csv", "effects.csv"))
    outputs = "--report", report, "--csv", people, "--effects-csv", effects
    study(folder, "--sheet", sheet, "--by", "group", "--without", sample, *outputs)

    assert people.read_text().startswith("speaker,group,seconds,share_negative,share_positive,valence_score,")
    assert effects.read_text().startswith("measure,contrast,estimate,low,high,p,")
    for row, interview in zip(rows_of(people), interviews.values(), strict=True):
        assert float(row["seconds"]) == pytest.approx(interview.seconds_within([(0, 60)])[1], rel=0.3)
    page = report.read_text("utf-8")
    for done in ("6 recordings of 6 participants", "matched to a sample", "adapted to these", "A. Plaquet"):
        assert done in page
    assert str(tmp_path) not in page

    again = xemo(*command_in(report)[1:], "--effects-csv", "-", cwd=tmp_path)
    # Another process may add up float32 features in another order, which shows in the seventh digit.
    assert cells_of(again.stdout) == pytest.approx(cells_of(effects.read_text()), abs=1e-5)
    assert "Not checked by ear" in again.stderr


def test_filters_baselines_and_a_voice_measure_are_repeated_too(
    visits, small_model, tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(visits.parent)
    question = "--by visit --only AGE>=30=yes --baseline visit=after --measure pitch_median_st"
    outputs = [
        f"--{name}={tmp_path / file}"
        for name, file in (("report", "r.html"), ("xlsx", "t.xlsx"), ("figures", "f"))
    ]
    study(
        visits, "--model", small_model, *question.split(), *outputs, f"--answer=table={visits / 'about.csv'}"
    )
    printed = capsys.readouterr().out
    assert re.search("“yes”, median pitch was higher for “before” than for “after”.* 5 participants", printed)
    assert {"t.xlsx", "participants.png"} <= {each.name for each in tmp_path.rglob("*")}
    assert "table=about.csv" in command_in(tmp_path / "r.html")
    assert "acted speech" not in (tmp_path / "r.html").read_text("utf-8")
    # A file from elsewhere goes by its name alone, since its folders may name a person.
    shutil.copy(small_model, visits.parent)
    study(*command_in(tmp_path / "r.html")[2:])
    assert capsys.readouterr().out == printed


def test_a_project_gives_its_own_model_channel_and_labels_and_stays_as_it_is(visits, small_model, tmp_path):
    corpus, model, path = load_corpus(visits), load_model(small_model), tmp_path / "mine.xemoproject"
    labels = by_ear(predict(model, corpus, selection=Selection(0)))
    state = PageState(corpus_options={visits: CorpusOptions(channel=0)})
    with closing(Database.create(path)) as database:
        Store(database).save(Contents((corpus,), target=visits, model=model, state=state))
        for label in labels:
            add_label(database, label)
    saved = path.read_bytes()
    study(path, "--by", "visit", "--effects-csv", tmp_path / "effects.csv", "--report", tmp_path / "r.html")
    expected = run.run_study(corpus, "visit", model, labels=labels, selection=Selection(0))
    assert expected.is_corrected
    assert (tmp_path / "effects.csv").read_bytes() == to_csv(effects_table(expected))
    assert "Only channel 1" in (tmp_path / "r.html").read_text("utf-8")
    assert command_in(tmp_path / "r.html")[2] == "mine.xemoproject"
    for wrong, problem in (
        (["--speakers", "2"], "its own settings"),
        (["--corpus", "other"], "these: my visits"),
    ):
        with pytest.raises(XemoError, match=problem):
            study(path, "--by", "visit", *wrong)
    assert path.read_bytes() == saved


def test_exported_labels_correct_the_estimates(visits, small_model, tmp_path, capsys):
    labels = by_ear(predict(load_model(small_model), load_corpus(visits)))
    stray = replace(labels[0], file=str(tmp_path / "gone.wav"))
    save_csv(label_table([*labels, stray]), table := tmp_path / "labels.csv", "labels")
    outputs = "--effects-csv", tmp_path / "effects.csv", "--report", tmp_path / "r.html"
    study(visits, "--by", "visit", "--model", small_model, "--checked", table, *outputs)
    found = rows_of(tmp_path / "effects.csv")[0]
    assert (found["measure"], found["labels_by_ear"]) == ("valence_score", "24")
    assert float(found["estimate"]) == pytest.approx(1, abs=0.15), "from negative to neutral"
    assert "were not used: 1." in capsys.readouterr().out
    page = (tmp_path / "r.html").read_text("utf-8")
    assert "Angelopoulos" in page
    assert "gone.wav" not in page
    assert "--checked" in command_in(tmp_path / "r.html")


@pytest.mark.parametrize(
    ("options", "problem"),
    [
        ("--by mood", "no column “mood”"),
        ("--by visit", "two different ones"),
        ("--by speaker --by age>=30", "two different ones"),
        ("--measure joy", "no measure “joy”. This model gives share_negative"),
        ("--only visit", "takes COLUMN=VALUE"),
        ("--only VISIT=never", "no value “never”"),
        ("--baseline visit=after --baseline VISIT=before", "only one baseline"),
        ("--baseline age>=30=no", "not compared"),
        ("--report out.pdf", "must end in .html or .docx"),
        ("--xlsx out.csv", "must end in .xlsx"),
        ("--csv mine.csv", "will not replace"),
        ("--figures mine.csv", "it is a file"),
        ("--csv a.csv --effects-csv a.csv", "Two outputs"),
        ("--csv - --effects-csv -", "Only one table"),
        ("--checked mine.csv", "no table of labels by ear"),
        ("--checked absent.csv", "absent.csv"),
        ("--sheet absent.csv", "absent.csv"),
        ("--corpus other", "is for a project"),
    ],
)
def test_mistakes_are_refused_before_any_listening(visits, tmp_path, monkeypatch, options, problem):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(run, "train", lambda *_, **__: pytest.fail("The long work has begun."))
    (tmp_path / "mine.csv").write_text("mine")
    with pytest.raises(XemoError, match=problem):
        study(visits, "--by", "visit", *options.split())
    assert [each.read_text() for each in tmp_path.iterdir()] == ["mine"]
