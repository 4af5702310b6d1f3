"""What it costs in accuracy that a conversation's rows reuse the features of the search for voices.

python benchmarks/encoded_once.py [--development]

Each clip is analysed twice: whole, and in the pieces into which that search would cut it.
"""

from dataclasses import replace

import numpy as np

from common import Targets
from trials import ALL, Folder, adapted, alone, folder, run, show

# isort: split
from xemo.audio.decode import read_audio
from xemo.audio.signal import RATE
from xemo.diarisation.activity import activities
from xemo.diarisation.changes import stretches
from xemo.diarisation.embeddings import FEATURES
from xemo.features.extract import extract_features
from xemo.features.pretrained import segmentation
from xemo.segments.segment import Segments
from xemo.segments.voices import Turn

CLIPS = 300


def in_pieces(clips: Folder) -> Folder:
    usable, cut = clips.features.segments.usable, []
    sounds = (read_audio(each.recording.path) for each in usable)
    for segment, heard in zip(usable, activities(sounds, segmentation.STORE.sessions()[0]), strict=True):
        cuts = tuple(start / RATE for start, *_ in stretches(heard) if start)
        cut.append(replace(segment, turn=Turn(0, len(heard.samples) / RATE, 1, cuts=cuts)))
    return Folder(extract_features(Segments(cut), FEATURES))


def loss(targets: Targets) -> None:
    wholes = {name: folder(name).some(CLIPS) for name in ALL}
    pieces = {name: in_pieces(each) for name, each in wholes.items()}
    cut = [[bool(each.turn.cuts) for each in own.features.segments] for own in pieces.values()]
    show("percent of the clips that are cut", [100 * np.mean(each) for each in cut])
    for way in alone, adapted:
        losses = [way(name, wholes[name]).uar - way(name, pieces[name]).uar for name in ALL]
        targets.at_most(f"loss of UAR, {way.__name__}", show(way.__name__, losses), 0.5)


if __name__ == "__main__":
    run(loss)
