"""Runs the tests, setting up first if need be. Arguments go to pytest."""

import os
import shutil
import subprocess
import sys

from prepare import ROOT, prepare

command = [prepare(for_tests=True), "-m", "pytest", *sys.argv[1:]]
virtual_microphone = ROOT.parent / "shared" / "with-virtual-mic"
if virtual_microphone.exists() and shutil.which("pulseaudio"):
    command = ["bash", virtual_microphone, *command]
if shutil.which("xvfb-run"):
    os.environ["QT_QPA_PLATFORM"] = "xcb"
    command = ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1280x720x24", *command]
sys.exit(subprocess.call(command, cwd=ROOT))
