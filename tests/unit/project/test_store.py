import shutil
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import soundfile

from made_up import folder_of, labelled
from xemo.corpus.load import load_corpus
from xemo.corpus.settings import CorpusSettings
from xemo.evaluate.metrics import score_labels
from xemo.labelling.labels import Purpose
from xemo.model.file import to_bytes
from xemo.project.cache import cache_size, clear_cache
from xemo.project.contents import Contents
from xemo.project.database import Database
from xemo.project.label_log import read_labels
from xemo.project.model_list import MOST_MODELS
from xemo.project.paths import Move
from xemo.project.result import TrainingResult
from xemo.project.state import PageState, RecordingList
from xemo.project.store import Store
from xemo.recipe import Recipe
from xemo.system import cache
from xemo.system.paths import cache_dir
from xemo.train import fit

GOLDEN = Path(__file__).parents[2] / "golden" / "project-1.xemoproject"
RECIPE = Recipe(method="direct-c", seed=7)


@pytest.fixture(scope="module")
def model():
    return fit(labelled(), None, RECIPE, source_names=["acted"])


@pytest.fixture
def contents(tmp_path, speech, model):
    acted = folder_of(tmp_path / "study" / "acted", ["ann/anger/1.flac", "ann/surprise/2.flac"], speech)
    mine = folder_of(tmp_path / "study" / "mine", ["1.flac"], speech[5:])
    corpora = load_corpus(acted, CorpusSettings(valences={"surprise": "negative"})), load_corpus(mine)
    result = TrainingResult(
        "mine", score_labels(["a", "b"], "aabb", "abbb", list("xyxy"), ["A note."]), ("Another.",)
    )
    state = PageState(recordings=RecordingList((mine / "1.flac",)))
    return Contents(corpora, (), frozenset([acted]), mine, RECIPE, model, replace(result, root=mine), state)


@pytest.fixture
def path(tmp_path, contents):
    path = tmp_path / "study" / "work.xemoproject"
    with closing(Database.create(path)) as database:
        Store(database).save(contents)
    return path


def read(path):
    with closing(Database.open(path)) as database:
        return Store(database).read()


def test_everything_comes_back(path, contents):
    back = read(path)
    assert replace(back, model=None, result=None) == replace(contents, model=None, result=None)
    assert back.corpora[0].clips[1].valence == "negative"
    assert to_bytes(back.model) == to_bytes(contents.model)
    assert back.result.to_json() == contents.result.to_json()


def test_corpora_that_move_with_the_project_are_found(path, tmp_path):
    there = path.parent.rename(tmp_path / "elsewhere")
    with closing(Database.open(there / path.name)) as database:
        store = Store(database)
        store.save(store.read())
    back = read(there / path.name)
    assert [corpus.root for corpus in back.corpora] == [there / "acted", there / "mine"]
    assert (back.missing, back.sources, back.target) == ((), {there / "acted"}, there / "mine")
    assert back.state.recordings.paths == (there / "mine" / "1.flac",)
    assert back.result.root == there / "mine"


def test_a_copied_project_takes_the_folders_and_the_sheet_that_were_copied_with_it(tmp_path, speech):
    talks, more = (
        folder_of(tmp_path / "study" / name, ["P01_pre.flac"], speech) for name in ("talks", "more")
    )
    (sheet := tmp_path / "study/people.csv").write_text("ID,group\n1,a\n")
    with closing(Database.create(tmp_path / "study/mine.xemoproject")) as database:
        joined = load_corpus(talks, CorpusSettings().with_sheet(sheet, talks))
        Store(database).save(Contents((joined, load_corpus(more))))
    copy = shutil.copytree(tmp_path / "study", tmp_path / "copy", ignore=shutil.ignore_patterns("more"))
    (copy / "people.csv").write_text("ID,group\n1,b\n")
    # Other recordings under the same names are no copy.
    folder_of(copy / "more", ["P01_pre.flac"], speech[1:])
    back = read(copy / "mine.xemoproject")
    assert [each.root for each in back.corpora] == [copy / "talks", more]
    assert back.corpora[0].clips[0].columns["group"] == "b"
    assert read(tmp_path / "study/mine.xemoproject").corpora[0] == joined


@pytest.mark.parametrize(("copied", "is_taken"), [(0, False), (1, False), (4, True)])
def test_only_a_true_copy_takes_a_folders_place_and_that_is_said(tmp_path, copied, is_taken):
    """Two studies with the same names and a fixed length, which may share a recording such as a tone."""
    for study in ("first", "second"):
        (tmp_path / study / "talks").mkdir(parents=True)
        for number in range(4):
            random = np.random.default_rng(number + 4 * (study == "second" and number >= copied))
            soundfile.write(tmp_path / study / f"talks/P{number}.wav", random.uniform(-1, 1, 8000), 16000)
    with closing(Database.create(tmp_path / "first/mine.xemoproject")) as database:
        Store(database).save(Contents((load_corpus(tmp_path / "first/talks"),)))
    shutil.copy(tmp_path / "first/mine.xemoproject", tmp_path / "second")
    with closing(Database.open(tmp_path / "second/mine.xemoproject")) as database:
        (corpus,) = (store := Store(database)).read().corpora
    assert corpus.root.parent.name == ("second" if is_taken else "first")
    assert [str(corpus.root) in note for note in store.notes] == [True] * is_taken


@pytest.mark.parametrize(
    ("sources", "target", "taught"), [(("starter",), "mine, 2: b", 0), (("anger + joy", "a → b"), None, 12)]
)
def test_the_list_of_models_says_what_their_cards_say(path, model, sources, target, taught):
    said = {"method": "auto", "sources": sources, "target": target, "taught_by_ear": taught}
    with closing(Database.open(path)) as database:
        (store := Store(database)).save(
            Contents(model=replace(model, card=model.card.model_copy(update=said)))
        )
        assert vars(store.models()[0].summary) == said


def test_a_corpus_that_is_away_for_a_while_keeps_its_settings_and_role(path, contents, tmp_path):
    acted = contents.corpora[0]
    away = acted.root.rename(tmp_path / "away")
    with closing(Database.open(path)) as database:
        store = Store(database)
        without = store.read()
        store.save(replace(without, recipe=Recipe()))
    assert [(each.root, each.role) for each in without.missing] == [(acted.root, "source")]
    away.rename(acted.root)
    assert (read(path).corpora, read(path).sources) == (contents.corpora, contents.sources)


def test_two_copies_keep_each_others_changes(path, tmp_path, speech):
    added = load_corpus(folder_of(tmp_path / "more", ["1.flac"], speech))
    with closing(Database.open(path)) as first, closing(Database.open(path)) as second:
        one, other = Store(first), Store(second)
        mine, theirs = one.read(), other.read()
        one.save(replace(mine, corpora=(*mine.corpora, added)))
        other.save(replace(theirs, recipe=RECIPE.changed(seed=8)))
    assert (read(path).corpora[-1], read(path).recipe.seed) == (added, 8)


def test_the_last_models_are_kept_with_their_results(path, model):
    with closing(Database.open(path)) as database:
        store = Store(database)
        contents = store.read()
        for number in range(MOST_MODELS + 1):
            named = replace(model, card=model.card.model_copy(update={"target": str(number)}))
            store.save(replace(contents, model=named, result=TrainingResult(str(number), None)))
        kept = [store.read_model(each.hash) for each in store.models()]
    newest_first = [(str(number),) * 2 for number in range(MOST_MODELS, 0, -1)]
    assert [(each.card.target, result.corpus) for each, result in kept] == newest_first


def test_an_earlier_models_result_follows_a_corpus_that_is_found_elsewhere(path, contents, tmp_path):
    with closing(Database.open(path)) as database:
        store = Store(database)
        move = Move(contents.target, tmp_path / "found")
        store.save(replace(store.read(), model=None, result=None, moves=(move,)))
        (store := Store(database)).read()
        assert store.read_model(store.models()[0].hash)[1].root == move.new


def test_a_model_that_cannot_be_used_does_not_lock_the_project(path):
    with closing(Database.open(path)) as database:
        with database.transaction("spoil") as connection:
            connection.execute("UPDATE models SET content = x'00'")
        store = Store(database)
        back = store.read()
    assert (back.model, len(back.corpora)) == (None, 2)
    assert "without its model" in store.notes[0]


def test_the_golden_project_of_format_1_opens(tmp_path, speech):
    path = shutil.copyfile(GOLDEN, tmp_path / GOLDEN.name)
    acted = folder_of(tmp_path / "acted", ["ann/anger/1.flac", "ann/surprise/2.flac"], speech)
    back = read(path)
    assert ([clip.valence for clip in back.corpora[0].clips], back.sources) == (["negative"] * 2, {acted})
    assert [(each.root.name, each.role, each.clip_count) for each in back.missing] == [("mine", "target", 1)]
    assert back.recipe == RECIPE
    assert back.model.card.title == "direct-c: acted, 2 taught"
    answer = back.model.pipeline.probabilities(np.ones((1, 24)))["valence"]
    assert answer[0] == pytest.approx([0.418432, 0.581568], abs=1e-5)
    assert (back.result.score.uar.value, back.result.score.confusion.tolist()) == (75, [[1, 1], [0, 2]])
    assert back.state == PageState(open_page="results")
    with closing(Database.open(path)) as database:
        labels = [(each.purpose, each.sound, each.word) for each in read_labels(database).values()]
    assert labels == [
        (Purpose.CHECK, "01", "negative"),
        (Purpose.SECOND, "01", ""),
        (Purpose.TEACH, "02", "fear"),
    ]
    assert path.read_bytes() == GOLDEN.read_bytes()


def test_the_cache_is_measured_and_cleared_and_nothing_else(tmp_path, monkeypatch):
    monkeypatch.setenv("XEMO_HOME", str(tmp_path))
    assert cache_size() == 0
    cache.write_entry(entry := cache.entry_for("features", "is09"), np.zeros(1000))
    (cache_dir() / "mine.txt").write_text("not XEmo's")
    assert cache_size() == entry.stat().st_size > 8000
    clear_cache()
    assert (cache_size(), entry.exists(), (cache_dir() / "mine.txt").exists()) == (0, False, True)


def test_a_sheet_beside_the_folder_moves_with_the_project_and_is_asked_for_when_lost(tmp_path, speech):
    root = folder_of(tmp_path / "study/talks", ["P01_pre.flac"], speech[:1])
    (sheet := tmp_path / "study/people.csv").write_text("ID,group\n1,a\n")
    with closing(Database.create(tmp_path / "study/mine.xemoproject")) as database:
        Store(database).save(Contents((load_corpus(root, CorpusSettings().with_sheet(sheet, root)),)))
    moved = (tmp_path / "study").rename(tmp_path / "moved")
    with closing(Database.open(moved / "mine.xemoproject")) as database:
        assert Store(database).read().corpora[0].clips[0].columns["group"] == "a"
        (moved / "people.csv").unlink()
        assert Store(database).read().missing[0].lost_table == "sheet"
