import ast
import subprocess
import sys
from collections import Counter
from pathlib import Path

import xemo

ROOT = Path(__file__).parents[2]


def test_no_type_name_has_two_meanings():
    names = Counter()
    for path in [*(ROOT / "engine").rglob("*.py"), *(ROOT / "xemo_gui").rglob("*.py")]:
        for node in ast.parse(path.read_text("utf-8")).body:
            if isinstance(node, ast.ClassDef):
                names[node.name] += 1
            elif isinstance(node, ast.Assign):
                aliases = (getattr(target, "id", "") for target in node.targets)
                names.update(name for name in aliases if name[:1].isupper() and not name.isupper())
    assert len(names) > 200
    assert [name for name, count in names.items() if count > 1] == []


def test_the_top_level_names_are_listed_and_import_nothing_until_used():
    assert all(callable(getattr(xemo, name)) and name in dir(xemo) for name in xemo.__all__)
    loaded = subprocess.check_output(
        [sys.executable, "-c", "import sys, xemo; print(*sys.modules)"], text=True
    )
    assert [name for name in loaded.split() if name.startswith(("xemo.", "numpy"))] == []
