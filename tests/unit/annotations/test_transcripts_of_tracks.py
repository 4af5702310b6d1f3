"""A meeting that exists only as separate tracks has the transcript of the whole meeting."""

import numpy as np
import pytest
import soundfile

from interviews import Interview
from xemo.annotations.transcripts.files import transcript_files, transcripts_of
from xemo.audio.signal import RATE
from xemo.progress import SILENT

CLOUD = "GMT20240304-100211_Recording"


@pytest.fixture(scope="module")
def interview(speech):
    return Interview.of([speech[:6], speech[-22:]])


@pytest.fixture
def folder(tmp_path):
    """This lies deep enough that the folders of other tests are not searched for transcripts."""
    return tmp_path / "study" / "site" / "meeting"


def save_meeting(interview, tracks, transcript):
    sound = np.zeros((2, len(interview.sound)))
    for start, end, party in interview.turns:
        turn = slice(round(start * RATE), round(end * RATE))
        sound[party, turn] = interview.sound[turn]
    for path, samples in zip(tracks, sound, strict=True):
        path.parent.mkdir(parents=True, exist_ok=True)
        soundfile.write(path, samples, RATE)
    rows = [f"{start}\t{end}\tS{party}\tsome words are said" for start, end, party in interview.turns]
    transcript.write_text("\n".join(["start\tend\tspeaker\ttext", *rows]))


@pytest.mark.parametrize(
    ("first", "second", "name"),
    [
        (f"{CLOUD}_separate1", f"{CLOUD}_separate2", f"{CLOUD}.transcript"),
        ("Audio Record/audioA11402958371", "Audio Record/audioB21402958371", "closed_caption"),
        ("P01_host", "P01_guest", "P01_host"),
        ("P01_host", "P01_guest", "P01_guest"),
        ("P01_host", "P01_guest", "P01"),
        ("host", "guest", "transcript"),
    ],
)
def test_the_transcript_is_paired_and_checked_against_all_tracks(interview, folder, first, second, name):
    tracks, transcript = [folder / f"{each}.wav" for each in (first, second)], folder / f"{name}.tsv"
    save_meeting(interview, tracks, transcript)
    found = dict(transcripts_of({tracks[0]: tracks}, SILENT))[tracks[0]]
    assert (found.notes, found.turns_file, len(found.turns)) == ([], transcript, len(interview.turns))
    assert [each.path for each in transcript_files({tracks[0]: tracks}, SILENT)[tracks[0]]] == [transcript]


def test_another_meetings_transcript_is_not_taken(interview, folder):
    tracks = [folder / f"P01_{party}.wav" for party in ("host", "guest")]
    save_meeting(interview, tracks, folder / "P02.tsv")
    assert transcript_files({tracks[0]: tracks}, SILENT) == {}
