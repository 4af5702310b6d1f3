"""Finding the tiers of TextGrid and ELAN files that hold words or turns, and whose they are."""

import re
from collections import defaultdict
from dataclasses import replace
from itertools import combinations

from xemo.annotations.intervals import Tier, coinciding
from xemo.annotations.transcripts.cues import Cue, plain, words_in
from xemo.text.emotions import meaning_of


def _any_of(words: str) -> re.Pattern[str]:
    """Compile a pattern that finds any of these alternatives as a whole word, in any case."""
    return re.compile(rf"(?<![^\W_])(?:{words})(?![^\W_])", re.IGNORECASE)


_WORDS = _any_of(
    r"words?|trans[ck]ri[^\W_]*|utt(?:erances?)?|ort(?:ho[^\W_]*)?|te?xte?|tx|sentences?|phrases?|speech|ipus?"
    r"|mots?|w[oö]rter|palabras"
)
_SPEAKERS = _any_of("speakers?|spk|who|turns?|sprecher|locuteur|hablante")
_OTHER_THINGS = _any_of(
    r"(?:emoti|phon|syll|transl|gloss|morph|comment|gest|proso|laugh|silen)[^\W_]*|valence|arousal|affect"
    r"|labels?|cod(?:es?|ing|er ?\d*)|rater ?\d*|notes?|noises?|events?|tones?|topics?|gaze|ipa|mau|kan|pos"
    r"|ref|ft|ge|mb|ps"
)
_SECTIONS = _any_of("sections?|questions?|tasks?|parts?|phases?|blocks?|items?|conditions?")
_SLOWEST_SECONDS_PER_WORD = 1.5
_NOT_SAID = re.compile(r"<p:?>|<eps>|<?sil>?|sp|silent|[#_+]")


def read_tier_cues(tiers: list[Tier]) -> list[Cue]:
    """Return cues from the best tier of each speaker, and none from labels, sections, phones or glosses."""
    tiers = [
        replace(tier, intervals=said)
        for tier in tiers
        if not (_OTHER_THINGS.search(tier.name) or (_SECTIONS.search(tier.name) and _is_sparse(tier)))
        and (said := [each for each in tier.intervals if not _NOT_SAID.fullmatch(each.text)])
    ]
    of_speakers = [tier for tier in tiers if _SPEAKERS.fullmatch(tier.name) and not _has_words(tier)]
    by_speaker = defaultdict(list)
    for tier in tiers:
        if tier not in of_speakers:
            by_speaker[tier.participant or _WORDS.sub("", tier.name).strip(" _-–.:/()[]")].append(tier)
    best = {
        plain(name): max(
            own, key=lambda tier: (_has_words(tier), bool(_WORDS.search(tier.name)), len(tier.intervals))
        )
        for name, own in by_speaker.items()
    }
    people = {name: tier for name, tier in best.items() if tier.participant} or _taking_turns(best)
    if not any(map(_has_words, people.values())):
        wordy = [tier for tier in best.values() if _has_words(tier)]
        people |= {"": max(wordy, key=lambda tier: len(tier.intervals))} if wordy else {}
    cues = [
        Cue(start, end, "", plain(name)) for tier in of_speakers[:1] for start, end, name in tier.intervals
    ]
    for name, tier in people.items():
        has_words = _has_words(tier)
        cues += [
            Cue(start, end, plain(text) if has_words else "", name) for start, end, text in tier.intervals
        ]
    return cues


def _has_words(tier: Tier) -> bool:
    """Say whether a tier holds what was said, going by its name and by how varied its texts are."""
    texts = [each.text for each in tier.intervals]
    if tier.glosses or 2 * sum(bool(meaning_of(text)) for text in texts) > len(texts):
        return False
    is_varied = len(set(texts)) > min(len(texts) / 2, 50)
    is_long = sum(len(words_in(plain(text))) for text in texts) > 2 * len(texts)
    return bool(_WORDS.search(tier.name)) or (
        is_varied and (is_long or len(texts) > 20) and not _is_sparse(tier)
    )


def _is_sparse(tier: Tier) -> bool:
    """Say whether a tier has too few words for its time to be speech, as the titles of sections have."""
    words = sum(len(words_in(plain(each.text))) for each in tier.intervals)
    return sum(each.end - each.start for each in tier.intervals) > _SLOWEST_SECONDS_PER_WORD * words


def _taking_turns(tiers: dict[str, Tier]) -> dict[str, Tier]:
    """Return the tiers if they seem to be named after people, which they do if they seldom coincide."""
    named = {name: tier for name, tier in tiers.items() if name}
    for one, other in combinations(named.values(), 2):
        fewer, more = sorted((one.intervals, other.intervals), key=len)
        if sum(bool(coinciding(each, more)) for each in fewer) > 0.8 * len(fewer):
            return {}
    return named if len(named) > 1 else {}
