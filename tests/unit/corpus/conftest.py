import pytest

from xemo.corpus.load import load_corpus
from xemo.corpus.settings import CorpusSettings


@pytest.fixture
def folder(tmp_path):
    """Makes a corpus folder of files with these names. Loading reads no audio, so they hold none."""

    def make(*names, root="corpus"):
        for name in names:
            path = tmp_path / root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(name.encode())
        return tmp_path / root

    return make


@pytest.fixture
def seen():
    """A corpus as {file: (speaker, emotion, valence)}."""
    return lambda corpus: {
        clip.recording.path.relative_to(corpus.root).as_posix(): (
            clip.recording.speaker,
            clip.emotion,
            clip.valence,
        )
        for clip in corpus.clips
    }


@pytest.fixture
def answering():
    """The corpus after its first question has got the answer whose title holds these words."""

    def answer(corpus, words):
        chosen = next(each for each in corpus.report.questions[0].answers if words in each.title)
        return load_corpus(corpus.root, corpus.settings.answered(chosen.setting, chosen.value))

    return answer


@pytest.fixture(params=["found", "chosen"])
def with_sheet(request, folder):
    """Loads recordings of these names with a sheet of this text, which is found or chosen."""

    def read(names, sheet=None, **settings):
        root = folder(*(f"{name}.wav" for name in names))
        if sheet:
            (root / "people.csv").write_text(sheet, "utf-8")
            settings["sheet"] = "people.csv" if request.param == "chosen" else None
        return load_corpus(root, CorpusSettings(**settings))

    return read
