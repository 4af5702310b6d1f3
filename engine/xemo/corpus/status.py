"""Whether each recording can be used, and if not, why."""

from collections.abc import Sequence

from xemo.audio.signal import UnusableAudio
from xemo.corpus.clips import Recording
from xemo.corpus.passages import FilePass, plan_passes
from xemo.parallel import map_on_cores
from xemo.progress import SILENT, Progress

OK = "ok"


def check_recordings(recordings: Sequence[Recording], progress: Progress = SILENT) -> list[str]:
    """For each recording, OK or the reason why it is skipped."""

    def check(file: FilePass) -> dict[int, str]:
        statuses = {}
        try:
            for part, found in file.read(progress):
                statuses[file.positions[part]] = found if isinstance(found, str) else OK
                if len(statuses) == len(file.positions):
                    break
        except UnusableAudio as reason:
            return dict.fromkeys(file.positions, str(reason))
        return statuses

    statuses: dict[int, str] = {}
    for checked in map_on_cores(check, plan_passes(recordings)):
        statuses.update(checked)
        progress.update(len(statuses) / len(recordings), "Checking the audio")
    return [statuses[position] for position in range(len(recordings))]
