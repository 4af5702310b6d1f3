"""A newcomer at the installed app's window, whose mouse and keys are those of the X server."""

import json
import os
import subprocess
import time

from installers.trial import wait_for


class Newcomer:
    """Starts the window, lists what was clicked, and takes a picture before each click."""

    def __init__(self, system, python, pictures):
        self.clicks = []
        self._file, self._pictures = system.home / "screen.json", pictures
        self._app = system.start(*python, "/media/inside/watched_window.py")
        wait_for(self._file.exists)

    @property
    def screen(self):
        assert self._app.poll() is None, self._app.stderr.read()
        return json.loads(self._file.read_text())

    def click(self, text):
        """Wait until the app is idle and this text has stopped moving, and click on it."""

        def place():
            screen = self.screen
            return not screen["is_busy"] and screen["places"].get(text)

        def settled_place():
            first = place()
            time.sleep(0.5)
            return first == place() and first

        try:
            x, y = wait_for(settled_place, 600)
        finally:
            self.take_picture(text)
        _xdotool("mousemove", x, y, "click", 1)
        self.clicks.append(text)

    def press(self, key):
        # With no window manager, nothing else gives a window the keyboard.
        _xdotool("search", "--onlyvisible", "--name", "XEmo$", "windowfocus", "--sync", "%1", "sleep", 0.1)
        _xdotool("key", key)

    def take_picture(self, name):
        path = self._pictures / f"{len(list(self._pictures.glob('*.png'))):02} {name.replace(':', '')}.png"
        grab = ["-f", "x11grab", "-i", os.environ["DISPLAY"], "-frames:v", "1"]
        subprocess.run(["ffmpeg", "-v", "error", *grab, path], check=True, stdin=subprocess.DEVNULL)

    def quit(self):
        self.press("ctrl+q")
        errors = self._app.communicate(timeout=120)[1]
        assert self._app.returncode == 0, errors


def _xdotool(*words):
    subprocess.run(["xdotool", *map(str, words)], check=True, timeout=60)
