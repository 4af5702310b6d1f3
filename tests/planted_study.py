"""Twelve interviews of six participants, of whom three were treated and then sound better."""

import random
from collections import defaultdict

from interviews import Interview
from xemo.corpus.load import load_corpus

_NEGATIVE, _OTHER = ["sadness", "anger", "fear"] * 4, ["neutral", "happiness"] * 6
_ANSWERS = 12
GROUPS = {f"P{number:02}": "treatment" if number % 2 else "control" for number in range(1, 7)}
MISNAMED = "P50_after.wav"
"""The name that P05's second interview has in an awkward study."""


def planted_interviews(corpus, with_follow_up=False):
    """Yield each participant, visit, number of negative answers and interview.

    No clip is used twice, except at the follow-up, for which the corpus has too few.
    """
    unused = defaultdict(list)
    for clip in load_corpus(corpus).clips:
        unused[clip.recording.speaker, clip.emotion].append(clip.recording.path)
    interviewer, *speakers = sorted({speaker for speaker, _ in unused})
    again = {key: clips[::-1] for key, clips in unused.items()}
    for number, ((name, group), speaker) in enumerate(zip(GROUPS.items(), speakers, strict=False)):
        # Of their answers, 9 to 11 are negative at first. Treatment changes that to 1, and time to a few.
        usual = 9 + number // 2
        negatives = {
            "before": usual,
            "after": 1 if group == "treatment" else usual,
            "follow-up": 2 + number % 3,
        }
        for visit, negative in list(negatives.items())[: 2 + with_follow_up]:
            clips = again if visit == "follow-up" else unused
            moods = random.Random(number).sample(_NEGATIVE[:negative] + _OTHER[negative:], _ANSWERS)
            questions = [clips[interviewer, mood].pop() for mood in ("neutral", "neutral", "happiness")]
            answers = [clips[speaker, mood].pop() for mood in moods]
            yield name, visit, negative, Interview.of([questions, answers], seed=number)


def planted_study(corpus, into):
    """Give the folder, and the participant sheet beside it."""
    for name, visit, _, interview in planted_interviews(corpus):
        interview.save(into / "Interviews" / f"{name}_{visit}.wav")
    rows = ["Participant,Group", *map(",".join, GROUPS.items())]
    (sheet := into / "Participants.csv").write_text("\n".join(rows), "utf-8")
    return into / "Interviews", sheet


def awkward_study(corpus, into):
    """Give the same study with a typo in one file's name, and a sheet as a hurried researcher keeps it.

    The sheet has a title above its headings. Its running numbers would put everyone in the other group.
    """
    folder, sheet = planted_study(corpus, into)
    (folder / "P05_after.wav").rename(folder / MISNAMED)
    enrolled = ["P02", "P01", "P04", "P03", "P06", "P05"]
    rows = [f"{number},{name},{GROUPS[name]}" for number, name in enumerate(enrolled, 1)]
    sheet.write_text("\n".join(["Mood study: enrolment,,", ",,", "ID,Study code,Group", *rows]), "utf-8")
    return folder, sheet
