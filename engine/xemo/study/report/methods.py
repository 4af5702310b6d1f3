"""The methods, written from what was done to this study's recordings."""

from collections.abc import Iterable, Iterator, Sequence

from xemo import __version__
from xemo.adapt.table import METHODS
from xemo.audio.utterances import LONGEST_WHOLE_SECONDS
from xemo.compare.publish.provenance import citations
from xemo.data.tasks import POSITIVE, Dimension, Task
from xemo.evaluate.significance import LEVEL
from xemo.measures.contours import SHORTEST_PAUSE_SECONDS
from xemo.measures.pitch import CEILING_HZ, FLOOR_HZ
from xemo.model.model import Card
from xemo.results.predictions import Prediction
from xemo.segments.voices import LEFT_OUT, OK, OVERLAP, VOICE_LEFT_OUT
from xemo.study.analysis import Study
from xemo.study.effects import Effect
from xemo.study.inference import FEWEST_PARTICIPANTS
from xemo.study.measures import AROUSAL, VALENCE

_PITCH = f"pitch, found by autocorrelation between {FLOOR_HZ} and {CEILING_HZ} Hz"
_SYLLABLES = "the number of syllables, taken as voiced peaks of power, in a second"
_PAUSES = f"silences of {SHORTEST_PAUSE_SECONDS} s or more within a turn"
_VOICE_MEASURES = {
    "pitch_median_st": f"the median of {_PITCH}",
    "pitch_range_st": f"the range from the 10th to the 90th percentile of {_PITCH}",
    "loudness_dbfs": "the mean power of the speech without its pauses",
    "speaking_rate_syll_per_s": f"{_SYLLABLES} of speech and pauses",
    "articulation_rate_syll_per_s": f"{_SYLLABLES} of speech without its pauses",
    "pauses_per_min": f"the number of {_PAUSES}, for each minute",
    "pause_mean_s": f"the mean length of {_PAUSES}",
}


class MethodsText:
    def __init__(self, study: Study) -> None:
        self._study, self._model = study, study.data.predictions.model
        self._rows = [study.data.rows[at] for each in study.observations for at in each.members.tolist()]
        self._paths = {each.recording.path for each in self._rows}
        self.references: list[str] = []
        """In the order in which `paragraphs` cite them."""
        parts = [self._speech(), self._measure(), self._statistics(), self._limits()]
        self.paragraphs = [text for part in parts if (text := " ".join(part))]

    @property
    def material(self) -> str:
        participants = counted(len({each.participant for each in self._study.observations}), "participant")
        recordings, utterances = counted(len(self._paths), "recording"), counted(len(self._rows), "utterance")
        return f"{recordings} of {participants}, with {_duration(self._rows)} of speech in {utterances}"

    def _cite(self, *used: str) -> str:
        works = citations(used)
        self.references += [each for each in works if each not in self.references]
        numbers = sorted(self.references.index(each) + 1 for each in works)
        return f" {numbers}" if numbers else ""

    def _speech(self) -> Iterator[str]:
        data, selection = self._study.data, self._study.data.selection
        yield f"We analysed {self.material}, using XEmo {__version__}{self._cite('xemo')}."
        for name, kept in self._study.design.filters.items():
            values = listed([f"“{each}”" if each else "no value" for each in kept], "or")
            yield f"Only speech with {values} for “{data.column(name).name}” was included."
        if selection.channel is not None:
            yield f"Only channel {selection.channel + 1} was used."
        if selection.tier is not None:
            yield f"Of annotated recordings, only the intervals on the tier “{selection.tier}” were used."
        elif marked := {each.path for each in data.corpus.recordings if each.span} & self._paths:
            yield f"In {counted(len(marked), 'recording')}, a table or annotation gave the stretches to use."
        yield (
            f"Speech was detected with Silero VAD{self._cite('silero')}, and any stretch of over "
            f"{LONGEST_WHOLE_SECONDS} s was cut into utterances at its pauses."
        )
        heard = [each for each in data.predictions if each.recording.path in self._paths]
        yield from self._voices(heard)
        own = set(data.rows)
        if asking := [each for each in heard if each.label and not (each.segment.voice or each in own)]:
            yield f"We left out {_duration(asking)} that a table or annotation gave to an interviewer."
        if unusable := sum(each.status != OK and not each.segment.is_left_out for each in heard):
            yield f"In these recordings, {counted(unusable, 'further segment')} held no usable speech."

    def _voices(self, heard: Sequence[Prediction]) -> Iterator[str]:
        settings = self._study.data.selection.voices
        found = {voice.key: voice.diarisation for each in heard if (voice := each.segment.voice)}
        if not found:
            yield "Voices were not separated automatically."
            return
        by_transcript = {key for key, each in found.items() if each.names}
        by_channel = {key for key, each in found.items() if each.channels} - by_transcript
        if by_transcript:
            yield f"In {counted(len(by_transcript), 'recording')}, a transcript said who spoke when."
        if by_channel:
            yield f"In {counted(len(by_channel), 'recording')}, each party had their own channel or track."
        if by_sound := len(found) - len(by_transcript) - len(by_channel):
            yield (
                f"In {counted(by_sound, 'recording')}, who spoke when was found automatically, with "
                f"pyannote’s segmentation model{self._cite('pyannote')} and by clustering w2v-BERT 2.0 "
                f"features{self._cite('w2v-bert')}."
            )
            if settings.count:
                yield f"The number of voices was set to {settings.count}."
        if by_hand := len(found.keys() & {*settings.kept, *settings.counts}):
            yield f"In {counted(by_hand, 'recording')}, voices were chosen or turns corrected by hand."
        own = set(self._study.data.rows)
        is_chosen = any(each.left_out for kept in settings.kept.values() for each in kept.choices.values())
        ways = ["matched to a sample"] * bool(settings.without) + ["chosen by hand"] * is_chosen
        left_out = {
            f"of voices that were {' or '.join(ways)}": [
                each for each in heard if each.status == VOICE_LEFT_OUT
            ],
            "of other speakers": [each for each in heard if each.status == OK and each not in own],
            "in which two people spoke at once": [each for each in heard if each.status == OVERLAP],
            "that was marked by hand": [each for each in heard if each.status == LEFT_OUT],
        }
        if any(len(each.seconds) > 1 for each in found.values()):
            yield (
                "The participant was taken to be the voice that spoke most, other than one that was left "
                "out, was named as an interviewer, or recurred in most participants’ recordings."
            )
        if parts := [f"{_duration(rows)} {reason}" for reason, rows in left_out.items() if rows]:
            yield f"We left out {listed(parts)}."

    def _measure(self) -> Iterator[str]:
        measure, card = self._study.measure, self._model.card
        if measure.is_voice_measure:
            source = self._cite("pitch") if measure.key.startswith("pitch") else ""
            yield f"{measure.title} was {_VOICE_MEASURES[measure.key]}{source}."
            yield "It was taken over all of a participant’s speech in a condition, with no model of emotion."
            return
        yield from self._about_model(card)
        if measure.share_of:
            classes = listed([f"“{each}”" for each in self._study.data.predictions.classes])
            part = "stretch of up to 4 s" if self._study.data.predictions.features.windows else "utterance"
            yield (
                f"Each {part} got the likeliest of the classes {classes}. A participant’s "
                f"value in a condition was the share of an utterance that was “{measure.share_of}”, averaged "
                "over their utterances."
            )
            if measure.share_of == POSITIVE and self._study.data.predictions.task is Task.VALENCE:
                yield "Neutral speech counts as positive there."
            return
        if (Dimension.AROUSAL if measure.key == AROUSAL else Dimension.VALENCE) in card.rated:
            definition = "was predicted by a regression on the ratings in those corpora"
        elif measure.key == VALENCE:
            definition = (
                "was the probability that it sounded positive less the probability that it sounded negative"
            )
        else:
            definition = "was predicted by a regression on the usual arousal of emotions, and not on ratings"
        yield f"An utterance’s {measure.name}, from −1 to +1, {definition}."
        yield "A participant’s value in a condition was the mean over their utterances."

    def _about_model(self, card: Card) -> Iterator[str]:
        features = self._model.feature_set.title.removesuffix(" (faster)")
        sources, method = card.public_sources or card.sources, METHODS.get(card.method)
        model = "XEmo’s starter model" if card.public_sources else "a model"
        yield (
            f"Each utterance was judged by {model}, which takes features from the "
            f"{features}{self._cite(card.features)} and was trained on "
            f"{listed(sources)}{self._cite(*sources)} "
            f"with the method “{card.method}”{self._cite(card.method, method.paper if method else '')}."
        )
        # Arousal's regression is neither adapted nor taught.
        if self._study.measure.key == AROUSAL:
            return
        if card.target is None:
            yield "The model was not adapted to these recordings as a whole."
        elif method and not method.needs_target and card.method != "auto":
            yield "That method does no adapting beyond normalising the features."
        else:
            which = "these" if card.target == self._study.data.corpus.name else "other"
            yield f"The model was adapted to {which} recordings (“{card.target}”), without their labels."
        if card.taught_by_ear:
            yield f"It was then taught with {counted(card.taught_by_ear, 'clip')} labelled by ear."
        if self._model.learns_voices and self._study.data.selection.adapt:
            yield "Its output was adjusted to each speaker, over all of that speaker’s recordings together."

    def _statistics(self) -> Iterator[str]:
        study = self._study
        baselines = listed([f"“{level}” for “{name}”" for name, level in study.baselines.items()])
        yield f"The participant was the unit of analysis. The baseline was {baselines}."
        tested = [each for each in study.effects if each.best and each.best.p is not None]
        if not tested:
            yield f"Nothing was tested, for want of {FEWEST_PARTICIPANTS} differing participants in a group."
        else:
            yield from self._tests(tested)
        if corrected := sum(each.corrected is not None for each in study.effects):
            labels = study.data.by_ear.labels
            count = sum(at in labels for each in study.observations for at in each.members.tolist())
            which = "All" if corrected == len(study.effects) else f"{corrected} of the {len(study.effects)}"
            yield (
                f"{which} differences were corrected for the model’s errors in each condition by "
                f"prediction-powered inference{self._cite('ppi')}, from a random sample of "
                f"{counted(count, 'utterance')} labelled by ear. Any that the listener could not judge were "
                "not among them. A corrected effect size errs on the small side, since its standard "
                "deviation includes the sampling of labels."
            )
            if study.measure.key == VALENCE:
                yield "A negative, neutral or positive label counted as −1, 0 or +1."

    def _tests(self, tested: Sequence[Effect]) -> Iterator[str]:
        tests = listed(list(dict.fromkeys(map(_test_of, tested))))
        welch = self._cite("welch1947") if "Welch" in tests else ""
        yield f"We tested {tests}{welch}."
        if any(each.is_paired and each.left_out for each in tested):
            yield "Participants who lacked one of a comparison’s conditions were left out of that comparison."
        yield f"Tests were two-sided, at the {LEVEL:.0%} level, and used SciPy{self._cite('scipy')}."
        if len(tested) > 1:
            yield (
                f"The p-values were adjusted for {len(tested)} comparisons by Holm’s "
                f"method{self._cite('holm1979')}; the 95% intervals were not."
            )
        changes = ", for changes in units of the changes’ standard deviation"
        paired = changes if any(each.is_paired for each in tested) else ""
        yield f"Effect sizes are Hedges’ g{self._cite('hedges1981')}{paired}."

    def _limits(self) -> Iterator[str]:
        if self._study.measure.is_voice_measure:
            return
        yield "The model estimates how speech sounds, and not what a person feels."
        if self._model.card.public_sources:
            yield "It learned from acted speech, and may be less accurate on natural speech."
        else:
            yield "If the corpora that it learned from are acted, it may be less accurate on natural speech."


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(items: Sequence[str], last: str = "and") -> str:
    return f" {last} ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def _duration(rows: Iterable[Prediction]) -> str:
    seconds = sum((each.end or 0) - (each.start or 0) for each in rows)
    return f"{seconds:.1f} seconds" if seconds < 60 else f"{seconds / 60:,.1f} minutes"


def _test_of(effect: Effect) -> str:
    if not effect.contrast.other_baseline:
        if effect.is_paired:
            return "changes within participants by the paired t-test"
        return "differences between groups by Welch’s t-test"
    if not effect.is_paired:
        return "interactions by Welch’s t-test over four separate groups"
    assert effect.best and effect.best.degrees_of_freedom
    # Only a single set of participants leaves so many degrees of freedom.
    if round(effect.best.degrees_of_freedom) == effect.participants - 1:
        return "interactions by the paired t-test on participants’ changes"
    return "interactions by Welch’s t-test on participants’ changes"
