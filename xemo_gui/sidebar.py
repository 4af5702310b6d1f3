"""The sidebar: the project's name, the pages grouped by job, the study's steps, and the model in use."""

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QFrame, QListWidget, QListWidgetItem, QPushButton, QWidget

from xemo.language import tr
from xemo_gui.pages.registry import PAGES, STUDY
from xemo_gui.theme import icon, look
from xemo_gui.widgets.basics import column, label, panel, tooltip
from xemo_gui.workspace.project import Project
from xemo_gui.workspace.steps import done_steps, next_step

_WIDTH, _MARGIN = 180, 10
_ICON_SIZE = QSize(22, 22)
_HEADING_HEIGHT, _BUTTON_HEIGHT = 34, 44


class Sidebar(QFrame):
    """Lists the pages. A step of the study has its number as its icon, and a tick once it is done."""

    page_chosen = Signal(str)
    next_wanted = Signal()

    def __init__(self, project: Project) -> None:
        super().__init__()
        self._project = project
        self.project_name, self.model_name = label(kind="heading", wrap=False), label(kind="muted")
        self.on_air = label(tr("● The microphone is on"))
        self.on_air.hide()
        self.next_button = QPushButton(autoDefault=True)
        self.next_button.setObjectName("nextStep")
        self.list = QListWidget()
        self.list.setIconSize(_ICON_SIZE)
        self.list.setObjectName("pages")
        self.list.setAccessibleName(tr("Pages"))
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.items: dict[str, QListWidgetItem] = {}
        self._list_pages()
        self.setObjectName("sidebar")
        self.setFixedWidth(_WIDTH)
        inset = (_MARGIN, 0, 0, 0)
        top = column(label(tr("Project"), "group"), self.project_name, spacing=0, margins=inset)
        model = label(tr("Model in use"), "group")
        bottom = column(self.on_air, model, self.model_name, spacing=2, margins=inset)
        self.setLayout(column(top, (self.list, 1), bottom, margins=(_MARGIN, 12, _MARGIN, 14)))

        self.list.currentItemChanged.connect(lambda: self.page_chosen.emit(self.current_page))
        self.next_button.clicked.connect(self.next_wanted)
        look.changed.connect(self._show_steps)

    @property
    def current_page(self) -> str:
        return str(self.list.currentItem().data(Qt.ItemDataRole.UserRole))

    def choose(self, page: str) -> None:
        self.list.setCurrentItem(self.items[page])

    def follow(self, project: Project) -> None:
        """Show this project from now on, in place of the one before."""
        self._project, path = project, project.database.path
        name = path.stem if path else tr("Not saved")
        self.project_name.ensurePolished()
        room = _WIDTH - 3 * _MARGIN - 2
        shortened = self.project_name.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, room)
        self.project_name.setText(shortened)
        self.project_name.setToolTip(tooltip(str(path)) if path else "")
        project.model_changed.connect(self._name_model)
        project.plan_changed.connect(self._show_steps)
        project.state_changed.connect(self._show_steps)
        self._name_model()
        self._show_steps()

    def _list_pages(self) -> None:
        """Add a row for each page, a heading above each group, and the Next button under the study."""
        group = ""
        for name, page in PAGES.items():
            if page.group != group:
                if group == STUDY:
                    self._add_row(self.next_button, _BUTTON_HEIGHT)
                group = page.group
                heading = label(group, "group", wrap=False)
                heading.setAlignment(Qt.AlignmentFlag.AlignBottom)
                self._add_row(heading, _HEADING_HEIGHT)
            self.items[name] = QListWidgetItem(page.title, self.list)
            self.items[name].setData(Qt.ItemDataRole.UserRole, name)

    def _add_row(self, content: QWidget, height: int) -> None:
        """Add a row that is no page, and which the arrow keys therefore pass over."""
        item = QListWidgetItem(self.list)
        item.setFlags(Qt.ItemFlag.NoItemFlags)
        item.setSizeHint(QSize(0, height))
        self.list.setItemWidget(item, panel(column(content, margins=(1, 0, 0, 0))))

    def _show_steps(self) -> None:
        """Draw each page's icon, with the state of the study's steps, and offer the next step."""
        done, coming = done_steps(self._project), next_step(self._project)
        for name, page in PAGES.items():
            if page.group != STUDY:
                picture, state = icon(page.icon), "{}"
            elif name in done:
                picture, state = icon("check-circle", "accent"), tr("{}: done")
            elif coming and name == coming.step:
                picture, state = icon(f"{page.icon}-outline", "accent"), tr("{}: next")
            else:
                picture, state = icon(f"{page.icon}-outline", "muted"), tr("{}: not done yet")
            # Qt would tint the icon of the chosen row.
            drawn = QIcon(picture.pixmap(_ICON_SIZE, 2))
            drawn.addPixmap(drawn.pixmap(_ICON_SIZE, 2), QIcon.Mode.Selected)
            item, described = self.items[name], state.format(page.title)
            item.setIcon(drawn)
            item.setData(Qt.ItemDataRole.AccessibleTextRole, described)
            item.setToolTip(described if page.group == STUDY else "")
        # The button stays in its place, so that the pages below it do not move.
        self.next_button.setText(coming.text if coming else tr("All steps are done"))
        self.next_button.setEnabled(coming is not None)

    def _name_model(self) -> None:
        self.model_name.setText(self._project.model_title)
