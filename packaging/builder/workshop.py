"""What every step uses: the folders, running a program, and keeping a step's result for the next build."""

import hashlib
import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

PACKAGING = Path(__file__).resolve().parents[1]
CHECKOUT = PACKAGING.parent
LOCKS = PACKAGING / "locks"
CACHE = Path(os.environ["XEMO_BUILD_CACHE"])

PYTHON = (sys.executable, "-s")
UV = (*PYTHON, "-m", "uv", "--quiet", "--no-config")
CONDA_CREATE = ("micromamba", "create", "--yes", "--quiet", "--override-channels", "--channel=conda-forge")


def run(*command: str | Path, **options: Any) -> str:
    """Returns what the program printed."""
    if not shutil.which(command[0]):
        sys.exit(f"This step needs the program {command[0]}; see docs/install.md.")
    done = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False, **options)
    if done.returncode:
        sys.exit(f"{done.stdout}The build stopped, because this failed: {' '.join(map(str, command))}")
    return str(done.stdout).strip()


def cached(name: str, inputs: Iterable[str | Path], make: Callable[[Path], object]) -> Path:
    """The folder that `make` fills. It is made again only when a text or file in `inputs` changes."""
    contents = (each.read_bytes() if isinstance(each, Path) else each.encode() for each in inputs)
    state = hashlib.sha256(b"\0".join(contents)).hexdigest()
    folder, stamp = CACHE / name, CACHE / f"{name}.made"
    if not stamp.exists() or stamp.read_text() != state:
        print(f"Making {name}", flush=True)
        remove([stamp, folder])
        make(folder)
        stamp.write_text(state)
    return folder


def remove(paths: Iterable[Path]) -> None:
    for path in list(paths):
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)


def copy_tree(source: Path, destination: Path) -> None:
    shutil.copytree(source, destination, symlinks=True, dirs_exist_ok=True)


def write(path: Path, content: str | bytes, mode: int = 0o644) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    path.chmod(mode)
    return path
