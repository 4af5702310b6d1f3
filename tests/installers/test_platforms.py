"""What pyproject.toml allows can be installed, and works. These tests need the package index."""

import os
import re
import subprocess
import sys
import tomllib

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version

from installers.debian_system import CHECKOUT

pytestmark = pytest.mark.slow
UV = [sys.executable, "-m", "uv", "--quiet"]
PYTHONS = ["3.11", "3.12", "3.13", "3.14"]
SYSTEMS = [
    *("x86_64-manylinux_2_35", "aarch64-manylinux_2_39"),
    *("x86_64-pc-windows-msvc", "aarch64-pc-windows-msvc"),
    *("x86_64-apple-darwin", "aarch64-apple-darwin"),
]
TESTS = [
    *("tests/e2e/test_main_job.py", "tests/e2e/test_command_line.py", "tests/e2e/test_compare.py"),
    *("tests/gui/test_every_page.py", "tests/gui/test_recordings.py", "tests/gui/test_help.py"),
    *(
        f"tests/unit/{part}"
        for part in ("audio", "classify", "corpus", "export", "features", "model", "project")
    ),
    *("tests/unit/adapt/test_contract.py", "tests/unit/test_doctor.py"),
    *("tests/e2e/test_study.py", "tests/gui/test_study_page.py", "tests/unit/study"),
]


@pytest.mark.parametrize(
    ("system", "python"),
    [(s, p) for s in SYSTEMS for p in PYTHONS if (s, p) != ("x86_64-apple-darwin", "3.14")],
)
def test_the_dependencies_resolve(system, python):
    compiled = ["--no-binary=soxr", "--no-binary=pyyaml"] if system == "aarch64-pc-windows-msvc" else []
    where = [f"--python-platform={system}", f"--python-version={python}", "--only-binary=:all:", *compiled]
    command = [*UV, "pip", "compile", CHECKOUT / "pyproject.toml", *where]
    environment = os.environ | {"MACOSX_DEPLOYMENT_TARGET": "14.4"}
    result = subprocess.run(command, capture_output=True, text=True, env=environment)
    assert result.returncode == 0, result.stderr
    assert ("opensmile==" in result.stdout) == (not compiled)


def test_the_lowest_versions_do_the_main_job_and_pass_the_tests(tmp_path):
    python = tmp_path / "env" / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
    project, lowest = CHECKOUT / "pyproject.toml", tmp_path / "lowest.txt"
    subprocess.run([*UV, "venv", "--python", sys.executable, tmp_path / "env"], check=True)
    pinning = [
        "--resolution=lowest-direct",
        "--only-binary=:all:",
        "--python",
        python,
        "--output-file",
        lowest,
    ]
    subprocess.run([*UV, "pip", "compile", project, *pinning], check=True, stdout=subprocess.DEVNULL)
    declared = tomllib.loads(project.read_text("utf-8"))["project"]
    pins = dict(re.findall(r"^([\w-]+)==(\S+)", lowest.read_text(), re.MULTILINE))
    for each in map(Requirement, declared["dependencies"]):
        # A bound that another library lifts would go untried.
        (bound,) = (bound for bound in each.specifier if bound.operator != "<")
        assert Version(pins[canonicalize_name(each.name)]) == Version(bound.version), each.name
    tools = declared["optional-dependencies"]["dev"]
    # The linter would ask for a newer rich than the app does.
    tools = [each for each in tools if not each.startswith(("import-linter", "mypy", "ruff"))]
    wanted = ["--constraint", lowest, "--editable", CHECKOUT, *tools]
    subprocess.run([*UV, "pip", "install", "--python", python, *wanted], check=True)
    tests = [python, "-m", "pytest", "-q", "-p", "no:cacheprovider", "--tb=short", *TESTS]
    assert subprocess.run(tests, cwd=CHECKOUT).returncode == 0
