"""Sets up what the app and the tests need: Debian's libraries, and a virtual environment in .venv.

It needs only Python, and does nothing when all is in place.
"""

import hashlib
import importlib.util
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")


def prepare(*, for_tests: bool) -> Path:
    """Install whatever is missing, and return the path of the environment's Python."""
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("XEmo needs Python 3.11 or newer.")
    _install_debian_packages(["app", "tests"] if for_tests else ["app"])
    wanted = ".[dev]" if for_tests else "."
    stamp = ENVIRONMENT / ("installed-dev" if for_tests else "installed")
    state = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)).hexdigest()
    if not stamp.exists() or stamp.read_text() != state:
        print("Installing XEmo's libraries into .venv. This takes a few minutes, once.", flush=True)
        venv.create(ENVIRONMENT, with_pip=True, symlinks=sys.platform != "win32")
        _run(PYTHON, "-m", "pip", "install", "--quiet", "--editable", wanted)
        stamp.write_text(state)
    return PYTHON


def _install_debian_packages(groups: list[str]) -> None:
    """Install the missing packages that the `debian-GROUP.txt` files list, if the system has apt."""
    if not shutil.which("apt-get"):
        return
    lists = (ROOT / "scripts" / f"debian-{group}.txt" for group in groups)
    packages = [name for path in lists for name in path.read_text().split()]
    if not importlib.util.find_spec("ensurepip"):
        packages.append("python3-venv")
    # Newer releases rename some packages, and provide the old names.
    query = ["dpkg-query", "--show", "--showformat=${db:Status-Abbrev} ${Package} ${Provides}\n"]
    lines = subprocess.run(query, capture_output=True, text=True, check=True).stdout.splitlines()
    installed = {name for line in lines if line.startswith("ii") for name in line.replace(",", " ").split()}
    if missing := [name for name in packages if name not in installed]:
        print(f"Installing system packages: {' '.join(missing)}", flush=True)
        apt = [
            *([] if os.geteuid() == 0 else ["sudo"]),
            "env",
            "DEBIAN_FRONTEND=noninteractive",
            "apt-get",
            "-qq",
        ]
        _run(*apt, "update")
        _run(*apt, "install", "--no-install-recommends", *missing)


def _run(*command: str | Path) -> None:
    """Run a command in the checkout, and exit with a message if it fails."""
    if not shutil.which(command[0]) or subprocess.run(command, cwd=ROOT, check=False).returncode:
        sys.exit(f"Set-up stopped, because this failed: {' '.join(map(str, command))}")
