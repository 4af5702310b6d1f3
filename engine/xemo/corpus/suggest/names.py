"""What the recordings' names say by themselves: their parts, the visit and the group."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from xemo.corpus.settings import CorpusSettings
from xemo.corpus.sources.name_parts import NameParts
from xemo.corpus.suggest.groups import propose_groups
from xemo.corpus.suggest.paths import PathReadings
from xemo.corpus.suggest.visits import Visits, leading_visit_codes, propose_visits
from xemo.progress import Progress
from xemo.text.file_names import stem_of


@dataclass(frozen=True)
class Names:
    """The parts of many names, with the visit and the group that they suggest for each."""

    parts: NameParts
    visits: Visits
    groups: Sequence[str]
    """Each name's group. The list is empty where the names suggest no groups."""

    def take(self, places: Sequence[int]) -> "Names":
        """Return the names at these places, where a name may come several times."""
        visits = replace(self.visits, values=[self.visits.values[place] for place in places])
        groups = [self.groups[place] for place in places] if self.groups else []
        return Names(self.parts.take(places), visits, groups)


def names_of(
    files: Sequence[str], paths: PathReadings, settings: CorpusSettings, progress: Progress
) -> Names:
    """Cut the files' names into parts. A public corpus's names have none, unless the user asks for one."""
    chosen = settings.speaker_columns, settings.split_by, settings.visit_column, settings.emotion_column
    if paths.public_corpus and not any(chosen):
        blank = [""] * len(files)
        return Names(NameParts.of(blank, progress), Visits(blank), [])
    parts = NameParts.of(list(map(stem_of, files)), progress)
    if settings.visit_column != "" and (codes := leading_visit_codes(parts)):
        parts = parts.with_visits(codes)
    return Names(parts, propose_visits(parts, settings.visit_column), propose_groups(files, parts))
