import pytest
from praatio import textgrid

from annotated import write_eaf
from small_corpora import small_folder
from xemo.corpus.clips import Clip, Recording
from xemo.corpus.load import gather_clips, load_corpus
from xemo.recipe import Recipe
from xemo.segments.selection import Selection, check_tier, tiers_beside
from xemo.train import Target, train


def mark(audio, tier, *spans):
    grid = textgrid.Textgrid()
    grid.addTier(textgrid.IntervalTier(tier, [(*span, "words") for span in spans], 0, 20))
    grid.save(str(audio.with_suffix(".TextGrid")), "long_textgrid", includeBlankSpaces=True)


@pytest.mark.parametrize(("span", "speaker"), [((4, 6), "guest"), ((0.1, 10), "host")])
def test_where_two_speak_at_once_an_interval_keeps_its_own_speaker(tmp_path, span, speaker):
    (audio := tmp_path / "talk.wav").touch()
    mark(audio, "turns", span)
    clips = [Clip(Recording(audio, "host", span=(0, 10))), Clip(Recording(audio, "guest", span=(4, 6)))]
    for order in (clips, clips[::-1]):
        assert [each.recording.speaker for each in Selection(tier="turns").of(order)] == [speaker]


def test_training_tells_of_a_target_file_with_nothing_on_the_tier(speech, tmp_path):
    target = load_corpus(small_folder(tmp_path / "target", speech, 1))
    unmarked, without_file, *others = (each.path for each in target.recordings)
    mark(unmarked, "other", (0, 1))
    for path in others:
        mark(path, "guest", (0, 1.4))
    source = load_corpus(small_folder(tmp_path / "source", speech, 0))
    training = train([source], Target.of(target, Selection(tier="guest")), Recipe(method="direct-c"))
    assert [(each.path, reason) for each, reason in training.skipped] == [
        (path, "nothing is marked on the tier “guest”") for path in (unmarked, without_file)
    ]


def chosen(tier, *paths):
    clips = gather_clips(paths)
    check_tier(tier, [clip.recording.path for clip in clips])
    segments = Selection(tier=tier).of(clips)
    return [(each.recording.span, each.recording.speaker, each.text) for each in segments]


def recording(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch()
    return path


@pytest.mark.parametrize(
    ("audio", "annotation", "relative"),
    [
        ("talk.wav", "talk_coder1.eaf", "./talk.wav"),
        ("a/talk.wav", "first.eaf", "./a/talk.wav"),
        ("a/P1/talk.wav", "elan/P1/first.eaf", "../../a/P1/talk.wav"),
        ("audio/talk.wav", "anna/first.eaf", "../audio/talk.wav"),
    ],
)
def test_a_tier_is_found_by_its_media_and_brings_its_participant(tmp_path, audio, annotation, relative):
    path = recording(tmp_path / "study" / audio)
    tiers = {("words@A", "Anna"): [(300, 2000, "hello")], ("words@B", "Bob"): [(1000, 1500, "hm")]}
    write_eaf(tmp_path / "study" / annotation, tiers, media=[("file:///old/talk.wav", relative, 2500)])
    assert tiers_beside([path]) == ["words", "words@A", "words@B"]
    for given in (path, tmp_path / "study"):
        assert chosen("words", given) == [((2.8, 4.5), "Anna", "hello"), ((3.5, 4), "Bob", "hm")]
        assert chosen("words@B", given) == [((3.5, 4), "Bob", "hm")]


def test_each_linked_recording_gets_the_tier_at_its_own_origin(tmp_path):
    paths = recording(tmp_path / "camera.mp4"), recording(tmp_path / "talk.wav")
    media = [("file:///camera.mp4", None, 0), ("file:///talk.wav", None, 1000)]
    for coder in ("one", "two"):
        write_eaf(tmp_path / f"{coder}.eaf", {("guest", "G"): [(0, 2000, coder)]}, media=media)
    assert chosen("guest", *paths) == [((0, 2), "G", "one"), ((1, 3), "G", "one")]


def test_a_participant_who_is_a_role_does_not_make_several_people_one(tmp_path):
    clips = [Clip(Recording(recording(tmp_path / name / "talk.wav"), name)) for name in ("P1", "P2")]
    for name in ("P1", "P2"):
        tiers = {(f"words@{role}", role): [(0, 2000, "hello")] for role in ("guest", "host")}
        write_eaf(tmp_path / name / "talk.eaf", tiers)
    for tier, speakers in [
        ("words@guest", ["P1", "P2"]),
        ("words", ["P1 guest", "P1 host", "P2 guest", "P2 host"]),
    ]:
        assert [each.recording.speaker for each in Selection(tier=tier).of(clips)] == speakers
