"""Export as ONNX, on the Results page."""

import threading
from pathlib import Path

import pytest

from xemo.export.onnx import file
from xemo.features.pretrained.store import open_session
from xemo.model.file import load_model
from xemo.model.starter import load_starter

GOLDEN = Path(__file__).parents[1] / "golden"


@pytest.fixture
def results(window, answer, tmp_path):
    answer(tmp_path / "model.onnx")
    return window.show_page("results")


@pytest.mark.parametrize("own", [None, GOLDEN / "0.1.0" / "taught.xemo"], ids=["starter", "own"])
def test_the_model_in_use_is_exported(own, results, encoders, click, until, tmp_path):
    results.project.set_model(own and load_model(own))
    click(results.export_button)
    until(lambda: not results.job.runner.busy)
    assert results.job.notice.text().startswith(f"Saved as {tmp_path / 'model.onnx'}. ")
    assert ("licences" if own else "non-commercial") in results.job.notice.text()
    description = open_session((tmp_path / "model.onnx").read_bytes()).get_modelmeta().description
    assert description == (load_model(own) if own else load_starter()).card.signature


def test_another_method_is_refused_before_any_work(results, click):
    results.project.set_model(load_model(GOLDEN / "model-1" / "shla.xemo"))
    click(results.export_button)
    assert "method auto" in results.job.notice.text()
    assert not results.job.runner.busy


def test_cancel_leaves_no_file(results, encoders, click, until, monkeypatch, tmp_path):
    reached, cancelled, describe = threading.Event(), threading.Event(), file.metadata_of

    def wait_for_the_click(*arguments):
        reached.set()
        cancelled.wait()
        return describe(*arguments)

    monkeypatch.setattr(file, "metadata_of", wait_for_the_click)
    results.project.set_model(load_model(GOLDEN / "0.1.0" / "taught.xemo"))
    click(results.export_button)
    try:
        until(lambda: reached.is_set() or not results.job.runner.busy)
        click(results.job.cancel_button)
    finally:
        cancelled.set()
    until(lambda: not any(each.name.startswith("xemo") for each in threading.enumerate()))
    assert not list(tmp_path.iterdir())
