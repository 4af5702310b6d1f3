"""From recordings to segments that each hold one voice, and to their features."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

import numpy as np

from xemo.audio.fingerprint import has_copy
from xemo.audio.signal import UnusableAudio
from xemo.corpus.clips import Recording
from xemo.diarisation.embeddings import FEATURES, SPACE, Embeddings, VoiceSpace, windows_of
from xemo.diarisation.lone_voices import are_heard_in, lone_voices
from xemo.diarisation.long_recording import LongRecording, could_hold_two
from xemo.diarisation.pieces import Models, Source
from xemo.diarisation.received_voices import with_received_voices
from xemo.diarisation.speakers import Conversation, VoiceList
from xemo.errors import XemoError
from xemo.features import w2v_bert
from xemo.features.extract import Features, cut_and_extract, extract_features
from xemo.features.pretrained import segmentation
from xemo.features.registry import FeatureSet
from xemo.language import tr
from xemo.progress import SILENT, Progress
from xemo.segments.pauses import cut_each
from xemo.segments.section_columns import in_sections
from xemo.segments.sections import Sections
from xemo.segments.segment import OK, Segment, Segments
from xemo.segments.transcript_turns import transcribed_turns
from xemo.segments.transcript_words import with_words
from xemo.segments.voices import VOICE_LEFT_OUT, VoiceSettings

NOT_LOOKED_FOR = "voices were not looked for, since their encoder is not installed (xemo encoder)"
LEAST_SAMPLE_SECONDS = 3


def diarise_and_extract(
    uncut: Segments,
    features: FeatureSet,
    settings: VoiceSettings,
    progress: Progress = SILENT,
    sections: Sections | None = None,
) -> Features:
    """Cut recordings into utterances of one voice each, and return their features.

    Training and prediction both take this path, so that they hear the same utterances.
    """
    # Someone who chose other features, so as to need no download, is not made to wait for one.
    asked = features is FEATURES or settings.changed(earlier_search=False) != VoiceSettings()
    cut = cut_each(uncut, progress.part(0, 0.1))
    long = sum(len(each) for whole, each in zip(uncut, cut, strict=True) if could_hold_two(whole, each))
    split = 0.1 + 0.75 * long / max(sum(map(len, cut)), 1)
    segments = diarise(uncut, cut, settings, progress.part(0.1, split, tr("Finding the voices")), asked)
    if sections:
        segments = in_sections(segments, sections, progress.part(split, split))
    return extract_features(with_words(segments, progress), features, progress.part(split, 1))


def diarise(
    uncut: Segments,
    cut: Sequence[list[Segment]],
    settings: VoiceSettings,
    progress: Progress = SILENT,
    may_download: bool = True,
    space: VoiceSpace = SPACE,
) -> Segments:
    """Return segments that each hold one named voice. `cut` has the utterances of each of `uncut`."""
    cut, models = list(cut), Models(space)
    transcribed = transcribed_turns(uncut, cut, progress) if settings.transcripts else {}
    places = {}
    for at, whole in enumerate(uncut):
        recording = whole.recording
        mixed_in = tuple(each for each in recording.sound_files if each != recording.path)
        source = Source(recording.path, recording.channel, models, mixed_in, settings.earlier_search)
        long = LongRecording(whole, cut[at], source, transcribed.get(at), settings, progress)
        if (long := long.with_handed_over_turns()).is_searched:
            places[at] = long
    if settings.changed(earlier_search=False) == VoiceSettings(count=1) or not (places or settings.without):
        return Segments(chain(*cut))
    samples = []
    for path in settings.without:
        sample = read_sample(path, progress.part(0, 0))
        windows = windows_of(sample)
        samples.append(space.embed(replace(windows, counts=np.ones(len(windows.rows), np.intp))))
        for at in _copies_of(sample.segments, cut):
            cut[at] = [replace(each, status=VOICE_LEFT_OUT) for each in cut[at]]
            places.pop(at, None)
    if (received := with_received_voices(uncut, cut, places, settings, progress)) is not None:
        return received
    if not _install(may_download, progress.part(0, 0)):
        return Segments(
            chain(*(map(_with_note, each) if at in places else each for at, each in enumerate(cut)))
        )

    def hear(wanted: Collection[int], expected: list[Embeddings], part: Progress) -> dict[int, Conversation]:
        """Find the turns of the recordings at these places. One that cannot be read gets its reason."""
        heard = {}
        for number, at in enumerate(wanted):
            try:
                found = places[at].diarised(expected, part.item(number, len(wanted)))
                heard[at] = Conversation(uncut[at].recording, places[at].key, found)
            except UnusableAudio as reason:
                cut[at] = [replace(uncut[at], status=str(reason))]
            except OSError as error:
                cut[at] = [replace(uncut[at], status=f"unreadable: {error.strerror}")]
        return heard

    conversations = hear(places, samples, progress.part(0, 0.85))
    # Two people who were taken for one are told apart if both are heard in another part of the interview.
    speakers = [each.recording.speaker for each in uncut]
    for at, other in lone_voices({at: each.found for at, each in conversations.items()}, speakers):
        as_found, places[at] = places[at], places[at].with_two_voices()
        split = hear([at], samples, progress.part(0.85, 0.85))
        if split and as_found.is_long_enough_for(split[at].found) and are_heard_in(split[at].found, other):
            conversations |= split
        else:
            places[at] = as_found
    everyone = VoiceList([*conversations.values()], samples, settings.kept)
    # A voice that the recordings share serves as a sample, and is found where it was missed.
    if expected := everyone.expected:
        conversations = hear(conversations, [*samples, *expected], progress.part(0.85, 0.9))
        everyone = VoiceList([*conversations.values()], samples, settings.kept)
    for number, ((at, each), own) in enumerate(zip(conversations.items(), everyone.voices(), strict=True)):
        if places[at].needs_rows_for(each.found.diarisation, own.values()):
            cutting = progress.part(0.9, 1).item(number, len(conversations))
            cut[at] = list(places[at].segments(each.found.diarisation, own, cutting))
    return Segments(chain(*cut))


def _copies_of(sample: Segments, cut: Sequence[list[Segment]]) -> list[int]:
    """Return the places of the recordings that are the sample itself, which often lies among them."""
    path, sounds = sample[0].recording.path.resolve(), [*sample.fingerprints.values()]
    return [
        at
        for at, own in enumerate(cut)
        if own[0].status == OK
        and (
            own[0].recording.path.resolve() == path
            or has_copy([each.fingerprint for each in own], sounds).all()
        )
    ]


def _install(may_download: bool, progress: Progress) -> bool:
    """Download the two networks if they are missing and that is allowed. Return whether they are there."""
    missing = [store for store in (w2v_bert.STORE, segmentation.STORE) if not store.is_installed()]
    for store in missing if may_download else ():
        store.install(progress)
    return may_download or not missing


def _with_note(segment: Segment) -> Segment:
    """Add the note that voices were not looked for."""
    return replace(segment, audio_note="; ".join(filter(None, [segment.audio_note, NOT_LOOKED_FOR])))


def read_sample(path: Path, progress: Progress) -> Features:
    """Return the features of a sample of a voice. Raises XemoError unless the recording will do as one."""
    heard = cut_and_extract(Segments([Segment(Recording(path))]), FEATURES, progress)
    if not len(heard.rows):
        raise XemoError(
            tr("Cannot use {} as a sample of a voice: {}.").format(path, heard.segments[0].status)
        )
    if windows_of(heard).seconds.sum() < LEAST_SAMPLE_SECONDS:
        problem = tr("The sample {} has under {} s of speech. About 15 s is best.")
        raise XemoError(problem.format(path, LEAST_SAMPLE_SECONDS))
    return heard
