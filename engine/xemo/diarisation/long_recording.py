"""The turns and segments of one recording that is long enough to hold several voices."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from xemo.audio.signal import UnusableAudio
from xemo.diarisation.channels import turns_by_channel
from xemo.diarisation.embeddings import FEATURES, Embeddings, windows_of
from xemo.diarisation.matching import FEWEST_STRETCHES
from xemo.diarisation.pieces import Source
from xemo.diarisation.tracks import turns_by_track
from xemo.diarisation.turns import Diarised, find_turns
from xemo.diarisation.voiceless import with_voiceless_turns
from xemo.features.extract import extract_features
from xemo.progress import Progress
from xemo.segments.pauses import cut_at_pauses, cut_each
from xemo.segments.recording_keys import RecordingKey
from xemo.segments.segment import Segment, Segments
from xemo.segments.voices import OK, SECONDS_FOR_TWO_VOICES, VOICE_LEFT_OUT, Diarisation, Voice, VoiceSettings


def is_long(whole: Segment, utterances: list[Segment]) -> bool:
    """Return whether a recording was cut at its pauses.

    A stretch that a tier or a table has marked never counts, since that is the user's word on who speaks.
    """
    return whole.recording.span is None and len(utterances) > 1


def could_hold_two(whole: Segment, utterances: list[Segment]) -> bool:
    """Return whether a recording is long enough for its voices to be looked for."""
    start, end = utterances[0].recording.span or (0, 0)
    return is_long(whole, utterances) or (
        whole.recording.span is None and end - start >= SECONDS_FOR_TWO_VOICES
    )


@dataclass(frozen=True)
class LongRecording:
    """A whole recording, with its utterances and all that the user has said of its voices."""

    whole: Segment
    utterances: list[Segment]
    source: Source
    transcribed: Diarisation | None
    settings: VoiceSettings
    progress: Progress
    """This lets the user cancel while the recording is decoded for its key."""

    @cached_property
    def key(self) -> str:
        """The key under which `settings` has this recording's corrections, or would get them."""
        own = RecordingKey.of(self.source.path, self.source.channel, self.progress)
        return own.among(self.settings.keys)

    def with_handed_over_turns(self) -> "LongRecording":
        """Take the turns that the sender's transcript gave, where the transcript itself is not here."""
        settings = self.settings
        if (
            settings.transcripts
            and settings.transcribed
            and not (self.transcribed or self.whole.recording.span)
        ):
            with suppress(OSError, UnusableAudio):  # The search then gives the reason.
                return replace(self, transcribed=settings.transcribed.get(self.key))
        return self

    @property
    def is_searched(self) -> bool:
        """Whether its voices are looked for."""
        # A short recording with a label is a corpus's clip, which is scored as a whole.
        is_clip, settings = self.whole.emotion or self.whole.valence, self.settings
        is_wanted = settings.without or not (is_clip or settings.count == 1 or settings.earlier_search)
        return self.has_voices or (bool(is_wanted) and could_hold_two(self.whole, self.utterances))

    @property
    def has_voices(self) -> bool:
        """Whether its rows are voices, whatever is found. Otherwise `needs_rows_for` decides."""
        if self.transcribed or self._tracks or is_long(self.whole, self.utterances):
            return True
        named = self.settings.kept, self.settings.counts
        try:
            return could_hold_two(self.whole, self.utterances) and (
                (self.settings.count or 1) > 1 or any(self.key in each for each in named if each)
            )
        except (OSError, UnusableAudio):  # The search then gives the reason.
            return True

    def needs_rows_for(self, found: Diarisation, voices: Collection[Voice]) -> bool:
        """Return whether it gets a row for each turn. A short one stays whole if all its turns are alike."""
        if self.has_voices or any(each.left_out for each in voices):
            return True
        is_mixed = len({(turn.voice, turn.status) for turn in found.turns}) > 1
        return not self.settings.earlier_search and (is_mixed or not all(each.is_main for each in voices))

    def is_long_enough_for(self, split: Diarised) -> bool:
        """Return whether it has enough speech to tell if these voices match those of another recording."""
        if self.has_voices or self.settings.earlier_search:
            return self.has_voices
        return all(len(each) >= FEWEST_STRETCHES for each in split.speech.values())

    @property
    def _tracks(self) -> list[Source]:
        """Its separate tracks, unless only a stretch or a channel of it is meant, or it cannot be heard."""
        whole = self.whole.recording
        if whole.span or whole.channel is not None or self.utterances[0].status != OK:
            return []
        return [Source(track, None, self.source.models) for track in whole.tracks]

    def _spoken(self, progress: Progress) -> list[Segment]:
        """Return its utterances. One that is short enough to stay whole is here cut like any other."""
        if is_long(self.whole, self.utterances) or self.settings.earlier_search:
            return self.utterances
        found = cut_at_pauses(Segments(map(self.whole.at, self.source.utterances(progress))), progress)
        return list(found) if found.usable else self.utterances

    def diarised(self, expected: Sequence[Embeddings], progress: Progress) -> Diarised:
        """Find the turns. They come from the user, or else a transcript, tracks, channels or the voices."""
        count = self.settings.counts.get(self.key, self.settings.count)
        given = self.settings.kept.get(self.key, self.transcribed)
        # More voices than tracks means that some people shared one, and only their sound can part them.
        if not given and (tracks := self._tracks) and 1 < (count or 2) <= len(tracks):
            by_track = turns_by_track(tracks, progress.part(0, 0.1))
            given = by_track if by_track.turns else None
        if not given and count in (None, 2):
            given = turns_by_channel(self.source, self.whole, progress.part(0, 0.1))
        if not given:
            spoken = self._spoken(progress.part(0.1, 0.1))
            spans = [each.recording.span for each in spoken if each.recording.span]
            found = find_turns(self.source, spans, count, expected, progress.part(0.1, 1))
            return with_voiceless_turns(found, spoken, progress.part(1, 1))
        cut = Segments(self._cut(given, progress.part(0.1, 0.2)))
        heard = extract_features(cut, FEATURES, progress.part(0.2, 1))
        if not len(heard.rows):
            return Diarised(given, {})
        speech = self.source.models.space.embed(windows_of(heard))
        numbers = np.array([each.turn.voice for each in heard.segments.usable if each.turn])
        return Diarised(given, {each: speech.take(numbers == each) for each in np.unique(numbers).tolist()})

    def with_two_voices(self) -> "LongRecording":
        """Return the recording as if the user had said that it has two voices, unless they gave a number."""
        counts = {self.key: self.settings.count or 2, **self.settings.counts}
        return replace(self, settings=replace(self.settings, counts=counts))

    def segments(
        self, diarisation: Diarisation, voices: dict[int, Voice], progress: Progress
    ) -> Iterator[Segment]:
        """Yield a segment for each turn, with its voice's name, and left out if the turn or voice is."""
        for each in self._cut(diarisation, progress):
            turn = each.turn
            assert turn
            if turn.status != OK:
                each = replace(each, status=turn.status)
            if voice := voices.get(turn.voice):
                recording = replace(each.recording, speaker=voice.speaker)
                status = VOICE_LEFT_OUT if voice.left_out else each.status
                each = replace(each, recording=recording, status=status, voice=voice)
            yield each

    def _cut(self, diarisation: Diarisation, progress: Progress) -> Iterator[Segment]:
        """Yield a segment for each turn. Those that are whole utterances need no decoding again."""
        known, whole = {each.recording: [each] for each in self.utterances}, self.whole.recording
        wanted = [
            replace(diarisation.sound_of(turn.voice, whole), span=(turn.start, turn.end))
            for turn in diarisation.turns
        ]
        new = [each for each in dict.fromkeys(wanted) if each not in known]
        known.update(
            zip(
                new,
                cut_each(Segments(replace(self.whole, recording=each) for each in new), progress),
                strict=True,
            )
        )
        for turn, recording in zip(diarisation.turns, wanted, strict=True):
            yield from (replace(each, turn=turn) for each in known[recording])
