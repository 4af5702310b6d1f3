"""Quick checks of what goes into the installers."""

import tomllib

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
    pins = dict(line.split("==") for line in lines)
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text("utf-8"))["project"]
    for wanted in map(Requirement, project["dependencies"]):
        pin = pins.get(canonicalize_name(wanted.name))
        assert pin and pin in wanted.specifier, f"{wanted}: run `packaging/build lock`"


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
