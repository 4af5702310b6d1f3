"""Pitch against Praat's, and syllables against those of the corpora's sentences.

Arguments name the corpora to run.
"""

import csv
import re
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import soundfile

from common import CORPORA, Targets

# isort: split
from annotated import praat
from xemo.audio.decode import read_audio
from xemo.audio.signal import RATE
from xemo.corpus.load import load_corpus
from xemo.measures.contours import Contours
from xemo.measures.prosody import Measures

NAMES = ("emodb", "ravdess", "nemo", "tess", "turev", "cremad", "banglaser", "indowave")
CLIPS = 60
# `To Pitch` is autocorrelation with Praat's standard settings.
SCRIPT = """
    for clip from 0 to {last}
        Read from file: string$(clip) + ".wav"
        To Pitch: 0, 75, 600
        low = Get quantile: 0, 0, 0.1, "semitones re 100 Hz"
        median = Get quantile: 0, 0, 0.5, "semitones re 100 Hz"
        high = Get quantile: 0, 0, 0.9, "semitones re 100 Hz"
        appendInfoLine: median, " ", high - low
    endfor
"""
# These count the syllables as the sentences are written. Speakers drop some, in German above all.
EMODB = {
    "a01": 9,
    "a02": 8,
    "a04": 11,
    "a05": 19,
    "a07": 11,
    "b01": 15,
    "b02": 17,
    "b03": 21,
    "b09": 15,
    "b10": 15,
}
CREMAD = {"IEO": 6, "TIE": 8, "IOM": 8, "IWW": 8, "TAI": 7, "MTI": 9, "IWL": 8, "ITH": 11, "DFA": 6, "ITS": 8}
CREMAD |= {"TSI": 5, "WSI": 8}


def known_syllables(name: str, paths: list[Path]) -> list[int]:
    """Return the number of syllables in each clip's sentence, or nothing if the corpus's are not known."""
    if name == "nemo":
        with (CORPORA / "nemo" / "data.tsv").open(encoding="utf-8") as table:
            texts = {row["file_id"]: row["normalized_text"] for row in csv.DictReader(table, delimiter="\t")}
        return [len(re.findall("i?[aąeęoóuy]|i", texts[path.name])) for path in paths]
    count = {
        "emodb": lambda stem: EMODB[stem[2:5]],
        "cremad": lambda stem: CREMAD[stem[5:8]],
        "ravdess": lambda stem: 7,
        "tess": lambda stem: 4,
    }.get(name)
    return [count(path.stem) for path in paths] if count else []


def main() -> None:
    targets, shares, spent, heard = Targets(), {}, 0.0, 0.0
    for name in sys.argv[1:] or NAMES:
        clips = sorted(clip.recording.path for clip in load_corpus(CORPORA / name).clips)
        paths = [clips[at] for at in np.random.default_rng(0).permutation(len(clips))[:CLIPS]]
        sounds = list(map(read_audio, paths))
        with tempfile.TemporaryDirectory() as folder:
            for at, sound in enumerate(sounds):
                soundfile.write(Path(folder, f"{at}.wav"), sound, RATE, "FLOAT")
            printed = praat(SCRIPT.format(last=len(sounds) - 1), Path(folder))
        theirs = np.array(printed.replace("--undefined--", "nan").split(), float).reshape(-1, 2)
        start = time.process_time()
        contours = list(map(Contours.of, sounds))
        spent, heard = spent + time.process_time() - start, heard + sum(map(len, sounds)) / RATE
        measures = [Measures.of([each]) for each in contours]
        ours = np.array([(each.pitch_median_st, each.pitch_range_st) for each in measures], float)
        shares[name], ranges = 100 * (np.abs(ours - theirs) <= 1).mean(axis=0)
        line = f"{name}: within a semitone of Praat: median {shares[name]:.0f}%, range {ranges:.0f}%"
        if known := known_syllables(name, paths):
            counted = np.array([each.syllables for each in contours])
            seconds = np.array([np.ptp(each.stretches) for each in contours])
            error, alike = (
                np.abs(counted / known - 1).mean(),
                np.corrcoef(counted / seconds, known / seconds)[0, 1],
            )
            line += f"; syllables found {counted.sum() / sum(known):.0%}"
            line += f", mean error {error:.0%}, rates' r {alike:.2f}"
        print(line, flush=True)
    print(f"CPU time for an hour of speech: {3600 * spent / heard:.0f} s")
    worst = min(shares, key=shares.__getitem__)
    targets.at_least(
        f"median pitch within a semitone of Praat's, worst corpus ({worst})", shares[worst], 90, "%"
    )
    targets.finish()


if __name__ == "__main__":
    main()
