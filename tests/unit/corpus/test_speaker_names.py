import pytest

from xemo.corpus.load import load_corpus
from xemo.corpus.settings import CorpusSettings

STAGES = ("before", "after")


def names_of(form, who=(1, 2, 3), visits=STAGES):
    return {form.format(n=n, v=v, k=k) + ".wav": n for n in who for v in visits for k in (1, 2)}


def speakers_in(corpus, seen):
    return {name: speaker for name, (speaker, _, _) in seen(corpus).items()}


@pytest.mark.parametrize("visits", [STAGES, ("T1", "T2"), ("vorher", "nachher"), ("week 1", "week 6")])
@pytest.mark.parametrize(
    ("form", "speaker"),
    [
        ("P0{n}_{v}", "P0{}"),
        ("{v}/P0{n}", "P0{}"),
        ("P0{n}_{v}_{k}", "P0{}"),
        ("{v}/P0{n}_take{k}", "P0{}"),
        ("S{n}_{v}_{k}", "S{}"),
        ("T0{n}_{v}", "T0{}"),
        ("10{n}_{v}", "10{}"),
        ("2024-03-0{k} Participant {n} {v}", "Participant {}"),
        ("mood_sub-00{n}_{v}_story", "sub-00{}"),
        ("P0{n}_{v}/clip{k}", "P0{}"),
    ],
)
def test_a_code_that_comes_at_each_visit_is_one_speaker(folder, seen, form, speaker, visits):
    names = names_of(form, visits=visits)
    corpus = load_corpus(folder(*names))
    assert speakers_in(corpus, seen) == {name: speaker.format(n) for name, n in names.items()}
    assert corpus.questions == ()


def test_a_code_is_one_speaker_however_it_is_typed_and_the_user_can_refuse_it(folder, seen):
    names = ["P01_before.wav", "p1 After.wav", "P02_before.wav", "P03.wav", "sound check before.wav"]
    corpus = load_corpus(folder(*names))
    assert [speakers_in(corpus, seen)[name] for name in names] == ["P01", "P01", "P02", "P03", ""]
    assert load_corpus(corpus.root, CorpusSettings(speaker_names="")).speakers == []


@pytest.mark.parametrize(
    ("form", "speakers"),
    [
        ("{v}/clip_00{n}", []),
        ("take{n}_{v}", []),
        ("{v}/New Recording {n}", []),
        ("{v}/ZOOM000{n}", []),
        ("{v}/2024-03-0{n}", []),
        ("P07_{v}_{n}", ["P07"]),
    ],
)
def test_the_numbers_of_clips_are_nobody(folder, form, speakers):
    corpus = load_corpus(folder(*names_of(form)))
    assert (corpus.speakers, corpus.questions) == (speakers, ())


@pytest.mark.parametrize(
    ("form", "speaker"),
    [("{v}/0{n}", "0{}"), ("{v}_{n}", "{}")],
)
def test_other_numbers_wait_for_an_answer(folder, answering, form, speaker):
    corpus = load_corpus(folder(*names_of(form)))
    assert (corpus.speakers, len(corpus.questions)) == ([], 1)
    told = answering(corpus, "Speakers")
    assert (told.speakers, told.questions) == ([speaker.format(n) for n in (1, 2, 3)], ())


@pytest.mark.parametrize(
    ("who", "speakers"),
    [
        (["red", "blue"], ["blue", "red"]),
        (["red_fox", "red_owl", "blue_jay"], ["blue jay", "red fox", "red owl"]),
        (["red_story", "red_vowel", "blue_story", "blue_vowel"], ["blue", "red"]),
    ],
)
def test_words_are_speakers_until_the_user_says_otherwise(folder, answering, who, speakers):
    corpus = load_corpus(folder(*names_of("{n}_{v}_{k}", who)))
    assert (corpus.speakers, len(corpus.questions)) == (speakers, 1)
    told = answering(corpus, "no speaker")
    assert (told.speakers, told.questions) == ([], ())


def test_emotions_are_nobody(folder):
    assert load_corpus(folder(*names_of("{v}/{n}", ["happy", "sad"]))).speakers == []


@pytest.mark.parametrize("gap", "/_")
def test_groups_that_each_count_from_one_are_asked_about(folder, answering, gap):
    corpus = load_corpus(folder(*names_of("{n}" + gap + "P{k}_{v}", ["control", "depressed"])))
    assert corpus.speakers == ["control P1", "control P2", "depressed P1", "depressed P2"]
    assert answering(corpus, "One person").speakers == ["P1", "P2"]
    for answer, speakers in {"alone": ["P1", "P2"], "grouped": corpus.speakers}.items():
        told = load_corpus(corpus.root, CorpusSettings(speaker_names=answer))
        assert (told.speakers, told.questions) == (speakers, ())


def test_folders_of_people_and_a_sheet_count_first(folder):
    assert load_corpus(folder(*names_of("{n}/P{k}_{v}", ["AB", "CD"]), root="a")).speakers == ["AB", "CD"]
    (root := folder(*names_of("P0{n}_{v}"))).joinpath("people.csv").write_text("ID,group\n1,a\n2,b\n")
    assert load_corpus(root).speakers == ["1", "2", "P03"]
