"""How long `import xemo` takes, in a fresh interpreter."""

import statistics
import subprocess
import sys

from common import Targets

SCRIPT = "import time; start = time.perf_counter(); import xemo; print(time.perf_counter() - start)"

if __name__ == "__main__":
    targets = Targets()
    times = [float(subprocess.check_output([sys.executable, "-c", SCRIPT])) for _ in range(9)]
    targets.at_most("import xemo, median of 9", statistics.median(times), 0.1, " s")
    targets.finish()
