"""From the Debian app's first start to two reports, offline and with real clicks. The tests go in order.

They leave a picture of the screen at each click.
"""

import html
import shutil

import pytest

from installers.newcomer import Newcomer
from installers.test_deb import DATA, PYTHON, debian_with
from installers.trial import installer, wait_for
from planted_study import GROUPS, planted_study
from study import KEYS
from xemo.labelling.batch import FOR_A_STUDY

pytestmark = pytest.mark.slow
MOST_CLICKS = 10
BROWSER = '#!/bin/sh\nprintf %s "$1" > "$HOME/.opened"\n'
"""This stands in for `xdg-open`, since the clean system has no desktop and no browser."""


@pytest.fixture(scope="module")
def system(corpora, tmp_path_factory):
    with debian_with(installer("deb"), corpora, tmp_path_factory.mktemp("first study")) as system:
        folder, sheet = planted_study(corpora / "nemo", system.home)
        shutil.move(sheet, folder)
        (opener := system.root / "usr/bin/xdg-open").write_text(BROWSER)
        opener.chmod(0o755)
        yield system


@pytest.fixture(scope="module")
def user(system, tmp_path_factory):
    assert not (system.home / DATA).exists()
    return Newcomer(system, PYTHON, tmp_path_factory.mktemp("pictures"))


def opened_report(system, user, name):
    """Accept the name that the file dialog offers, open the report, and return its text."""
    user.click("Save")
    user.click("Open it")
    opened = system.home / ".opened"
    wait_for(
        lambda: opened.exists() and opened.read_text().replace("%20", " ").endswith(f"/home/user/{name}")
    )
    return html.unescape((system.home / name).read_text("utf-8"))


def test_the_first_start_leads_to_the_examples_report(system, user, tmp_path):
    user.click("See an example")
    user.click("Save the report…")
    report = opened_report(system, user, "Example report.html")
    (tmp_path / "example.html").write_bytes((system.home / "Example report.html").read_bytes())
    assert "simulated" in report
    assert "data:image/svg+xml" in report


def test_a_folder_with_a_sheet_leads_to_a_checked_report_in_ten_clicks(system, user, tmp_path):
    user.clicks.clear()
    for text in ("Next: add a folder", "Interviews", "Choose", "Confirm and analyse"):
        user.click(text)
    for text in ("Yes: leave out everywhere", "Next: check by ear", "No, I cannot tell"):
        user.click(text)
    wait_for(lambda: user.screen["clip"])
    user.take_picture("the first label")
    for given in range(FOR_A_STUDY):
        name, visit = user.screen["clip"].split("_")
        usual = "positive" if (GROUPS[name], visit) == ("treatment", "after") else "negative"
        user.press(KEYS[usual if given % 5 else "neutral"])
        wait_for(lambda given=given: user.screen["labels"] > given)
    user.click("Next: save a report")
    report = opened_report(system, user, "Interviews report.html")
    (tmp_path / "report.html").write_bytes((system.home / "Interviews report.html").read_bytes())
    assert len(user.clicks) <= MOST_CLICKS, user.clicks
    assert "was more positive for “treatment” than for “control”" in report
    assert "corrected by ear" in report
    assert f"A listener labelled {FOR_A_STUDY} utterances" in report
    assert user.screen["next"] == "All steps are done"
    user.quit()
    assert not (system.home / DATA / "errors.log").exists()
