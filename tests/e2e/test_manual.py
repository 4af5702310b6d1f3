"""The manual's examples run as written, its links lead somewhere, and it stays short."""

import re
import shlex
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

import xemo as api
from interviews import Interview
from made_up import folder_of, xemo
from xemo.corpus.load import load_corpus
from xemo.recipe import read_recipe

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
RELEASED = ROOT / "tests" / "golden" / "0.1.0" / "manual.md"


def examples(page):
    blocks = re.findall(r"^ *```(sh|python|toml)\n(.*?)^ *```", page.read_text("utf-8"), re.M | re.S)
    return [
        (kind, textwrap.dedent(text)) for kind, text in blocks if kind != "sh" or text.startswith("xemo ")
    ]


@pytest.fixture
def workdir(corpora, tmp_path):
    """The folders that the manual names, each with two clips of every emotion from three speakers."""
    for name in ("emodb", "nemo", "ravdess"):
        corpus, chosen = load_corpus(corpora / name), {}
        for clip in corpus.clips:
            if clip.recording.speaker in corpus.speakers[:3]:
                chosen.setdefault((clip.recording.speaker, clip.emotion), []).append(clip.recording.path)
        paths = [path for group in chosen.values() for path in group[:2]]
        folder_of(tmp_path / name, [path.name for path in paths], paths)
    clips = sorted((corpora / "turev").rglob("*.wav"))[::20]
    folder_of(tmp_path / "my-recordings", [f"{number}.wav" for number in range(len(clips))], clips)
    Interview.of([sorted((corpora / "tess").rglob("YAF*.wav"))[:4]]).save(tmp_path / "interviewer.wav")
    names = [f"P0{number}_{visit}.wav" for number in range(1, 7) for visit in ("before", "after")]
    folder_of(tmp_path / "interviews", names, clips[: len(names)])
    rows = [f"P0{number},{'treated' if number > 3 else 'control'}\n" for number in range(1, 7)]
    (tmp_path / "interviews" / "participants.csv").write_text("ID,group\n" + "".join(rows))
    return tmp_path


@pytest.mark.parametrize(
    "page", [RELEASED, *(page for page in PAGES if examples(page))], ids=lambda page: page.name
)
def test_the_examples_run(page, workdir, encoders, microphone):
    for kind, text in examples(page):
        if kind == "toml":
            (workdir / "recipe.toml").write_text(text, "utf-8")
            read_recipe(workdir / "recipe.toml")
        elif kind == "python":
            subprocess.run([sys.executable, "-c", text], cwd=workdir, check=True)
        else:
            for line in text.splitlines():
                result = xemo(*shlex.split(line, comments=True)[1:], cwd=workdir)
                assert result.returncode == 0, f"{line}\n{result.stderr}"


def test_the_examples_in_docstrings_run(workdir, corpora, encoders, monkeypatch):
    monkeypatch.chdir(workdir)
    clips = sorted((corpora / "tess").rglob("*.wav"))[::10]
    folder_of(workdir / "my-labelled-recordings", [path.name for path in clips], clips)
    for name in sorted(api.__all__, key=lambda name: name == "load_model"):
        exec(
            textwrap.dedent(getattr(api, name).__doc__.partition("Example:\n")[2]) or "assert False",
            {"xemo": api},
        )


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]


def test_the_contents_list_every_page_and_every_picture_is_shown():
    listed = re.findall(r"\]\((.*?)\)", (ROOT / "docs" / "index.md").read_text("utf-8"))
    assert sorted([*listed, "index.md"]) == sorted(page.name for page in PAGES[1:])
    shown = {name for page in PAGES for name in re.findall(r"images/(.*?)\)", page.read_text("utf-8"))}
    assert shown == {path.name for path in (ROOT / "docs" / "images").iterdir()}


def test_the_names_that_release_010_showed_are_still_in_the_manual():
    imports = re.findall(r"^from xemo\S* import (.*)", RELEASED.read_text("utf-8"), re.M)
    code = " ".join(re.findall(r"`+([^`]+)`+", "".join(page.read_text("utf-8") for page in PAGES)))
    assert set(", ".join(imports).split(", ")) <= set(re.findall(r"\w+", code))
