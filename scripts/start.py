"""Starts XEmo from a checkout, setting it up first if need be."""

import subprocess
import sys

from prepare import prepare

sys.exit(subprocess.call([prepare(for_tests=False), "-m", "xemo_gui", *sys.argv[1:]]))
