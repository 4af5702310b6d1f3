"""Turning a corpus's own labels and ratings into emotions and valences."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from xemo.corpus.report import LabelUse, Ratings
from xemo.corpus.settings import CorpusSettings, Thresholds
from xemo.data.tasks import NEGATIVE, NEUTRAL, POSITIVE
from xemo.text.emotions import meaning_of
from xemo.text.numbers import parse_number
from xemo.text.spelling import folded

USUAL_SCALES = ((0, 1), (-1, 1), (1, 5), (-2, 2), (1, 7), (-3, 3), (1, 9))


class Vocabulary:
    """The usual words for emotions, with the user's own mappings over them."""

    def __init__(self, settings: CorpusSettings) -> None:
        self._labels = {folded(word): meant for word, meant in settings.labels.items()}
        self._valences = {_as_emotion(word)[0]: valence for word, valence in settings.valences.items()}

    def meaning_of(self, word: str) -> tuple[str, str] | None:
        """Return the emotion and valence, either of which may be empty, or None for an unknown word."""
        key = folded(word)
        if (
            key not in self._labels
            and meaning_of(word) is None
            and _as_emotion(word)[0] not in self._valences
        ):
            return None
        emotion, valence = _as_emotion(self._labels.get(key, word))
        return emotion, self._valences.get(emotion, valence) if emotion else valence

    def is_decided(self, word: str) -> bool:
        """Tell whether the user has said what valence the word has, even if that is none."""
        emotion, _ = self.meaning_of(word) or ("", "")
        return self._labels.get(folded(word)) == "" or (bool(emotion) and emotion in self._valences)


@dataclass(frozen=True)
class Interpretation:
    """The emotion and valence that each of a corpus's labels stands for, and how they were used."""

    meanings: dict[tuple[str, str], tuple[str, str]]
    """The emotion and valence for each reading's label and valence."""
    in_order: list[tuple[str, str]]
    """The emotion and valence of each clip."""
    uses: tuple[LabelUse, ...]
    ratings: Ratings | None


def interpret(
    written: Sequence[tuple[str, str]], settings: CorpusSettings, stated_labels: Collection[str]
) -> Interpretation:
    """Work out what each clip's label and valence, as they were written, mean.

    An unknown word among `stated_labels` is an emotion of its own, whose valence is asked for. Any other
    unknown word gives no emotion.
    """
    vocabulary, pairs = Vocabulary(settings), Counter(written)
    numbers = {
        text: number
        for _, text in pairs
        if vocabulary.meaning_of(text) is None and (number := parse_number(text)) is not None
    }
    ratings = _ratings(list(numbers.values()), settings.thresholds) if numbers else None
    thresholds = ratings.thresholds if ratings else None
    stated = {text: (vocabulary.meaning_of(text) or ("", ""))[1] for _, text in pairs if text not in numbers}
    stated |= {text: _valence_of_rating(number, thresholds) for text, number in numbers.items()}
    two_classes = not numbers and NEUTRAL not in stated.values()

    meanings = {}
    tallies: dict[str, list[tuple[str, int, tuple[str, str]]]] = defaultdict(list)
    for (label, text), count in pairs.items():
        unknown = _as_emotion(label)[0] if label in stated_labels else ""
        emotion, valence = vocabulary.meaning_of(label) or (unknown, "")
        # A column with two classes counts neutral as positive, which does not make neutral speech positive.
        coarser = two_classes and (valence, stated[text]) == (NEUTRAL, POSITIVE)
        if text in numbers or (stated[text] and not coarser and not vocabulary.is_decided(label)):
            valence = stated[text]
        meanings[label, text] = emotion, valence
        if label:
            tallies[folded(label)].append((label, count, (emotion, valence)))
        if text and text not in numbers:
            tallies[folded(text)].append((text, count * (folded(text) != folded(label)), ("", stated[text])))
    uses = [_use(tally, vocabulary, rated=bool(numbers)) for _, tally in sorted(tallies.items())]
    return Interpretation(meanings, [meanings[pair] for pair in written], tuple(uses), ratings)


def scale_spanned_by(ratings: Collection[float], scales: Sequence[tuple[int, int]]) -> tuple[int, int] | None:
    """Return the first scale whose lowest and highest quarters the ratings both reach, if any."""
    lowest, highest = min(ratings), max(ratings)
    for low, high in scales:
        margin = (high - low) / 4
        if low <= lowest <= low + margin and high - margin <= highest <= high:
            return low, high
    return None


def _use(tally: list[tuple[str, int, tuple[str, str]]], vocabulary: Vocabulary, rated: bool) -> LabelUse:
    """Sum up the spellings of one label under its commonest, and say whether its meaning is settled."""
    word, _, (emotion, valence) = max(tally, key=lambda entry: entry[1])
    settled = all(meaning[1] for _, _, meaning in tally) or (rated and bool(emotion))
    return LabelUse(
        word, sum(count for _, count, _ in tally), emotion, valence, settled or vocabulary.is_decided(word)
    )


def _as_emotion(word: str) -> tuple[str, str]:
    """Return a word's emotion and valence. An unknown word is an emotion of its own, with no valence."""
    return meaning_of(word) or (" ".join(word.lower().split()), "")


def _ratings(numbers: list[float], thresholds: Thresholds | None) -> Ratings:
    """Describe the ratings' range and thresholds. With none given, a usual scale is cut at its middle."""
    lowest, highest = min(numbers), max(numbers)
    if thresholds is None and (scale := scale_spanned_by(numbers, USUAL_SCALES)):
        middle = sum(scale) / 2
        return Ratings(lowest, highest, Thresholds(negative_below=middle, positive_above=middle), scale)
    return Ratings(lowest, highest, thresholds)


def _valence_of_rating(rating: float, thresholds: Thresholds | None) -> str:
    if thresholds is None:
        return ""
    if rating < thresholds.negative_below:
        return NEGATIVE
    return POSITIVE if rating > thresholds.positive_above else NEUTRAL
