"""The ways on when the speech encoder cannot be downloaded."""

from collections.abc import Callable

from xemo.features import smile, whisper
from xemo.language import tr
from xemo_gui.widgets.basics import button
from xemo_gui.widgets.file_dialogs import ask_folder
from xemo_gui.widgets.job_bar import JobBar


def offer_encoder_help(
    job: JobBar, retry: Callable[[], object], use_opensmile: Callable[[], object] | None = None
) -> None:
    """From now on, that failure of the job comes with buttons."""

    def take_from_folder() -> None:
        if folder := ask_folder(job, tr("Choose the folder that holds whisper-small")):
            job.runner.start(lambda progress: whisper.install(progress, folder), lambda _: retry())

    def offer(error: Exception) -> None:
        if isinstance(error, whisper.EncoderUnavailable):
            buttons = [button(tr("Choose a folder…"), "folder-open-outline", take_from_folder)]
            if use_opensmile and smile.is_installed():
                buttons.append(button(tr("Use openSMILE features"), "swap-horizontal", use_opensmile))
            job.notice.say(str(error), *buttons, problem=True)

    job.runner.failed.connect(offer)
