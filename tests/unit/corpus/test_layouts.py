from collections import Counter

import pytest

from xemo.corpus.load import load_corpus
from xemo.corpus.settings import CorpusSettings
from xemo.corpus.sources.layouts import layouts
from xemo.data.tasks import Task
from xemo.errors import XemoError

EXAMPLES = {
    "EmoDB": {
        "wav/03a01Fa.wav": ("03", "happiness"),
        "wav/16b10Aa.wav": ("16", "fear"),
        "wav/08a02Tb.wav": ("08", "sadness"),
    },
    "Oréau": {
        "m/sessj/32a12Ja.wav": ("32", "happiness"),
        "f/sessn/11a01Na.wav": ("11", "neutral"),
        "f/sesst/11a01Ta.wav": ("11", "sadness"),
    },
    "SAVEE": {
        "AudioData/DC/sa01.wav": ("DC", "sadness"),
        "JE_su15.wav": ("JE", "surprise"),
        "KL_a03.wav": ("KL", "anger"),
    },
    "EMOVO": {"EMOVO/f1/dis-f1-d2.wav": ("f1", "disgust"), "EMOVO/m3/gio-m3-b1.wav": ("m3", "happiness")},
    "eNTERFACE": {
        "subject 23/surprise/sentence 2/s23_su_2.avi": ("subject 23", "surprise"),
        "subject 11/fear/sentence 1/s12_fe_1.avi": ("subject 11", "fear"),
        "subject 3/anger/sentence 5/s_3_ha_5.avi": ("subject 3", "anger"),
        "subject 6/disgust/s6_di.avi": ("subject 6", "disgust"),
    },
    "RAVDESS": {
        "Actor_01/03-01-05-02-01-01-01.wav": ("01", "anger"),
        "Actor_24/03-01-02-01-01-01-24.wav": ("24", "neutral"),
    },
    "BanglaSER": {
        "Actor 01/03-01-01-01-03-03-01.wav": ("01", "happiness"),
        "Actor 01/03-01-03-02-01-01-01.wav": ("01", "anger"),
        "Actor 34/03-01-05-01-02-01-34.wav": ("34", "neutral"),
    },
    "IndoWaveSentiment": {
        "Actor_01/01-01-01-01.wav": ("01", "neutral"),
        "Actor_07/07-03-02-03.wav": ("07", "surprise"),
        "Actor_10/10-05-01-02.wav": ("10", "sadness"),
    },
    "nEMO": {
        "samples/EB0_anger_10.wav": ("EB0", "anger"),
        "samples/MP0_surprised_1.wav": ("MP0", "surprise"),
    },
    "TESS": {"OAF_Fear/OAF_neat_fear.wav": ("OAF", "fear"), "x/OA_bite_ps.wav": ("OAF", "surprise")},
    "TurEV-DB": {
        "Sound Source/Angry/1157_kz_acik.wav": ("1157", "anger"),
        "Sound Source/Calm/1984_sk_oyun.wav": ("1984", "neutral"),
    },
    "CREMA-D": {
        "AudioWAV/1069_WSI_DIS_XX.wav": ("1069", "disgust"),
        "AudioWAV/1040_ITH_SAD_X.wav": ("1040", "sadness"),
    },
    "CaFE": {
        "Joie/Fort/02-J-2-1.wav": ("02", "happiness"),
        "ColŠre/Faible/12-C-1-6.wav": ("12", "anger"),
        "Neutre/01-N-3.wav": ("01", "neutral"),
    },
    "ShEMO": {"female/F24W11.wav": ("F24", "surprise"), "male/M02N100.wav": ("M02", "neutral")},
    "MESD": {"Anger_C_A_de_nada.wav": ("C", "anger"), "Happiness_F_B_hola.wav": ("F", "happiness")},
    "AESDD": {"anger/a07 (1).wav": ("1", "anger"), "fear/f18 (5)b.wav": ("5", "fear")},
    "SUBESCO": {
        "M_02_NIPUN_S_8_ANGRY_3.wav": ("M_02_NIPUN", "anger"),
        "F_01_OISHI_S_10_HAPPY_1.wav": ("F_01_OISHI", "happiness"),
    },
    "JL corpus": {
        "male2_neutral_15b_2.wav": ("male2", "neutral"),
        "female1_apologetic_1a_1.wav": ("female1", "apologetic"),
    },
    "URDU": {"Angry/SM4_F31_A083.wav": ("SM4", "anger"), "Sad/SF10_F1_S01.wav": ("SF10", "sadness")},
    "IEMOCAP": {
        "Session1/sentences/wav/Ses01M_impro05/Ses01M_impro05_F013.wav": ("01F", ""),
        "Session5/sentences/wav/Ses05M_script01_1b/Ses05M_script01_1b_M000.wav": ("05M", ""),
    },
}


@pytest.mark.parametrize("name", [layout.name for layout in layouts()])
def test_every_layout(folder, seen, name):
    corpus = load_corpus(folder(*EXAMPLES[name]))
    assert corpus.layout == corpus.clips[0].recording.origin == name
    assert {file: found[:2] for file, found in seen(corpus).items()} == EXAMPLES[name]


@pytest.mark.parametrize(
    ("name", "layout", "clips", "speakers", "emotions"),
    [
        ("emodb", "EmoDB", 535, 10, 7),
        ("ravdess", "RAVDESS", 1440, 24, 7),
        ("nemo", "nEMO", 1493, 9, 6),
        ("tess", "TESS", 253, 2, 7),
        ("turev", "TurEV-DB", 234, 6, 4),
    ],
)
def test_real_corpora(corpora, name, layout, clips, speakers, emotions):
    corpus = load_corpus(corpora / name)
    assert (corpus.clips[0].recording.origin, len(corpus.clips), len(corpus.speakers)) == (
        layout,
        clips,
        speakers,
    )
    assert len(corpus.classes(Task.EMOTION)) == emotions
    assert all(clip.valence for clip in corpus.clips)
    assert corpus.notes == corpus.questions == ()


@pytest.mark.parametrize(("name", "layout"), [("banglaser", "BanglaSER"), ("indowave", "IndoWaveSentiment")])
def test_the_names_alone_give_what_a_copys_table_says(corpora, name, layout):
    with_table, by_names = (load_corpus(corpora / name, CorpusSettings(table=each)) for each in (None, ""))
    assert with_table.clips == by_names.clips
    assert (with_table.recordings[0].origin, with_table.questions, by_names.questions) == (layout, (), ())


def test_names_that_ravdess_and_banglaser_share_are_asked_about(folder, answering):
    corpus = load_corpus(folder("03-01-01-01-01-01-01.wav", "03-01-05-01-01-01-01.wav"))
    assert [clip.emotion for clip in corpus.clips] == ["", ""]
    assert [clip.emotion for clip in answering(corpus, "RAVDESS").clips] == ["neutral", "anger"]
    assert [clip.emotion for clip in answering(corpus, "BanglaSER").clips] == ["happiness", "neutral"]


def test_emodb_has_the_valences_of_the_paper(corpora):
    clips = load_corpus(corpora / "emodb").clips
    assert Counter(clip.label(Task.VALENCE) for clip in clips) == {"negative": 385, "positive": 150}


def test_names_that_fit_two_layouts_are_asked_about(folder, seen):
    root = folder("03a01Na.wav", "03a01Ta.wav")
    unsure = load_corpus(root)
    assert unsure.report.lookalikes == ("EmoDB", "Oréau")
    assert "Which corpus" in unsure.questions[0]
    assert seen(unsure)["03a01Ta.wav"] == ("03", "sadness", "negative")
    told = load_corpus(root, CorpusSettings(layout="oreau"))
    assert (told.layout, told.questions) == ("Oréau", ())


def test_a_lookalike_with_letters_of_its_own_gets_no_labels(folder):
    # Here A is anger and F is fear. As EmoDB, they would be fear and happiness.
    corpus = load_corpus(folder(*(f"01a01{letter}a.wav" for letter in "AFNHT")))
    assert corpus.report.lookalikes == ("EmoDB",)
    assert {clip.emotion for clip in corpus.clips} == {""}


def test_speaker_and_sentence_numbers_are_not_taken_for_shemo(folder):
    unsure = load_corpus(folder("F01S01.wav", "M02S02.wav"))
    assert ([clip.emotion for clip in unsure.clips], unsure.report.lookalikes) == (["", ""], ("ShEMO",))
    sorted_out = load_corpus(folder("angry/F01S01.wav", "happy/M02S02.wav", root="sorted"))
    assert [clip.emotion for clip in sorted_out.clips] == ["anger", "happiness"]


def test_an_emotion_with_no_obvious_valence_is_asked_about_until_answered(folder, seen):
    root = folder(*EXAMPLES["JL corpus"])
    assert "“apologetic” (1 clip)" in load_corpus(root).questions[0]
    for valence in ("negative", ""):
        answered = load_corpus(root, CorpusSettings(valences={"Apologetic": valence}))
        assert seen(answered)["female1_apologetic_1a_1.wav"] == ("female1", "apologetic", valence)
        assert answered.questions == ()


def test_folders_that_contradict_the_names_are_pointed_out(folder):
    assert (
        "different emotions for 1 file"
        in load_corpus(folder("happy/03a01Wa.wav", "sad/03a01Ta.wav")).notes[0]
    )


def test_an_unknown_layout_is_refused(folder):
    with pytest.raises(XemoError, match="The layouts are EmoDB"):
        load_corpus(folder("a.wav"), CorpusSettings(layout="Berlin"))
