"""Bringing the entries of an earlier format up to the present one.

A migration works on the entries alone and never looks at a corpus folder, so it gives the same result
whether or not the recordings' drive is there. The file changes only when the project is next saved.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from xemo.corpus.clips import Corpus
from xemo.errors import XemoError
from xemo.language import some_of, tr
from xemo.model.file import from_bytes
from xemo.model.starter import FIRST_STARTER, SECOND_STARTER
from xemo.project.contents import SavedCorpus
from xemo.project.database import Database
from xemo.project.entries import Entries, named, plain
from xemo.project.label_log import read_labels
from xemo.project.model_list import ModelSummary


def migrated(entries: Entries, database: Database, notes: list[str]) -> Entries:
    """Return the entries in the present format, and add to `notes` what the user should know of that."""
    if database.format < 3 and not entries.get("model") and _has_work(entries, database):
        entries = _with_its_starter(entries, database.format, notes)
    if database.format < 2 and _has_work(entries, database):
        entries = _from_format_1(entries)
    if database.format == 2 and _has_work(entries, database):
        entries = entries | {"voices:all:earlier_search": True}
    if database.format < 3:
        entries = _from_format_2(entries, database)
    return entries


def migration_notes(saved: Sequence[SavedCorpus], read: Sequence[Corpus]) -> Iterator[str]:
    """Tell the user that these corpora of an earlier format have become proposals."""
    if saved:
        yield tr(
            "This project is from an earlier XEmo, which stored how to read {} but not who is who. "
            "Those settings have become a proposed table: check it on the Corpora page, and confirm it."
        ).format(some_of([f"“{each.root.name}”" for each in saved]))
    corpora = {each.root: each for each in read}
    for each in saved:
        if not (corpus := corpora.get(each.root)):
            continue
        if note := note_on_copies(each, corpus):
            yield note
        if (count := len(corpus.clips)) != each.clip_count:
            yield tr("“{}” had {:,} clips, and now has {:,}.").format(each.root.name, each.clip_count, count)


def note_on_copies(saved: SavedCorpus, read: Corpus) -> str:
    """Say how to count copies once, if they were kept when the corpus was read. Otherwise return nothing."""
    if read.settings.formats == saved.settings.formats:
        return ""
    return tr(
        "“{}” has copies or separate tracks of a recording. They still count one by one, so that your "
        "corrections, labels and numbers stay. To count each recording once, open the table on the "
        "Corpora page, and choose Columns, then Copies of a recording."
    ).format(read.name)


def _has_work(entries: Entries, database: Database) -> bool:
    """Tell whether an earlier project holds anything whose numbers could change."""
    pages = named(entries, "page").keys() - {"window"}
    return bool(entries.get("model") or named(entries, "corpus") or pages or read_labels(database))


def _with_its_starter(entries: Entries, format_: int, notes: list[str]) -> Entries:
    """Name that release's starter as the model. The next save stores the model itself."""
    notes.append(
        tr(
            "This project keeps the starter model of the XEmo that made it. "
            "For the newer, more accurate one, choose File, then Use the starter model."
        )
    )
    return entries | {"model": FIRST_STARTER if format_ == 1 else SECOND_STARTER}


def _from_format_1(entries: Entries) -> Entries:
    """Write down what release 0.1.0 took for granted, such as one voice to a recording."""
    folders = [each["folder"] for each in named(entries, "corpus").values()]
    pages = named(entries, "page")
    entries = entries | {"voices:all:count": 1}
    groups = pages.get("groups")
    for name, corpus in named(entries, "corpus").items():
        # That release took no speakers from the files' names or from a sheet, and counted every format.
        settings = {"speaker_names": "", "sheet": "", "formats": "all"}
        # Its groups could be a sheet's. `as_released` sees to it that the sheet changes no speaker.
        if groups and groups["corpus"] == corpus["folder"]:
            del settings["sheet"]
        entries[f"corpus:{name}"] = corpus | {"settings": settings | corpus["settings"]}
    # The Recordings page had one channel and tier for all that it listed, and a corpus had none of its own.
    if shown := pages.get("recordings"):
        entries["page:selections"] = [
            {"folder": folder, "channel": shown["channel"], "tier": shown["tier"]}
            for folder in folders
            if any(_are_nested(Path(folder), Path(path)) for path in shown["paths"])
        ]
    return entries


def _from_format_2(entries: Entries, database: Database) -> Entries:
    """Convert the entries of format 2 to those of format 3."""
    kept = {name: value for name, value in entries.items() if not name.startswith("page:")}
    pages = _page_state(named(entries, "page"), database.format)
    state = {f"state:{name}": value for name, value in pages.items() if value}
    folders = [Path(each["folder"]) for each in named(entries, "corpus").values()]
    results = {
        f"result:{digest}": result | {"root": _folder_titled(result["corpus"], folders)}
        for digest, result in named(entries, "result").items()
    }
    corpora = {
        f"corpus:{name}": corpus | {"earlier_format": database.format}
        for name, corpus in named(entries, "corpus").items()
    }
    return kept | corpora | state | results | _model_summaries(database)


def _page_state(pages: Entries, format_: int) -> Entries:
    """Turn the values that each page kept under a name of its own into the fields of `PageState`."""
    declined, study = pages.get("declined") or [], pages.get("study")
    voices = [each.rpartition("/") for each in declined if each != "transcripts"]
    # The "Valence by group" tab of release 0.1.0 became the Findings page.
    groups = pages.get("groups")
    if groups and (not study or (study["corpus"] == groups["corpus"] and not study.get("is_chosen"))):
        baselines = {groups["column"]: groups["reference"]} if groups["reference"] else {}
        design = {"by": [groups["column"]], "baselines": baselines}
        study = {"corpus": groups["corpus"], "design": design, "is_chosen": True}
    options = {
        each["folder"]: {"channel": each["channel"], "tier": each["tier"]}
        for each in pages.get("selections") or ()
    }
    # Format 2 ignored this setting, so a project that was last saved in it keeps the numbers it had.
    if groups and groups["adapt"] is False and format_ == 1:
        options.setdefault(groups["corpus"], {})["usual_voice"] = False
    return {
        "open_page": (pages.get("window") or {}).get("page"),
        "corpus_options": options,
        "recordings": pages.get("recordings"),
        "newly_analysed": pages.get("analysed"),
        "study": study,
        "comparison": pages.get("comparison"),
        "expected_score": pages.get("left out"),
        "transcripts_declined": "transcripts" in declined,
        "not_interviewers": [[key, int(number)] for key, _, number in voices],
    }


def _folder_titled(title: str, folders: list[Path]) -> str | None:
    """Return the folder that a result's title stood for. A title that fits two folders is tied to neither."""
    fitting = [folder for folder in folders if title in (folder.name, f"{folder.parent.name}/{folder.name}")]
    return str(fitting[0]) if len(fitting) == 1 else None


def _model_summaries(database: Database) -> Entries:
    """Return an entry that summarises each stored model that can be read."""
    with database.transaction(tr("open")) as connection:
        models = connection.execute("SELECT hash, content FROM models").fetchall()
    summaries = {}
    for digest, content in models:
        # A damaged model is not offered in the menu, and must not lock the rest of the project away.
        with suppress(XemoError):
            summaries[f"summary:{digest}"] = plain(ModelSummary.of(from_bytes(content).card))
    return summaries


def _are_nested(one: Path, other: Path) -> bool:
    return one.is_relative_to(other) or other.is_relative_to(one)
