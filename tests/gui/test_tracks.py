"""A meeting that has only its separate tracks, in the real window."""

import numpy as np

from meeting_files import party_tracks, save_as_zoom
from xemo.audio.signal import RATE
from xemo.corpus.load import load_corpus


def test_each_track_is_a_lane_and_plays_its_own_sound(launch, played, until, speech, encoders, tmp_path):
    tracks = party_tracks([(turn % 2, speech[turn + 50 * (turn % 2)]) for turn in range(4)], seconds=21)
    save_as_zoom(tmp_path / "study" / "P01", tracks, ("Host", "Guest"), with_mix=False)
    window = launch()
    window.project.put_corpus(load_corpus(tmp_path / "study"))
    (page := window.show_page("recordings")).analyse_target()
    until(lambda: page.findings and not (page.job.runner.busy or page.view.loader.busy))
    turns = page.view.editor.diarisation.turns
    assert [turn.voice for turn in turns] == [2, 1, 2, 1]
    assert {each.recording.speaker[:9] for each in page.findings.predictions} == {"P01", "audioHost"}

    # The host's track is not the file that stands for the meeting.
    page.view.editor.choose(turns[0], None)
    page.view.play_button.play()
    until(lambda: played)
    spoken = tracks[0, round(turns[0].start * RATE) : round(turns[0].end * RATE)]
    assert np.corrcoef(played[0], spoken)[0, 1] > 0.9
