from dataclasses import replace

import pytest

from publisher import publisher
from xemo.corpus import public
from xemo.corpus.load import load_corpus
from xemo.corpus.public import fetch, public_corpora
from xemo.errors import Cancelled, XemoError
from xemo.progress import Progress

FILES = {"emodb/wav/03a01Fa.wav": b"a" * 50_000, "emodb/wav/03a01Wa.wav": b"b"}


@pytest.fixture(autouse=True)
def own_home(tmp_path, monkeypatch):
    monkeypatch.setenv("XEMO_HOME", str(tmp_path))


def test_the_list_states_licence_and_size():
    assert [each.name for each in public_corpora()] == ["EmoDB", "RAVDESS", "nEMO"]
    assert all(
        each.licence and each.megabytes and each.url.startswith("https://") for each in public_corpora()
    )


def test_a_download_becomes_a_corpus_and_is_not_repeated():
    steps = []
    with publisher(FILES) as corpus:
        folder = fetch(corpus, Progress(lambda done, _: steps.append(done)))
        assert fetch(replace(corpus, url=f"{corpus.url}.gone")) == folder
    assert load_corpus(folder).layout == "EmoDB"
    assert list(folder.parent.iterdir()) == [folder]
    assert steps == sorted(steps) and len(set(steps)) > 4


@pytest.mark.parametrize(
    ("files", "change", "limit", "message"),
    [
        (FILES, lambda corpus: replace(corpus, checksum="md5:0"), None, "checksum"),
        (FILES, lambda corpus: replace(corpus, url=f"{corpus.url}.gone"), None, "Could not download"),
        (FILES, lambda corpus: replace(corpus, clips=3), None, "holds 2 recordings, not 3"),
        ({"../../out.wav": b"x"}, replace, None, "outside its own folder"),
        (FILES, replace, "MOST_UNPACKED_BYTES", "over the limit"),
        (FILES, replace, "MOST_MEMBERS", "over the limit"),
    ],
)
def test_a_bad_download_is_refused_and_leaves_nothing(tmp_path, monkeypatch, files, change, limit, message):
    if limit:
        monkeypatch.setattr(public, limit, 1)
    with publisher(files) as corpus, pytest.raises(XemoError, match=message):
        fetch(change(corpus))
    assert not any(path.is_file() for path in tmp_path.rglob("*"))


def test_cancelling_leaves_nothing():
    progress = Progress(lambda done, _: done and progress.cancel.set())
    with publisher(FILES) as corpus, pytest.raises(Cancelled):
        fetch(corpus, progress)
    assert list(corpus.folder.parent.iterdir()) == []
