"""Steps for tests that mark sections in the real window, and transcripts for the made-up interviews."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from xemo.results.section_search import Ending
from xemo_gui.pages.recordings.section_dialog import SectionDialog

QUESTIONS = (
    "Good morning, and thank you for coming.",
    "How did you sleep last night?",
    "Tell me about your family.",
    "And what do you do all day?",
    "That was my last question.",
)


def write_transcript(path, interview, questions=QUESTIONS):
    """Put a VTT file beside an `Interview`'s recording, in which party 0 asks these questions in order."""
    asked, cues = iter(questions), ["WEBVTT\n"]
    for number, (start, end, party) in enumerate(interview.turns):
        times = (f"00:{time // 60:02.0f}:{time % 60:06.3f}" for time in (start, end))
        words = f"Well, this is answer {number}." if party else next(asked, "I see.")
        cues.append(f"{' --> '.join(times)}\n{words}\n")
    path.with_suffix(".vtt").write_text("\n".join(cues), "utf-8")


def settled(page, until):
    """Wait until the Recordings page shows rows that follow every change, and return the page."""
    until(
        lambda: not any(each.busy for each in (page.job.runner, page.view.loader, page.view.sections.runner))
    )
    assert page.findings, page.job.notice.text()
    return page


def open_search(window, until, phrase, name, ending=Ending.NEXT_SECTION, end_phrase=""):
    """Fill in the dialog "Mark a section by searching", and return it once it shows what it would mark.

    If the Recordings page lists nothing, the project's target is listed first.
    """
    page = window.show_page("recordings")
    if not (page.findings or page.job.runner.busy):
        page.analyse_target()
    tabs = settled(page, until).tables.tabs
    tabs.setCurrentIndex([tabs.tabText(at) for at in range(tabs.count())].index("Sections"))
    QTest.mouseClick(page.sections.search_button, Qt.MouseButton.LeftButton)
    dialog = next(each for each in page.findChildren(SectionDialog) if each.isVisible())
    dialog.ending.setCurrentIndex(dialog.ending.findData(ending.value))
    for field, text in ((dialog.phrase, phrase), (dialog.end_phrase, end_phrase), (dialog.name, name)):
        field.setText(text)
    until(lambda: dialog.proposed)
    return dialog


def mark_by_searching(window, until, phrase, name, ending=Ending.NEXT_SECTION, end_phrase=""):
    """Mark a section in all the listed recordings, wait for the new rows, and return the dialog's summary."""
    dialog = open_search(window, until, phrase, name, ending, end_phrase)
    summary = dialog.summary.text()
    assert dialog.mark_button.isEnabled(), summary
    QTest.mouseClick(dialog.mark_button, Qt.MouseButton.LeftButton)
    settled(window.show_page("recordings"), until)
    return summary
