"""Reading home-made corpora, whose folders are named for speakers and emotions."""

from collections.abc import Sequence
from functools import cache

from xemo.corpus.reading import Reading
from xemo.corpus.settings import CorpusSettings
from xemo.corpus.suggest.combined_folders import split_combined_folders
from xemo.corpus.suggest.emotion_folders import Trail, find_labels
from xemo.corpus.suggest.speaker_folders import find_speakers
from xemo.corpus.vocabulary import says
from xemo.questions import Question
from xemo.text.emotions import Meaning


def read_folders(
    root_name: str, names: Sequence[str], settings: CorpusSettings, meaning_of: Meaning
) -> tuple[list[Reading], tuple[Question, Question]]:
    """Return what the folders say of each file, and the questions about emotions and speakers."""
    meaning_of = cache(meaning_of)
    folders = [name[: name.rfind("/") + 1] for name in names]
    on_disk = {folder: (root_name, *folder.split("/")[:-1]) for folder in dict.fromkeys(folders)}
    distinct = on_disk.values()
    trails = (
        split_combined_folders(distinct, meaning_of)
        if settings.emotion_folders != ""
        else {each: each for each in distinct}
    )
    depths, about_emotions = find_labels(trails.values(), meaning_of, settings.emotion_folders)
    labels = {trail: trail[depths[trail]] if trail in depths else "" for trail in trails.values()}
    # A word for an emotion is a person where another folder on its trail gives the label.
    people = {
        name
        for trail, label in labels.items()
        for name in trail
        if (meaning := meaning_of(name))
        and meaning[0]
        and (meaning != meaning_of(label) or (says(name, "names") and name.lower() != label.lower()))
    }

    def speaker_candidates(trail: Trail) -> Trail:
        """Return the folders that may be the speaker, which excludes `negative` or `angry` above `angry`."""
        return tuple(
            name
            for depth, name in enumerate(trail)
            if depth not in (0, depths.get(trail))
            and (name in people or not (labels[trail] and meaning_of(name)))
        )

    candidates = {trail: speaker_candidates(trail) for trail in labels}
    were_split = any(trail != whole for whole, trail in trails.items())
    speakers, about_speakers = find_speakers(
        dict.fromkeys(candidates.values()), settings.speaker_folders, were_split
    )
    readings = {whole: Reading(speakers[candidates[trail]], labels[trail]) for whole, trail in trails.items()}
    by_folder = {folder: readings[trail] for folder, trail in on_disk.items()}
    return [by_folder[folder] for folder in folders], (about_emotions, about_speakers)
