"""The folder that the golden projects are about. It imports nothing of XEmo, so every release can use it."""

import shutil

import numpy as np
import soundfile


def make_conversation(path, emodb):
    """Write two women who take turns, with pauses too short to part their utterances."""
    parties = [sorted(emodb.glob(f"{speaker}*"))[::4][:10] for speaker in ("13", "14")]
    clips = [soundfile.read(clip, dtype="int16")[0] for pair in zip(*parties, strict=True) for clip in pair]
    soundfile.write(path, np.concatenate(clips), 16000)
    return path


def make_study(folder, emodb):
    """Fill `folder` with clips from EmoDB's `wav` folder. The same clips always give the same bytes."""

    def clips(speaker, emotions):
        return sorted(each for each in emodb.glob(f"{speaker}*") if each.name[5] in emotions)

    def put(name, clip):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(clip, (folder / name).with_suffix(clip.suffix))

    for speaker in ("03", "08", "11", "13"):
        for emotion, letter in (("anger", "W"), ("happiness", "F")):
            for number, clip in enumerate(clips(speaker, letter)[:2]):
                put(f"acted/voice{speaker}/{emotion}/{number}", clip)
    for number, speaker in enumerate(("09", "10", "12", "14", "15"), 1):
        for visit, letter in (("pre", "W"), ("post", "F")):
            put(f"talks/P0{number}_{visit}", clips(speaker, letter)[0])
    pause = np.zeros(12000, np.int16)
    turns = [soundfile.read(each, dtype="int16")[0] for each in clips("16", "NLE")[:12]]
    interview = np.concatenate([part for turn in turns for part in (turn, pause)])
    soundfile.write(folder / "talks/P06_pre.wav", interview, 16000)
    rows = [f"P0{number},{('treated', 'control')[number % 2]},note {number}\n" for number in range(1, 7)]
    (folder / "talks/people.csv").write_text("".join(["ID,group,remark\n", *rows]))

    rows = []
    for number, speaker in enumerate(("09", "10", "14", "15")):
        for take, clip in enumerate(clips(speaker, "NT")[:2]):
            put(f"rated/{speaker}{take}", clip)
            rows.append(f"{speaker}{take}{clip.suffix},S{speaker},{'fm'[number % 2]}\n")
    (folder / "rated/labels.csv").write_text("".join(["file,speaker,sex\n", *rows]))
    return folder
