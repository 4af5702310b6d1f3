"""What the user can do when the speech encoder cannot be downloaded."""

from collections.abc import Callable
from functools import partial

from xemo.features import smile
from xemo.features.encoders import install_from
from xemo.features.pretrained.store import EncoderUnavailable
from xemo.language import tr
from xemo_gui.widgets.basics import button
from xemo_gui.widgets.file_dialogs import ask_folder
from xemo_gui.widgets.job_bar import JobBar


def offer_encoder_help(
    job: JobBar, retry: Callable[[], object], use_opensmile: Callable[[], object] | None = None
) -> None:
    """Add buttons that offer a way forward whenever this job fails to download the encoder."""

    def take_from_folder(repository: str) -> None:
        if folder := ask_folder(job, tr("Choose the folder that holds {}").format(repository)):
            job.runner.start(lambda progress: install_from(folder, progress), lambda _: retry())

    def offer(error: Exception) -> None:
        if isinstance(error, EncoderUnavailable):
            choose = partial(take_from_folder, error.repository)
            buttons = [button(tr("Choose a folder…"), "folder-open-outline", choose)]
            if use_opensmile and smile.is_installed():
                buttons.append(
                    button(tr("Use simpler features (openSMILE)"), "swap-horizontal", use_opensmile)
                )
            job.notice.say(str(error), *buttons, problem=True)

    job.runner.failed.connect(offer)
