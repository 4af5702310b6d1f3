import pytest

from xemo.corpus import listing
from xemo.corpus.load import load_corpus
from xemo.corpus.patterns import PathPattern, cut_into_parts, pattern_for
from xemo.corpus.settings import CorpusSettings
from xemo.errors import XemoError


@pytest.mark.parametrize(
    "expected",
    [
        {"Angry/1.wav": ("", "anger"), "05_Fearful/1.wav": ("", "fear"), "02Sad/1.wav": ("", "sadness")},
        {"anna/Wut/1.wav": ("anna", "anger"), "bob/tristesse/1.wav": ("bob", "sadness")},
        {"joy/anna/day 1/1.wav": ("anna", "happiness"), "złość/Łucja/1.m4a": ("Łucja", "anger")},
        {"Joy/sad/1.wav": ("Joy", "sadness"), "Joy/angry/1.wav": ("Joy", "anger")},
        {"anna/1.wav": ("anna", ""), "bob/monday/1.wav": ("bob", ""), "loose.wav": ("", "")},
        {
            "Joy/sad/1.wav": ("Joy", "sadness"),
            "Joy/joy/1.wav": ("Joy", "happiness"),
            "Joy/2.wav": ("Joy", ""),
        },
        {"angry/angry/1.wav": ("", "anger"), "sad/Sad/bob/1.wav": ("bob", "sadness")},
        {"angry/Anna/1.wav": ("Anna", "anger"), "sad/anna /1.wav": ("Anna", "sadness")},
        {"anna/anger/s01 (1).wav": ("anna", "anger"), "bob/fear/s01 (1).wav": ("bob", "fear")},
        {
            "03a01Wa.wav": ("03", "anger"),
            "03a01Fa.wav": ("03", "happiness"),
            "al/sad/1.wav": ("al", "sadness"),
        },
    ],
)
def test_folders_named_by_emotion_or_speaker(folder, seen, expected):
    corpus = load_corpus(folder(*expected))
    assert {file: found[:2] for file, found in seen(corpus).items()} == expected
    assert corpus.questions == ()


def test_an_unknown_folder_among_emotions_is_asked_about(folder, seen):
    root = folder("angry/anna/1.wav", "sad/anna/1.wav", "grumpy/anna/1.wav")
    corpus = load_corpus(root)
    assert seen(corpus)["grumpy/anna/1.wav"] == ("anna", "", "")
    assert "“grumpy”" in corpus.questions[0]
    answered = load_corpus(root, CorpusSettings(labels={"Grumpy": "angry"}, valences={"sad": "neutral"}))
    assert seen(answered)["grumpy/anna/1.wav"] == ("anna", "anger", "negative")
    assert seen(answered)["sad/anna/1.wav"] == ("anna", "sadness", "neutral")
    assert load_corpus(root, CorpusSettings(labels={"grumpy": ""})).questions == ()


def test_leftovers_and_link_loops_are_passed_over(folder, seen):
    root = folder("sad/1.WAV", "sad/._1.wav", "sad/notes.txt", "__MACOSX/sad/1.wav", "notes.txt", "photo.jpg")
    elsewhere = folder("2.wav", root="elsewhere")
    for name, target in {
        "sad/up": root,
        "above": root.parent,
        "alias": root / "sad",
        "happy": elsewhere,
    }.items():
        (root / name).symlink_to(target)
    (elsewhere / "again").symlink_to(elsewhere)
    assert list(seen(load_corpus(root))) == ["happy/2.wav", "sad/1.WAV"]


def test_loading_writes_nothing(folder):
    root = folder("sad/1.wav")
    (root / "labels.csv").write_text("file,emotion\n1.wav,joy\n")
    before = {path: path.stat().st_mtime_ns for path in [root, *root.rglob("*")]}
    load_corpus(root)
    assert {path: path.stat().st_mtime_ns for path in [root, *root.rglob("*")]} == before


def test_a_folder_that_is_missing_empty_or_too_large_is_refused(folder, tmp_path, monkeypatch):
    monkeypatch.setattr(listing, "MOST_CLIPS", 2)
    for root, message in {
        tmp_path / "gone": "There is no folder",
        folder("notes.txt", root="empty"): "no audio files",
        folder("1.wav", "2.wav", "3.wav"): "more than 2 recordings",
    }.items():
        with pytest.raises(XemoError, match=message):
            load_corpus(root)


def test_a_pattern_gives_speaker_emotion_and_other_columns(folder, seen):
    root = folder("2024/Mary-Ann_A_take_1.wav", "2025/bob_sad_2.wav", "odd.wav")
    corpus = load_corpus(root, CorpusSettings(pattern="{year}/{speaker}_{emotion}_*", labels={"a": "anger"}))
    assert list(seen(corpus).values()) == [
        ("", "", ""),
        ("Mary-Ann", "anger", "negative"),
        ("bob", "sadness", "negative"),
    ]
    assert corpus.clips[1].columns == {"year": "2024"}
    assert "does not fit 1 file" in corpus.notes[0]


@pytest.mark.parametrize(
    ("example", "speaker", "emotion", "other", "expected"),
    [
        ("study/anna/rec_joy_01.wav", "anna", "joy", "study/bob/x_sad_take_2.wav", ("bob", "sad")),
        ("anna/w/a/1.wav", "anna", "a", "bob/x/b/long name.wav", ("bob", "b")),
        ("x/take 1 - anna - joy.wav", "anna", "joy", "y/take 12 - bob - sad.wav", ("bob", "sad")),
        ("joy (anna).wav", "anna", "joy", "sad (bob).wav", ("bob", "sad")),
        ("s07H12.wav", "07", "H", "s11S3.wav", ("11", "S")),
        ("s07happy12.wav", "07", "happy", "s7sad3.wav", ("7", "sad")),
    ],
)
def test_a_pattern_from_an_example_fits_its_fellows(example, speaker, emotion, other, expected):
    texts = [part.text for part in cut_into_parts(example)]
    pattern = PathPattern(
        pattern_for(example, {texts.index(speaker): "speaker", texts.index(emotion): "emotion"})
    )
    for path, wanted in {example: (speaker, emotion), other: expected}.items():
        reading = pattern.read(path.removesuffix(".wav"))
        assert (reading.speaker, reading.label) == wanted


@pytest.mark.parametrize(
    ("pattern", "name", "expected"),
    [
        ("{speaker}_*", "angry/anna_1.wav", ("anna", "anger")),
        ("{emotion}_*", "anna/joy_1.wav", ("anna", "happiness")),
        ("{emotion}/*", "grumpy/1.wav", ("", "grumpy")),
        ("{speaker}/*", "Joy/1.wav", ("Joy", "")),
    ],
)
def test_folders_give_what_a_pattern_leaves_out(folder, seen, pattern, name, expected):
    assert seen(load_corpus(folder(name), CorpusSettings(pattern=pattern)))[name][:2] == expected
