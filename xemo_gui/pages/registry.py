"""The window's pages, in the order of the sidebar, and the groups that they stand in."""

from typing import NamedTuple

from xemo.language import tr

STUDY, MODELS, MICROPHONE = tr("Your study"), tr("Models"), tr("Microphone")


class PageEntry(NamedTuple):
    """What the window knows about a page before it is built."""

    title: str
    group: str
    icon: str
    class_name: str
    """The page's module under `xemo_gui.pages`, a colon, and its class."""


PAGES = {
    "start": PageEntry(tr("Start"), "", "home-outline", "start.page:StartPage"),
    "recordings": PageEntry(tr("Recordings"), STUDY, "numeric-1-circle", "recordings.page:RecordingsPage"),
    "check": PageEntry(tr("Check by ear"), STUDY, "numeric-2-circle", "check.page:CheckPage"),
    "study": PageEntry(tr("Findings"), STUDY, "numeric-3-circle", "study.page:StudyPage"),
    "corpora": PageEntry(tr("Corpora"), MODELS, "folder-music-outline", "corpora.page:CorporaPage"),
    "train": PageEntry(tr("Train"), MODELS, "school-outline", "train.page:TrainPage"),
    "results": PageEntry(tr("Results"), MODELS, "chart-box-outline", "results.page:ResultsPage"),
    "compare": PageEntry(tr("Compare"), MODELS, "scale-balance", "compare.page:ComparePage"),
    "live": PageEntry(tr("Live"), MICROPHONE, "microphone-outline", "live.page:LivePage"),
}
"""A project remembers its open page by these keys, so they stay the same when a title changes."""
