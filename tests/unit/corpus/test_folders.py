import pytest

from xemo.corpus import listing
from xemo.corpus.load import gather_clips, load_corpus
from xemo.corpus.settings import CorpusSettings
from xemo.corpus.sources.pattern_examples import cut_into_parts, pattern_for
from xemo.corpus.sources.patterns import PathPattern
from xemo.errors import XemoError


@pytest.mark.parametrize(
    "expected",
    [
        {"Angry/1.wav": ("", "anger"), "05_Fearful/1.wav": ("", "fear"), "02Sad/1.wav": ("", "sadness")},
        {"anna/Wut/1.wav": ("anna", "anger"), "bob/tristesse/1.wav": ("bob", "sadness")},
        {"joy/anna/day 1/1.wav": ("anna", "happiness"), "złość/Łucja/1.m4a": ("Łucja", "anger")},
        {"Joy/sad/1.wav": ("Joy", "sadness"), "Ira/angry/1.wav": ("Ira", "anger")},
        {"anna/1.wav": ("anna", ""), "bob/monday/1.wav": ("bob", ""), "loose.wav": ("", "")},
        {
            "Joy/sad/1.wav": ("Joy", "sadness"),
            "Joy/joy/1.wav": ("Joy", "happiness"),
            "Joy/2.wav": ("Joy", ""),
            "al/sad/1.wav": ("al", "sadness"),
        },
        {"angry/angry/al/1.wav": ("al", "anger"), "sad/Sad/bob/1.wav": ("bob", "sadness")},
        {"negative/angry/al/1.wav": ("al", "anger"), "positive/happy/bob/1.wav": ("bob", "happiness")},
        {
            "angry/Anna/1.wav": ("Anna", "anger"),
            "sad/anna /1.wav": ("Anna", "sadness"),
            "sad/Joy/1.wav": ("Joy", "sadness"),
        },
        {
            "anna/angry/1.wav": ("anna", "anger"),
            "bob/sad/1.wav": ("bob", "sadness"),
            "unknown/sad/1.wav": ("", "sadness"),
        },
        {"ira/1.wav": ("", "anger"), "alegría/1.wav": ("", "happiness"), "tristeza/1.wav": ("", "sadness")},
        {"anna/neutral/1.wav": ("", "neutral"), "anna/sad/1.wav": ("", "sadness")},
        {"day1/sad/1.wav": ("", "sadness"), "day2/sad/1.wav": ("", "sadness")},
        {"train/sad/1.wav": ("", "sadness"), "test/sad/1.wav": ("", "sadness")},
        {"very_angry/1.wav": ("", "anger"), "slightly_sad/1.wav": ("", "sadness")},
        {
            "Anna/1.wav": ("Anna", ""),
            "Bob/1.wav": ("Bob", ""),
            "Ira/1.wav": ("Ira", ""),
            "Joy/1.wav": ("Joy", ""),
        },
        {"Joy Smith/1.wav": ("Joy Smith", ""), "Ira Glass/1.wav": ("Ira Glass", "")},
        {f"{code}/1.wav": (code, "") for code in ("SAD01", "SAD02", "CTL01", "CTL02")},
        {"s1_pleasant_surprise/1.wav": ("s1", "surprise"), "s2_sad/1.wav": ("s2", "sadness")},
        {"s1_angry/1.wav": ("s1", "anger"), "s2_angry/1.wav": ("s2", "anger")},
        {"anger/a01 (1).wav": ("1", "anger"), "fear/f02 (01).wav": ("1", "fear")},
        {"anna/anger/s01 (1).wav": ("anna", "anger"), "bob/fear/s01 (1).wav": ("bob", "fear")},
        {
            "03a01Wa.wav": ("03", "anger"),
            "03a01Fa.wav": ("03", "happiness"),
            "al/sad/1.wav": ("", "sadness"),
        },
    ],
)
def test_folders_named_by_emotion_or_speaker(folder, seen, expected):
    corpus = load_corpus(folder(*expected))
    assert {file: found[:2] for file, found in seen(corpus).items()} == expected
    assert corpus.questions == ()


def test_an_unknown_folder_among_emotions_is_asked_about(folder, seen):
    root = folder("angry/anna/1.wav", "sad/anna/1.wav", "grumpy/anna/1.wav", "sad/bob/1.wav")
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
    root = (
        folder(name, "bob/sad_1.wav") if expected[0] == "anna" and name.startswith("anna") else folder(name)
    )
    assert seen(load_corpus(root, CorpusSettings(pattern=pattern)))[name][:2] == expected


@pytest.mark.parametrize(
    "form",
    [
        "Dataset/{who}/{emotion}",
        "Our study/export/{who}/wav/{emotion}",
        "day{n}/{who}/{emotion}",
        "{who}/Session {n}/{emotion}",
        "{emotion}/2024-03-0{n}/{who}",
        "{split}/{emotion}/{who}",
        "{who}_{emotion}",
        "{emotion}-{who}/take{n}",
        "{who}{emotion}",
        "{who}_day{n}/{emotion}",
        "2024-03-0{n} {who}/{emotion}",
    ],
)
def test_wrappers_days_and_splits_are_no_speakers(folder, seen, form):
    expected = {
        f"{form.format(who=who, emotion=word, n=n, split=split)}/{n}.wav": (who, emotion)
        for who in ("anna", "bob")
        for word, emotion in (("Angry", "anger"), ("Neutral", "neutral"))
        for n, split in ((1, "train"), (2, "test"))
    }
    corpus = load_corpus(folder(*expected))
    assert {file: found[:2] for file, found in seen(corpus).items()} == expected
    assert corpus.questions == ()


@pytest.mark.parametrize(
    ("upper", "lower", "answer", "speakers"),
    [
        (("kitchen", "office"), ("anna", "bob"), "anna, bob", ["anna", "bob"]),
        (
            ("control", "patients"),
            ("01", "02"),
            "control 01",
            ["control 01", "control 02", "patients 01", "patients 02"],
        ),
        (("ronde1", "ronde2"), ("wav",), "No folder", []),
        (("T1", "T2"), ("wav",), "No folder", []),
        (("2023", "2024"), ("wav",), "No folder", []),
    ],
)
def test_speakers_that_are_in_doubt_are_asked_about(folder, answering, upper, lower, answer, speakers):
    corpus = load_corpus(folder(*(f"{one}/{other}/sad/1.wav" for one in upper for other in lower)))
    assert "Which folders are the speakers?" in corpus.questions[0]
    told = answering(corpus, answer)
    assert (told.speakers, told.questions, told.report.guessed_speakers) == (speakers, (), False)


@pytest.mark.parametrize(
    "names",
    [
        ("marah", "neutral", "sedih"),
        ("Ira", "Joy"),
        ("SAD01", "SAD02"),
        ("ANG01", "ANG02", "CTL01", "SAD01", "SAD02"),
    ],
)
def test_folders_that_may_be_people_or_emotions_give_no_label_until_answered(folder, answering, names):
    corpus = load_corpus(folder(*(f"{name}/1.wav" for name in names)))
    assert (corpus.speakers, {clip.emotion for clip in corpus.clips}) == (list(names), {""})
    emotions = answering(corpus, "Emotions")
    assert (emotions.speakers, emotions.clips[1].valence != "") == ([], True)
    assert answering(corpus, "No folder").speakers == list(names)


def test_a_number_that_comes_with_several_emotions_may_be_a_speaker_or_a_take(folder, answering):
    corpus = load_corpus(folder(*(f"{word}_{n}/1.wav" for word in ("angry", "sad") for n in (1, 2))))
    assert corpus.speakers == ["1", "2"]
    told = answering(corpus, "No folder")
    assert (told.speakers, [clip.emotion for clip in told.clips]) == (
        [],
        ["anger", "anger", "sadness", "sadness"],
    )


def test_the_corpuss_own_folder_may_be_an_emotion_but_not_a_persons_name(folder):
    assert load_corpus(folder("1.wav", root="angry")).clips[0].emotion == "anger"
    for root in ("Joy", "SAD01"):
        corpus = load_corpus(folder("1.wav", root=root))
        assert (corpus.clips[0].emotion, root in corpus.questions[0]) == ("", True)


def test_sound_that_cannot_be_read_is_named(folder):
    root = folder("a.wav", "b.vox")
    warnings = []
    gather_clips([root], warn=warnings.append)
    assert "b.vox (unreadable" in load_corpus(root).notes[0]
    assert "b.vox" in warnings[0]


@pytest.mark.parametrize(
    "names", [("Mon", "Tue"), ("January", "February"), ("Room A", "Room B"), ("Polish", "Italian")]
)
def test_months_rooms_and_languages_are_no_speakers(folder, names):
    corpus = load_corpus(folder(*(f"{name}/{word}/1.wav" for name in names for word in ("angry", "sad"))))
    assert (corpus.speakers, corpus.questions) == ([], ())


@pytest.mark.parametrize("names", [("f", "m"), ("Zoom H4n", "iPhone"), ("lab", "online")])
def test_folders_that_may_be_sexes_devices_or_places_are_asked_about(folder, names):
    corpus = load_corpus(folder(*(f"{name}/{word}/1.wav" for name in names for word in ("angry", "sad"))))
    assert corpus.questions[0].startswith("Which folders are the speakers?")
