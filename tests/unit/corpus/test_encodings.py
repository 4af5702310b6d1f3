# ruff: noqa: RUF001
import pytest

from xemo.corpus.load import load_corpus
from xemo.corpus.settings import CorpusSettings
from xemo.corpus.sources.label_tables.encoding_question import encoding_question
from xemo.errors import XemoError
from xemo.tables.encodings import Decoder


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("text", ["José", "Søren’s “Œuvre” €", "ÉÑ;×§ß ÉÉ", "a,§§§;Ñ×É\n" * 50], ids=len)
def test_text_is_decoded_by_validity_and_not_by_its_looks(tmp_path, text, encoding):
    decoder = Decoder(None)
    assert decoder.decode(tmp_path, text.encode(encoding)) == text
    assert (encoding_question(decoder, [tmp_path]) is None) == encoding.startswith("utf")


@pytest.mark.parametrize("table", [None, "t.csv"])
@pytest.mark.parametrize(
    ("encoding", "speaker"),
    [
        ("cp1250", "Łódź 1"),
        ("cp1250", "Šťastný"),
        ("cp1251", "Анна"),
        ("cp1254", "Çağrı"),
        ("gbk", "张伟"),
        ("cp932", "田中"),
    ],
)
def test_the_encoding_taken_is_named_and_the_right_one_is_shown(folder, answering, table, encoding, speaker):
    root = folder("a.wav")
    (root / "t.csv").write_bytes(f"file;speaker;emotion\na.wav;{speaker};anger\n".encode(encoding))
    corpus = load_corpus(root, CorpusSettings(table=table))
    assert "t.csv is not Unicode. It was read in the encoding" in corpus.questions[0]
    told = answering(corpus, speaker)
    assert (told.speakers, told.clips[0].emotion, told.questions) == ([speaker], "anger", ())


def test_a_table_whose_file_names_are_garbled_asks_for_its_encoding_first(folder, answering):
    root = folder("запись.wav")
    (root / "t.csv").write_bytes("файл;эмоция\nзапись.wav;гнев\n".encode("cp1251"))
    assert answering(load_corpus(root), "запись").clips[0].emotion == "anger"
    with pytest.raises(XemoError, match="encoding cp1252"):
        load_corpus(root, CorpusSettings(table="t.csv"))


@pytest.mark.parametrize("encoding", ["cp1251", "gbk", "mac_roman"])
def test_unicode_stays_unicode_beside_a_chosen_encoding(tmp_path, encoding):
    assert Decoder(encoding).decode(tmp_path, "José Müller 张伟".encode()) == "José Müller 张伟"


@pytest.mark.parametrize("name", ["klingon", "rot13", "base64"])
def test_an_unknown_encoding_is_refused(name):
    with pytest.raises(XemoError, match="no such encoding"):
        CorpusSettings().answered("encoding", name)


def test_utf_16_without_its_mark_is_refused_where_it_would_be_garbled(tmp_path):
    with pytest.raises(XemoError, match="Save it as"):
        Decoder(None).decode(tmp_path, "file,speaker\na,Łukasz\n".encode("utf-16-le"))
