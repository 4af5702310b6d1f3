"""The Compare page, which scores several methods on labelled corpora."""

from xemo.language import tr
from xemo_gui.pages.compare.tab import CompareTab
from xemo_gui.widgets.page import Page
from xemo_gui.workspace.project import Project


class ComparePage(Page):
    def __init__(self, project: Project) -> None:
        super().__init__(project)
        self.tab = CompareTab(project)
        self.tab.go_to.connect(self.go_to)
        self.lay_out(tr("Compare methods"), [], (self.tab, 1))
