import pytest
from pympi.Elan import Eaf

from xemo.corpus.annotations import annotations_beside, read_tiers
from xemo.corpus.load import gather_recordings, load_corpus
from xemo.corpus.settings import CorpusSettings
from xemo.errors import XemoError

TIERS = {
    "words": [(0, 2, "so sad"), (2, 5, "well")],
    "feeling": [(0, 1.5, "colère"), (1.5, 2, ""), (2, 5, "joy")],
    "Speaker": [(0, 2, "anna"), (2, 5, "bob")],
}


def write_textgrid(path, tiers, encoding="utf-8"):
    lines = ['File type = "ooTextFile"', 'Object class = "TextGrid"', "", 0, 5, "<exists>", len(tiers) + 1]
    for name, intervals in tiers.items():
        lines += ['"IntervalTier"', f'"{name}"', 0, 5, len(intervals)]
        lines += [line for start, end, text in intervals for line in (start, end, f'"{text}"')]
    lines += ['"TextTier"', '"points"', 0, 5, 1, 2.5, '"click"', ""]
    path.write_text("\n".join(map(str, lines)), encoding)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_textgrid(folder, encoding):
    root = folder("talk.wav")
    assert annotations_beside(root / "talk.wav") == []
    write_textgrid(root / "talk.TextGrid", TIERS, encoding)
    tiers = read_tiers(*annotations_beside(root / "talk.wav"))
    assert list(tiers) == list(TIERS)
    assert tiers["feeling"] == [(0, 1.5, "colère"), (2, 5, "joy")]


def test_elan_with_a_tier_that_depends_on_another(folder):
    root = folder("talk.mp4")
    document = Eaf()
    document.add_linguistic_type("label", "Symbolic_Association", timealignable=False)
    document.add_tier("turns")
    document.add_tier("emotion", "label", parent="turns")
    document.add_annotation("turns", 500, 2000, "hello")
    document.add_ref_annotation("emotion", "turns", 600, "sad")
    document.to_file(root / "talk.eaf")
    (clip,) = load_corpus(root).clips
    assert (clip.recording.span, clip.emotion) == ((0.5, 2), "sadness")


def test_the_tier_with_emotions_gives_the_clips_but_not_for_prediction(folder):
    root = folder("talk.wav", "other.wav")
    write_textgrid(root / "talk.TextGrid", TIERS)
    clips = load_corpus(root).clips
    assert [(clip.recording.span, clip.recording.speaker, clip.emotion) for clip in clips] == [
        (None, "", ""),
        ((0, 1.5), "anna", "anger"),
        ((2, 5), "bob", "happiness"),
    ]
    assert [recording.span for recording in gather_recordings([root])] == [None, None]
    assert load_corpus(root, CorpusSettings(tier="words")).clips[1].emotion == "so sad"
    with pytest.raises(XemoError, match="Their tiers are words, feeling"):
        load_corpus(root, CorpusSettings(tier="mood"))


def test_a_models_own_answers_and_damaged_files_give_no_labels(folder):
    root = folder("talk.wav", "other.wav", "other.eaf")
    write_textgrid(root / "talk.TextGrid", {"XEmo valence": [(0, 5, "negative")]})
    corpus = load_corpus(root)
    assert [clip.valence for clip in corpus.clips] == ["", ""]
    assert "save it again in ELAN" in corpus.notes[0]


@pytest.mark.parametrize(
    ("turns", "speakers"),
    [
        ([(0, 2, "participant")], ["P1", "P2"]),
        ([(0, 2, "participant"), (2, 5, "host")], ["P1 host", "P1 participant", "P2 host", "P2 participant"]),
    ],
)
def test_a_role_on_a_tier_does_not_make_several_people_one(folder, turns, speakers):
    root = folder("P1/talk.wav", "P2/talk.wav")
    for path in root.rglob("*.wav"):
        write_textgrid(path.with_suffix(".TextGrid"), {"speaker": turns})
    assert load_corpus(root).speakers == ["P1", "P2"]
    assert load_corpus(root, CorpusSettings(tier="speaker")).speakers == speakers
