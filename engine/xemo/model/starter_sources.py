"""The starter's corpora as sources, beside the user's own and without the target's.

Each clip counts once. One that the starter has learned already is dropped from the user's sources, unless
they give it another label or a rating. Then their version of that corpus takes the place of the starter's.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from xemo.adapt.auto.stand_ins import Roster, load_rosters, load_stand_ins
from xemo.audio.fingerprint import copies
from xemo.data.arrays import Digests, Indices, Names, groups
from xemo.data.dataset import Labelled, Unlabelled
from xemo.data.joining import joined
from xemo.data.tasks import Task
from xemo.language import tr
from xemo.model.file import load_model
from xemo.model.model import Model
from xemo.model.starter import CORPORA_FILE, MODEL_FILE, STARTER_FOLDER
from xemo.progress import SILENT, Progress

FEWEST_CORPORA = 3
"""A target that holds clips of nearly all the starter's corpora leaves them in, and is not scored on them."""
_WITHOUT = tr("The starter model learned again without its own clips of {}.")


@dataclass(frozen=True)
class StarterSources:
    """Reads the starter's corpora from the files in its folder, and combines them with a user's sources."""

    folder: Path = STARTER_FOLDER

    @cached_property
    def model(self) -> Model:
        """The starter model in this folder."""
        return load_model(self.folder / MODEL_FILE)

    @cached_property
    def _rosters(self) -> list[Roster]:
        """The hashes and labels of each corpus's clips."""
        return load_rosters(self.folder / CORPORA_FILE)

    @property
    def numbers(self) -> frozenset[int]:
        """The position of each corpus among the sources on the model's card."""
        return frozenset(range(len(self._rosters)))

    def apart_from(self, target: Unlabelled, progress: Progress = SILENT) -> frozenset[int]:
        """Return the numbers of the corpora of which the target has no clip and no speaker.

        If fewer than `FEWEST_CORPORA` would be left, return them all.
        """
        ids = target.speaker_ids
        apart = frozenset(
            number
            for number, roster in enumerate(self._rosters)
            if not np.isin(roster.speakers, ids.speakers[ids.named]).any()
            and (self._originals(roster, ids.digests, target.fingerprints, progress) < 0).all()
        )
        return apart if len(apart) >= FEWEST_CORPORA else self.numbers

    def alone(self, numbers: frozenset[int], progress: Progress) -> Labelled:
        """Return the stand-ins for the clips of these corpora."""
        stand_ins = load_stand_ins(self.folder / CORPORA_FILE, numbers, progress)
        return replace(stand_ins, fingerprints=self.model.fingerprints)

    def beside(self, own: Labelled, numbers: frozenset[int], task: Task, progress: Progress) -> Labelled:
        """Return the user's sources together with as much of these corpora as suits them.

        The user's valence for an emotion holds for the starter's clips too. Where emotions are the task, the
        model tells apart the user's, so the starter brings only its clips of those, and only if it has all.
        """
        repeated = np.zeros(len(own), bool)
        for number in sorted(numbers):
            roster = self._rosters[number]
            originals = self._originals(roster, own.speaker_ids.digests, own.fingerprints, progress)
            copied = originals >= 0
            if _adds_nothing(own.take(copied), roster, originals[copied]):
                repeated |= copied
            else:
                numbers -= {number}
        if not numbers:
            return own
        stand_ins = self.alone(numbers, progress)
        stand_ins = replace(stand_ins, valences=_valences_as_in(own, stand_ins))
        if task is Task.EMOTION:
            # A class that the starter lacks would be learned from the user's few clips against its thousands
            # of the others, and would seldom be predicted.
            if not set(own.emotions.tolist()) <= {"", *stand_ins.emotions.tolist()}:
                return own
            stand_ins = stand_ins.take(np.isin(stand_ins.emotions, own.emotions))
        new = own.take(~repeated)
        # Degraded copies of the repeated clips would otherwise pair up with the starter's own.
        degraded = new.copies and new.copies.take(
            np.isin(new.copies.speaker_ids.digests, new.speaker_ids.digests)
        )
        return joined([stand_ins, replace(new, corpora=new.corpora + len(self.numbers), copies=degraded)])

    def credited(self, model: Model, source: Labelled) -> Model:
        """Name on the card the starter's corpora that the model learned from, and in a note the others."""
        used = set(source.corpora.tolist()) & self.numbers
        origins = {str(self._rosters[number].speakers[0]).partition("/")[0] for number in used}
        public = tuple(name for name in self.model.card.public_sources if name in origins)
        notes = model.pipeline.notes
        if absent := [name for name in self.model.card.public_sources if name not in origins]:
            notes = (*notes, _WITHOUT.format(", ".join(absent)))
        card = model.card.model_copy(update={"public_sources": public})
        return replace(model, card=card, pipeline=replace(model.pipeline, notes=notes))

    def _originals(
        self, roster: Roster, digests: Digests, fingerprints: Mapping[int, bytes], progress: Progress
    ) -> Indices:
        """Return, for each clip, a position in the roster that has the same sound, or else -1."""
        positions = {digest: at for at, digest in enumerate(roster.digests.tolist())}
        originals = np.array([positions.get(digest, -1) for digest in digests.tolist()], np.intp)
        given = [fingerprints.get(digest, b"") for digest in digests.tolist()]
        known = [self.model.fingerprints.get(digest, b"") for digest in roster.digests.tolist()]
        for clip, at in copies(given, known, progress):
            if originals[clip] < 0:
                originals[clip] = at
        return originals


def _adds_nothing(clips: Labelled, roster: Roster, originals: Indices) -> bool:
    """Tell whether the user's copies of the starter's clips have the starter's labels, and no ratings."""
    valences = roster.valences[originals]
    two_way = np.array([Task.VALENCE.label("", each) for each in valences.tolist()], str)
    same_valence = (clips.valences == valences) | (clips.valences == two_way)
    agreeing = np.where(clips.emotions == "", same_valence, clips.emotions == roster.emotions[originals])
    return bool(agreeing.all()) and all(np.isnan(each).all() for each in clips.ratings.values())


def _valences_as_in(own: Labelled, stand_ins: Labelled) -> Names:
    """Give each emotion the valence that it has most often in the user's sources, if it has one there."""
    valences = stand_ins.valences.astype(object)
    for emotion, rows in groups(own.emotions):
        names, counts = np.unique(own.valences[rows], return_counts=True)
        if emotion and (usual := names[counts.argmax()]):
            valences[stand_ins.emotions == emotion] = usual
    return valences.astype(str)
