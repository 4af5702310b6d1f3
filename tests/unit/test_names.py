import subprocess
import sys

import xemo


def test_the_top_level_names_are_listed_and_import_nothing_until_used():
    assert all(callable(getattr(xemo, name)) and name in dir(xemo) for name in xemo.__all__)
    loaded = subprocess.check_output(
        [sys.executable, "-c", "import sys, xemo; print(*sys.modules)"], text=True
    )
    assert [name for name in loaded.split() if name.startswith(("xemo.", "numpy"))] == []
