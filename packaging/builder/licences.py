"""Gathering the licence of everything that ships. Help > About lists the files that this writes."""

import json
import re
from collections.abc import Iterable, Iterator
from importlib.metadata import Distribution, distributions
from pathlib import Path

from targets import Target
from workshop import PACKAGING, copy_tree, write

TEXTS = PACKAGING / "licences"
"""For what comes inside a wheel without its terms, and the standard texts that others only name."""
FOLDER = "xemo_resources/licences"

_LICENCE_FILE = re.compile(
    r"(licen[cs]e|copying|notice|thirdpartynotices)(?!.*\.(py|rtf|docx)$)", re.IGNORECASE
)


def gather(target: Target, app: Path) -> None:
    libraries = app / target.site_packages
    copy_tree(TEXTS, libraries / FOLDER)
    for name, version, terms, files in (*_conda_packages(app), *_wheels(libraries)):
        if name == "pip":  # It comes with Python, and is pruned.
            continue
        if _is_gpl_only(terms):
            raise SystemExit(f"{name} is under {terms}, and so cannot ship beside openSMILE.")
        texts = [f"--- {file.name} ---\n\n{file.read_text('utf-8', 'replace')}" for file in files]
        if not (terms or texts):
            raise SystemExit(f"{name} states no licence.")
        # A text counts for more than a statement: openSMILE's metadata wrongly says MIT.
        write(libraries / FOLDER / f"{name}.txt", "\n\n".join([f"{name} {version}", *(texts or [terms])]))


def _is_gpl_only(terms: str) -> bool:
    return all(re.search(r"\bA?GPL|GNU General Public", choice) for choice in terms.split(" OR "))


def _conda_packages(app: Path) -> Iterator[tuple[str, str, str, list[Path]]]:
    for path in sorted(app.glob("conda-meta/*.json")):
        record = json.loads(path.read_bytes())
        files = Path(record["link"]["source"], "info", "licenses").rglob("*")
        yield record["name"], record["version"], record["license"], _licence_files(files)


def _wheels(libraries: Path) -> Iterator[tuple[str, str, str, list[Path]]]:
    for wheel in distributions(path=[str(libraries)]):
        files = _licence_files(libraries / file for file in wheel.files or ())
        yield wheel.name, wheel.version, _terms(wheel), files


def _terms(wheel: Distribution) -> str:
    """The short statements. `License` may hold a whole text, of which only the first line is taken."""
    stated = [*wheel.metadata.get_all("License-Expression", []), *wheel.metadata.get_all("License", [])]
    first_lines = [text.strip().splitlines()[0] for text in stated if text.strip()]
    classifiers = (each for each in wheel.metadata.get_all("Classifier", []) if each.startswith("License"))
    classified = " OR ".join(each.rpartition(":: ")[2] for each in classifiers)
    return "; ".join(filter(None, [*first_lines, classified]))


def _licence_files(files: Iterable[Path]) -> list[Path]:
    return sorted(file for file in files if _LICENCE_FILE.match(file.name) and file.is_file())
