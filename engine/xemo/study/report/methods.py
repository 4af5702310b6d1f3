"""The methods, written from what was done to this study's recordings."""

from collections.abc import Iterable, Iterator, Sequence

from xemo import __version__
from xemo.adapt.table import METHODS
from xemo.audio.utterances import LONGEST_WHOLE_SECONDS
from xemo.data.tasks import POSITIVE, Dimension, Task
from xemo.features.sound_kinds import NOT_SPEECH, WHISPERED
from xemo.measures.contours import SHORTEST_PAUSE_SECONDS
from xemo.measures.pitch import CEILING_HZ, FLOOR_HZ
from xemo.model.model import Card
from xemo.report.provenance import citations
from xemo.results.predictions import Prediction
from xemo.segments.voices import LEFT_OUT, OK, OVERLAP, VOICE_LEFT_OUT
from xemo.steps.pipeline import POSITIVE_SHARE
from xemo.study.analysis import Study
from xemo.study.measures import AROUSAL, SADNESS, VALENCE
from xemo.study.report.prose import counted, listed
from xemo.study.report.statistical_methods import about_the_correction, about_the_model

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
    """Writes the report's methods section, and collects the works that it cites in `references`."""

    def __init__(self, study: Study) -> None:
        self._study, self._model = study, study.data.predictions.model
        self._rows = [study.data.rows[at] for each in study.observations for at in each.members.tolist()]
        self._paths = {each.recording.path for each in self._rows}
        self.references: list[str] = []
        """The works that `paragraphs` cite, in that order."""
        statistics = about_the_model(study, self._cite), about_the_correction(study, self._cite)
        parts = [self._speech(), self._measure(), *statistics, self._limits()]
        self.paragraphs = [text for part in parts if (text := " ".join(part))]

    @property
    def material(self) -> str:
        """A phrase that counts the recordings, participants, speech and utterances."""
        participants = counted(len({each.participant for each in self._study.observations}), "participant")
        recordings, utterances = counted(len(self._paths), "recording"), counted(len(self._rows), "utterance")
        return f"{recordings} of {participants}, with {_duration(self._rows)} of speech in {utterances}"

    def _cite(self, *used: str) -> str:
        """Add the named works to the references, and return their numbers in brackets."""
        works = citations(used)
        self.references += [each for each in works if each not in self.references]
        numbers = sorted(self.references.index(each) + 1 for each in works)
        return f" {numbers}" if numbers else ""

    def _speech(self) -> Iterator[str]:
        """Yield the sentences on which speech was used, and how it was found."""
        data, selection = self._study.data, self._study.data.selection
        yield f"We analysed {self.material}, using XEmo {__version__}{self._cite('xemo')}."
        for name, kept in self._study.design.filters.items():
            values = listed([f"“{each}”" if each else "no value" for each in kept], "or")
            yield f"Only speech with {values} for “{data.column(name).name}” was included."
        yield from self._sections()
        if selection.channel is not None:
            yield f"Only channel {selection.channel + 1} was used."
        if selection.tier is not None:
            yield f"Only the intervals on the tier “{selection.tier}” were used, and no recording without it."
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
        for status, kind in (WHISPERED, "whispered"), (NOT_SPEECH, "sounds other than speech"):
            if refused := [each for each in heard if each.status == status]:
                yield f"These include {_duration(refused)} that XEmo classed as {kind}."

    def _sections(self) -> Iterator[str]:
        """Yield a sentence on where each column of sections came from."""
        data, sections = self._study.data, self._study.data.selection.sections
        for name in dict.fromkeys(data.column(each).name for each in self._study.design.columns):
            if name == sections.tier:
                yield f"The sections in “{name}” were the intervals of the annotation tier with that name."
            elif data.is_section(name):
                yield f"The sections in “{name}” were marked on the timeline or by searching the transcripts."

    def _voices(self, heard: Sequence[Prediction]) -> Iterator[str]:
        """Yield the sentences on how voices were told apart, and whose speech was left out."""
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
            timbre = "" if settings.earlier_search else " and long-term spectra"
            yield (
                f"In {counted(by_sound, 'recording')}, who spoke when was found automatically, with "
                f"pyannote’s segmentation model{self._cite('pyannote')} and by clustering w2v-BERT 2.0 "
                f"features{self._cite('w2v-bert')}{timbre}."
            )
            if settings.count:
                yield f"The number of voices was set to {settings.count}."
        if by_hand := len(found.keys() & {*settings.kept, *settings.counts}):
            yield f"In {counted(by_hand, 'recording')}, voices were chosen or turns corrected by hand."
            if any(each.everywhere for kept in settings.kept.values() for each in kept.choices.values()):
                yield "A voice that was chosen there was then matched automatically in the other recordings."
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
        """Yield the sentences that define the measure."""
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
        if measure.key == SADNESS:
            yield (
                "An utterance’s score for sounding sad, from 0 to 1, was a logistic function of the model’s "
                "log-odds of sad speech against neutral, happy, surprised and angry speech together."
            )
            yield "A participant’s value in a condition was the mean over their utterances."
            return
        if (Dimension.AROUSAL if measure.key == AROUSAL else Dimension.VALENCE) in card.rated:
            definition = "was predicted by a regression on the ratings in those corpora"
        elif measure.key == VALENCE:
            definition = self._valence_definition()
        else:
            definition = "was predicted by a regression on the usual arousal of emotions, and not on ratings"
        yield f"An utterance’s {measure.name}, from −1 to +1, {definition}."
        yield "A participant’s value in a condition was the mean over their utterances."

    def _valence_definition(self) -> str:
        """Say how the valence score follows from this model's probabilities."""
        outputs, negative = self._study.data.predictions.outputs, "the probability that it sounded negative"
        if Task.VALENCE3 in outputs:
            return f"was the probability that it sounded positive less {negative}"
        not_negative = "was the probability that it sounded positive or neutral"
        if POSITIVE_SHARE in outputs:
            return (
                f"{not_negative}, times a regression’s estimate of how far it was positive and not neutral, "
                f"less {negative}"
            )
        return f"{not_negative} less {negative}"

    def _about_model(self, card: Card) -> Iterator[str]:
        """Yield the sentences on how the model was trained, adapted and taught."""
        features = self._model.feature_set.title.removesuffix(" (faster)")
        sources, method = (*card.public_sources, *card.own_sources), METHODS.get(card.method)
        model = "XEmo’s starter model" if card.public_sources else "a model"
        if card.public_sources and card.own_sources:
            model = "an extension of XEmo’s starter model"
        yield (
            f"Each utterance was analysed by {model}, which takes features from the "
            f"{features}{self._cite(card.features)} and was trained on "
            f"{listed(sources)}{self._cite(*sources)} "
            f"with the method “{card.method}”{self._cite(card.method, method.paper if method else '')}."
        )
        if self._model.corrects_rooms and self._study.data.selection.adapt:
            yield (
                "The features were corrected for echo and noise, which were estimated from each speaker’s "
                "mean in one recording or at one visit."
            )
        # The scores for arousal and sadness are neither adapted nor taught.
        if self._study.measure.key in (AROUSAL, SADNESS):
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

    def _limits(self) -> Iterator[str]:
        """Yield the sentences on what the model's estimates cannot show."""
        if self._study.measure.is_voice_measure:
            return
        yield "The model estimates how speech sounds, and not what a person feels."
        if self._study.measure.key == SADNESS:
            yield "Sounding sad is no diagnosis, and the score has not been validated against any."
        if self._model.card.public_sources and self._model.card.own_sources:
            yield "It learned at least partly from acted speech, and may be less accurate on natural speech."
        elif self._model.card.public_sources:
            yield "It learned from acted speech, and may be less accurate on natural speech."
        else:
            yield "If the corpora that it learned from are acted, it may be less accurate on natural speech."


def _duration(rows: Iterable[Prediction]) -> str:
    """Give the total length of these utterances in words, as seconds or minutes."""
    seconds = sum((each.end or 0) - (each.start or 0) for each in rows)
    return f"{seconds:.1f} seconds" if seconds < 60 else f"{seconds / 60:,.1f} minutes"
