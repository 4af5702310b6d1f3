"""Writing packaging/locks/*.txt: the versions of everything that goes into an installer."""

import json
import tomllib
from pathlib import Path

from targets import DEB, PYTHON_VERSION, TARGETS, Target
from workshop import CACHE, CHECKOUT, CONDA_CREATE, LOCKS, UV, run, write

_HEADER = "# Written by `packaging/build lock`.\n"
# What Python asks for and the app never loads. The first three are under the GPL.
_UNUSED = {
    *("ld_impl_linux-64", "readline", "xz"),
    *("_openmp_mutex", "libgcc", "libgomp", "liblzma", "libnsl", "libxcrypt", "ncurses", "tk", "zstd"),
    *("ca-certificates", "packaging", "pip", "setuptools", "tzdata", "vc", "wheel"),
}


def write_locks() -> None:
    """Versions that are pinned already stay, where they can. Delete a lock file to move to the newest."""
    wanted = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]["dependencies"]
    # The app loads only openSMILE's C library, so the Python packages that it asks for stay out.
    smile = [line for line in wanted if line.startswith("opensmile")]
    libraries = [line for line in wanted if line not in smile]
    for target in TARGETS.values():
        _pin(target.libraries_lock, libraries, LOCKS / "constraints.in", target.wheel_options, smile)
        if not target.python_lock.exists():
            write(target.python_lock, _HEADER + "".join(f"{pin}\n" for pin in _python_pins(target)))
    tools = (LOCKS / "tools.in").read_text().splitlines()
    _pin(LOCKS / "tools.txt", tools, DEB.libraries_lock, ("--universal",), [])


def _pin(lock: Path, wanted: list[str], constraints: Path, options: tuple[str, ...], more: list[str]) -> None:
    files = ("--constraint", constraints, "--output-file", lock)
    run(*UV, "pip", "compile", "-", *options, "--no-header", "--no-annotate", *files, input="\n".join(wanted))
    write(lock, _HEADER + lock.read_text() + "".join(f"{line}\n" for line in more))


def _python_pins(target: Target) -> list[str]:
    where = ("--prefix", CACHE / "never-made", "--platform", target.conda_platform)
    plan = json.loads(run(*CONDA_CREATE, *where, "--dry-run", "--json", f"python={PYTHON_VERSION}"))
    packages = (each for each in plan["actions"]["LINK"] if each["name"] not in _UNUSED)
    return sorted("{name}={version}={build}".format_map(each) for each in packages)
