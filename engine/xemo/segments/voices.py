"""Who speaks when in a long recording: what was found, and what the user has said of it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from xemo.corpus.clips import Recording
from xemo.data.arrays import Matrix

OK = "ok"
OVERLAP = "left out: two voices at once"
LEFT_OUT = "left out: not wanted"
VOICE_LEFT_OUT = "left out: this voice is not wanted"
MOST_VOICES = 12
SECONDS_FOR_TWO_VOICES = 10
"""A shorter recording has too little speech to tell two voices from one, and is taken for one person's."""


@dataclass(frozen=True, slots=True, order=True)
class Turn:
    """One utterance of one voice."""

    start: float
    end: float
    voice: int
    """Voices are counted from 1 within each recording."""
    status: str = OK
    """This is `OK`, `OVERLAP`, `LEFT_OUT` by hand, or the reason why the sound gets no class."""
    other_voice: int = 0
    """This is the second voice in an overlap, and otherwise 0."""
    is_taken_back: bool = False
    """Whether the user has said that it counts, which overrules the check for whispers and other sounds."""


@dataclass(frozen=True)
class VoiceChoice:
    """What the user has said of one voice: its name, and whether it is left out."""

    name: str = ""
    left_out: bool = False
    everywhere: bool = True
    """Whether it holds for the same voice in other recordings, where that has no choice of its own."""
    voiceprint: tuple[tuple[float, ...], ...] = field(default=(), repr=False)
    """Some of the voice's embeddings, by which it is known where its own recording is not heard."""


@dataclass(frozen=True)
class Diarisation:
    """Who speaks when in one recording. The mappings are keyed by a voice's number."""

    turns: tuple[Turn, ...]
    channels: Mapping[int, int] = field(default_factory=dict)
    """This has each voice's channel, where each party has a channel to itself."""
    names: Mapping[int, str] = field(default_factory=dict)
    """These are the names that a transcript gives."""
    choices: Mapping[int, VoiceChoice] = field(default_factory=dict)
    on_tracks: bool = False
    """Whether `channels` are positions among the recording's separate tracks, and not its channels."""

    def sound_of(self, voice: int, whole: Recording) -> Recording:
        """Return the channel or track of a recording on which a voice is heard best."""
        if not self.on_tracks:
            return replace(whole, channel=self.channels.get(voice, whole.channel))
        # Corrections outlast the tracks that they were made on. Without those, the mix is heard.
        has_tracks = set(self.channels.values()) == set(range(len(whole.tracks)))
        return replace(whole, track=self.channels.get(voice) if has_tracks else None)

    @property
    def seconds(self) -> dict[int, float]:
        """How long each voice speaks, in the order of their numbers."""
        seconds = dict.fromkeys(sorted({turn.voice for turn in self.turns}), 0.0)
        for turn in self.turns:
            seconds[turn.voice] += turn.end - turn.start
        return seconds


@dataclass(frozen=True, eq=False)
class Voice:
    """One voice in one recording."""

    path: Path
    key: str
    """The recording's key in `VoiceSettings`. See `xemo.segments.recording_keys`."""
    diarisation: Diarisation = field(repr=False)
    number: int
    speaker: str
    group: int
    """The voices of other recordings that were matched with this one have the same group."""
    left_out: bool = False
    recurs: bool = False
    """Whether it turns up in most participants' recordings, as an interviewer does."""
    is_main: bool = False
    """Whether the recording's speaker and columns are about it."""
    voiceprint: Matrix | None = field(default=None, repr=False)
    owner: str = ""
    """The main voice has here the speaker that the file's name or a table gives."""
    is_known: bool = False
    """Whether it is the main voice by more than a guess, such as by its name or that of its track."""


@dataclass(frozen=True)
class VoiceSettings:
    """How voices are to be found, and all that the user has corrected or chosen."""

    count: int | None = None
    """This is the number of voices in each recording. With None, XEmo counts them."""
    without: tuple[Path, ...] = ()
    """These are samples of voices to leave out."""
    transcripts: bool = False
    """Whether to take the turns and names of a transcript that lies beside a recording."""
    counts: Mapping[str, int] = field(default_factory=dict)
    """These are the numbers of voices that the user gave for single recordings, by key."""
    kept: Mapping[str, Diarisation] = field(default_factory=dict)
    """These are the recordings that the user has corrected or chosen in, by key. Their turns stay."""
    transcribed: Mapping[str, Diarisation] = field(default_factory=dict)
    """These are the turns of transcripts that stayed behind when the project was handed over, by key."""
    earlier_search: bool = False
    """Whether to find the voices as the release with project format 2 did.

    That search cuts speech differently, and the labels by ear in such a project rest on its cuts. It hears
    each utterance alone, knows no timbre, and passes over recordings of up to 30 s unless it is asked.
    """

    @property
    def keys(self) -> list[str]:
        """The keys of all recordings that these settings say something about."""
        return [*self.kept, *self.counts, *self.transcribed]

    def changed(self, **changes: Any) -> "VoiceSettings":
        return replace(self, **changes)

    def keeping(self, key: str, diarisation: Diarisation) -> "VoiceSettings":
        """Return the settings with these turns kept for the recording that has this key."""
        return replace(self, kept={**self.kept, key: diarisation})

    def choosing(self, voice: Voice, choice: VoiceChoice) -> "VoiceSettings":
        """Return the settings with a choice for one voice, which also keeps its recording's turns."""
        found = self.kept.get(voice.key, voice.diarisation)
        return self.keeping(voice.key, replace(found, choices={**found.choices, voice.number: choice}))
