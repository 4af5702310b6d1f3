"""How well copies, tracks and parts of a meeting are known by their sound. See docs/benchmarks.md.

python benchmarks/meetings.py [--development] [PART...]

It needs FFmpeg. The settings were chosen on the corpora of `--development`, and the figures are from others.
"""

import os
import shutil
import sys
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from scipy.signal import fftconvolve

from common import CORPORA, SHARED, Targets, seconds

# isort: split
from interviews import Interview
from meeting_files import party_tracks, save, save_video, speech_of
from sounds import NOISES, ffmpeg, noise
from xemo.audio.decode import read_audio
from xemo.audio.decoder.process import close_decoders
from xemo.audio.signal import RATE
from xemo.corpus.clips import Recording
from xemo.corpus.listing import list_folder
from xemo.corpus.load import load_corpus
from xemo.corpus.suggest.meetings import Meetings, find_meetings
from xemo.data.arrays import Matrix
from xemo.model.predict import predict
from xemo.progress import SILENT

NAMES = (
    ("emodb", "nemo")
    if "--development" in sys.argv
    else ("cremad", "ravdess", "banglaser", "indowave", "turev", "tess")
)
LENGTHS = (25, 60, 150)
ROOMS = sorted((SHARED / "sounds" / "rooms").iterdir())
_SCRATCH, _NUMBERS = TemporaryDirectory(), count()
COPIES = {
    "a.mp3": ("-b:a", "24k"),
    "b.opus": ("-b:a", "12k"),
    "telephone.wav": ("-ar", "8000", "-af", "highpass=300,lowpass=3400", "-c:a", "pcm_mulaw"),
    "levelled.flac": ("-af", "dynaudnorm"),
    "later.m4a": ("-af", "adelay=2345:all=1,volume=0.1", "-ac", "2"),
    "denoised.flac": ("-af", "afftdn"),
}


@cache
def speakers(name: str) -> list[list[Path]]:
    """Return the files of each speaker of a corpus."""
    clips = defaultdict(list)
    for each in load_corpus(CORPORA / name).recordings:
        clips[each.speaker].append(each.path)
    return list(clips.values())


def meeting(
    name: str, seed: int, length: float, parties: int = 2, gaps: tuple[float, ...] = (0.5, 0.2, -0.3, 0.9)
) -> Matrix:
    """Return a track for each party. The same people meet whatever the seed, and odd seeds are in a room."""
    random, people = np.random.default_rng([seed, round(length)]), speakers(name)
    turns, spoken = [], 0
    for party in [*range(parties), *random.choice(parties, round(4 * length), p=_shares(parties))]:
        if spoken < length * RATE:
            turns.append((party, clip := random.choice(people[party % len(people)])))
            spoken += len(speech_of(clip))
    tracks = party_tracks(turns, gaps, length)
    if seed % 2:
        tracks = fftconvolve(tracks, read_audio(ROOMS[(seed + len(name)) % len(ROOMS)])[None])[
            :, : tracks.shape[1]
        ]
    return 0.5 * tracks / np.abs(tracks).max()


def _shares(parties: int) -> np.ndarray:
    """Return each party's share of the turns. The second speaks three times as often as each other one."""
    shares = np.where(np.arange(parties) == 1, 3, 1)
    return shares / shares.sum()


def with_hiss(samples: Matrix) -> Matrix:
    return samples + 0.002 * noise("hiss", len(samples) / RATE, next(_NUMBERS))


def new_folder() -> Path:
    return Path(_SCRATCH.name, str(next(_NUMBERS)))


def found_in(folder: Path, formats: str | None = None) -> Meetings:
    return find_meetings(list_folder(folder, SILENT), formats, SILENT)


def cases() -> Iterator[tuple[str, int, int]]:
    """Yield a corpus, a seed and a length. Half of the cases are in a room."""
    for seed, name in enumerate(NAMES):
        yield name, seed, LENGTHS[seed % len(LENGTHS)]


def report(outcomes: dict[str, list[bool]]) -> float:
    """Print how many cases of each kind were right, and return the percentage of all that were wrong."""
    for title, rights in outcomes.items():
        print(f"       {title}: {sum(rights)} of {len(rights)} right", flush=True)
    return 100 - 100 * float(np.mean(np.concatenate(list(outcomes.values()))))


def copies(targets: Targets) -> None:
    """Measure how many copies of a meeting, in other formats or processed, are recognised."""
    outcomes = defaultdict(list)
    for case in cases():
        folder, mix = new_folder(), with_hiss(sum(meeting(*case)))
        save(folder / "0.wav", mix)
        save_video(folder / "video.mp4", mix, longer=4)
        for name, options in COPIES.items():
            save(folder / name, mix, *options)
        left_out = found_in(folder).left_out
        for name in ("video.mp4", *COPIES):
            outcomes[name].append(
                name in left_out or (name in "".join(left_out.values()) and "0.wav" in left_out)
            )
    targets.at_most("copies that count again", report(outcomes), 2, "%")


def tracks(targets: Targets) -> None:
    """Measure how often a meeting's separate tracks are recognised by their sound alone."""
    outcomes = defaultdict(list)
    for case in cases():
        two = meeting(*case)
        kinds = {
            "two tracks and their mix": (two, True),
            "three tracks and their mix": (meeting(*case, parties=3), True),
            "microphones that overhear each other, and their mix": (two + 0.1 * two[::-1], True),
            "two tracks alone": (two, False),
        }
        for title, (own, with_mix) in kinds.items():
            folder = new_folder()
            for number, track in enumerate(own):
                save(folder / f"{number}.m4a", track, "-b:a", "32k")
            if with_mix:
                save(folder / "mix.m4a", sum(own), "-b:a", "32k")
            # Tracks alone are asked about, and this is the user's answer.
            found = found_in(folder, None if with_mix else "one")
            outcomes[f"{title}: counted once"].append(len(found.left_out) == len(own) + with_mix - 1)
            outcomes[f"{title}: all tracks used"].append(list(map(len, found.tracks.values())) == [len(own)])
    targets.at_most("failures with tracks whose names say nothing", report(outcomes), 10, "%")


def _repetitions() -> Iterator[list[Matrix]]:
    """Yield pairs in which one actor says the same sentences in the same way twice, on the same timetable."""
    for clips in speakers("ravdess")[:12]:
        firsts = [each for each in clips if each.stem[15:17] == "01"]
        pairs = [(each, each.with_stem(f"{each.stem[:15]}02{each.stem[17:]}")) for each in firsts]
        takes = zip(*[pair for pair in pairs if pair[1].exists()][:8], strict=True)
        yield [
            np.concatenate([np.pad(speech_of(clip), (0, 4 * RATE))[: 4 * RATE] for clip in take])
            for take in takes
        ]


def different(targets: Targets) -> None:
    """Measure how often different recordings of the same length, in one folder, are taken for one."""
    outcomes = defaultdict(list)

    def check(title: str, sounds: list[Matrix]) -> None:
        folder = new_folder()
        for number, samples in enumerate(sounds):
            save(folder / f"{number}.flac", samples)
        outcomes[title].append(not (found := found_in(folder)).left_out)
        if found.questions:
            print(f"       a needless question: {title}")

    for name, seed, length in cases():
        one, other = meeting(name, seed, length), meeting(name, seed + 2, length)
        opening, hum = np.arange(one.shape[1]) < 0.7 * one.shape[1], 0.05 * noise("buzz", length)
        check("the same people, in the same hum", [sum(one) + hum, sum(other) + hum])
        check("the same first 70%", [sum(one), np.where(opening, sum(one), sum(other))])
        check("the same recorded questions", [sum(one), one[0] + other[1]])
        check("one person, with long pauses", [one[1], other[1]])
        check("two people, with long pauses", [one[1], other[0]])
    for sounds in _repetitions():
        check("the same words by the same actor", sounds)
    for kind in NOISES:
        check("noise", [0.2 * noise(kind, 40, seed) for seed in (0, 1)])
    check(
        "real meetings",
        [read_audio(each) for each in sorted((SHARED / "sounds" / "meetings").glob("*.opus"))],
    )
    targets.at_most("folders in which different recordings were merged", report(outcomes), 0, "%")


def parts(_: Targets) -> None:
    """Measure whether the participant stays the main voice throughout an interview in two parts.

    The interviewer says more in the second part. Each interview is analysed apart from the others.
    """
    readers = [sorted(each.iterdir()) for each in sorted((SHARED / "sounds" / "read-speech").iterdir())]
    readers = [each for each in readers if len(each) >= 10 and each[0].parent.name not in ("1998", "2033")]
    shares = []
    for interviewer, participant in zip(readers[::2], readers[1::2], strict=True):
        folder = new_folder()
        talks = [
            Interview.of([interviewer[:2], participant[:6]]),
            Interview.of([interviewer[2:7], participant[6:9]]),
        ]
        talks = [Interview(np.pad(each.sound, (0, 10 * RATE)), each.turns) for each in talks]
        paths = [talk.save(folder / f"part{number}.wav") for number, talk in enumerate(talks)]
        for together in (False, True):
            rows = predict(None, [Recording(path, "P" if together else path.stem) for path in paths])
            own = [
                talk.seconds_within(
                    each.recording.span
                    for each in rows
                    if each.recording.path == path and each.segment.voice.is_main
                )
                for path, talk in zip(paths, talks, strict=True)
            ]
            shares.append([round(100 * each[1] / each.sum()) for each in own])
    print("       percent of the main voice that is the participant's, in the two parts")
    print("       as different participants:", shares[::2])
    print("       as one participant:       ", shares[1::2])


def speed(targets: Targets) -> None:
    """Time the listing of 200 interviews, each a different minute of speech repeated for exactly an hour."""
    folder = new_folder()
    for number in range(200):
        minute = save(
            Path(_SCRATCH.name, "minute.m4a"), sum(meeting(NAMES[0], 2 * number, 60)), "-b:a", "16k"
        )
        (folder / f"P{number}").mkdir(parents=True)
        ffmpeg(
            minute,
            "-stream_loop",
            "-1",
            "-i",
            minute,
            "-map",
            "1",
            "-t",
            "3600",
            "-c",
            "copy",
            folder / f"P{number}/a.m4a",
        )

    def listing_seconds(left_out: int) -> float:
        """Return the CPU time, with that of the decoders, so that a busy machine does not show."""

        def work() -> None:
            assert len(found_in(folder).left_out) == left_out
            close_decoders()

        close_decoders()
        return seconds(work, lambda: sum(os.times()[:4]))

    targets.at_most("200 interviews of an hour, the first time", listing_seconds(0), 30, " s")
    targets.at_most("the same again", listing_seconds(0), 5, " s")
    for each in sorted(folder.glob("*/a.m4a")):
        shutil.copyfile(each, each.with_name("b.mp4"))
    print(f"       each with a copy: {listing_seconds(200):.0f} s, then {listing_seconds(200):.0f} s")


def main() -> None:
    targets, every = Targets(), (parts, copies, tracks, different, speed)
    for part in [each for each in every if each.__name__ in sys.argv] or every:
        # Only `parts` needs the encoder in the user's home. The others must not fill the cache there.
        if part is not parts:
            os.environ["XEMO_HOME"] = _SCRATCH.name
        part(targets)
    targets.finish()


if __name__ == "__main__":
    main()
