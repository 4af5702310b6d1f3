import json

import numpy as np
import pytest
import soundfile

from label_tables import CLIP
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


@pytest.fixture
def with_tables(tmp_path):
    """Loads a folder of these tables, and of recordings that last three seconds."""

    def load(tables, files=(CLIP,), **settings):
        for name in (*files, *tables):
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        for name in files:
            soundfile.write(tmp_path / name, np.full(24000, 0.1), 8000)
        for name, content in tables.items():
            (tmp_path / name).write_text(
                content if isinstance(content, str) else json.dumps(content), "utf-8"
            )
        return load_corpus(tmp_path, CorpusSettings(**settings))

    return load
