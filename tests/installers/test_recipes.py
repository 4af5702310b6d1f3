"""Quick checks of what goes into the installers."""

import ast
import re
import runpy
import shutil
import subprocess
import sys
import tomllib
from fnmatch import fnmatchcase
from importlib.resources import files
from pathlib import Path
from types import SimpleNamespace

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from installers.debian_system import CHECKOUT


@pytest.fixture
def builder(monkeypatch, tmp_path):
    monkeypatch.setenv("XEMO_BUILD_CACHE", str(tmp_path))
    monkeypatch.syspath_prepend(CHECKOUT / "packaging/builder")


@pytest.mark.parametrize("system", ["deb", "windows", "macos"])
def test_the_lock_files_pin_every_dependency(system):
    lines = (CHECKOUT / f"packaging/locks/{system}-libraries.txt").read_text().splitlines()[1:]
    pins = dict(line.split()[0].split("==") for line in lines)
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text("utf-8"))["project"]
    for wanted in map(Requirement, project["dependencies"]):
        pin = pins.get(canonicalize_name(wanted.name))
        assert pin and pin in wanted.specifier, f"{wanted}: run `packaging/build lock`"


def test_every_pin_has_a_hash_and_no_address():
    for lock in (CHECKOUT / "packaging/locks").glob("*.txt"):
        for line in lock.read_text().splitlines()[1:]:
            assert re.search(r"( --hash=sha256:|\[sha256=)[0-9a-f]{64}\]?$", line), f"{lock.name}: {line}"
            assert "/" not in line


def test_no_module_that_the_app_imports_is_pruned(builder):
    import prune

    names = set()
    for path in (*CHECKOUT.glob("engine/**/*.py"), *CHECKOUT.glob("xemo_gui/**/*.py")):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                names |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                names |= {f"{node.module}.{alias.name}" for alias in node.names}
    pruned = (prune._LIBRARIES + prune._STANDARD_LIBRARY).split()
    folders = {f"{name.replace('.', '/')}/" for name in names}
    assert {each for each in folders for pattern in pruned if fnmatchcase(each, f"{pattern}/*")} == set()


def test_pythons_version_is_set_in_one_place(builder):
    from targets import PYTHON_VERSION

    for recipe in ("packaging/windows/setup.nsi", ".github/workflows/release.yml"):
        assert not re.search(r"python3\.?\d", (CHECKOUT / recipe).read_text())
    for lock in (CHECKOUT / "packaging/locks").glob("*-python.txt"):
        assert f"\npython={PYTHON_VERSION}." in lock.read_text()
    assert f'"python={PYTHON_VERSION}"' in (CHECKOUT / "packaging/build").read_text()


def test_the_manual_names_the_oldest_macos_that_the_app_accepts(builder):
    from targets import OLDEST_MACOS

    assert f"macOS {OLDEST_MACOS} or later" in (CHECKOUT / "docs/install.md").read_text("utf-8")


@pytest.mark.skipif(not (shutil.which("dpkg") and shutil.which("readelf")), reason="needs Debian's binutils")
def test_debians_list_names_each_library_that_qt_is_linked_to():
    """One that merely comes with another package may not in the next release."""
    qt = Path(files("PySide6"), "Qt")
    waiting = {*qt.glob("plugins/multimedia/*ffmpeg*"), qt / "plugins/platforms/libqxcb.so"}
    needed = set()
    while waiting:
        shown = subprocess.check_output(["readelf", "--dynamic", *waiting], text=True)
        new = set(re.findall(r"\(NEEDED\).*\[(.+)\]", shown)) - needed
        needed |= new
        waiting = {qt / "lib" / name for name in new if (qt / "lib" / name).exists()}
    outside = [f"*-linux-gnu/{name}" for name in needed if not (qt / "lib" / name).exists()]
    owners = subprocess.check_output(["dpkg", "--search", *outside], text=True).splitlines()
    packages = {line.partition(":")[0].removesuffix("t64") for line in owners if "diversion" not in line}
    listed = (CHECKOUT / "scripts/debian-app.txt").read_text().split()
    assert packages - {*listed, "libc6", "libgcc-s1", "libstdc++6"} == set()


@pytest.mark.parametrize(
    ("machine", "python", "refused"), [("x86_64", 14, True), ("x86_64", 13, False), ("arm64", 14, False)]
)
def test_an_intel_mac_is_told_which_python_it_needs(monkeypatch, machine, python, refused):
    interface = SimpleNamespace(BuildHookInterface=object)
    monkeypatch.setitem(sys.modules, "hatchling.builders.hooks.plugin.interface", interface)
    problem_of = runpy.run_path(CHECKOUT / "packaging/hatch_build.py")["problem_of"]
    assert ("needs Python 3.11, 3.12 or 3.13" in problem_of("darwin", machine, (3, python))) == refused


@pytest.mark.parametrize(
    ("metadata", "refusal"),
    [
        ("License-Expression: GPL-3.0-only", "cannot ship"),
        ("License-Expression: MIT AND AGPL-3.0-or-later", "cannot ship"),
        ("License: GPLv2", "cannot ship"),
        (
            "License: See LICENSE\nClassifier: License :: OSI Approved :: GNU General Public License v3",
            "cannot ship",
        ),
        ("Summary: says nothing", "states no licence"),
        ("License-Expression: LGPL-3.0-only OR GPL-2.0-only", None),
        ("Classifier: License :: OSI Approved :: GNU Lesser General Public License v3 (LGPLv3)", None),
    ],
)
def test_a_library_ships_only_under_a_known_licence_other_than_the_gpl(builder, tmp_path, metadata, refusal):
    import licences
    from targets import DEB

    record = tmp_path / DEB.site_packages / "some-1.0.dist-info"
    record.mkdir(parents=True)
    (record / "METADATA").write_text(f"Name: some\nVersion: 1.0\n{metadata}\n")
    if refusal:
        with pytest.raises(SystemExit, match=refusal):
            licences.gather(DEB, tmp_path)
    else:
        licences.gather(DEB, tmp_path)
        assert "LGPL" in (record.parent / licences.FOLDER / "some.txt").read_text()
