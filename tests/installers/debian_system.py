"""A clean Debian to install into: a cached debootstrap, under a layer that is thrown away. It needs root."""

import os
import shutil
import subprocess
from pathlib import Path

import platformdirs

CACHE = platformdirs.user_cache_path("XEmo-tests", appauthor=False)
CHECKOUT = Path(__file__).resolve().parents[2]
# Its processes end with the first one, and that ends when its standard input closes.
_BOOT = """
set -eu
mount -t overlay overlay -o "lowerdir=$1,upperdir=upper,workdir=work,volatile" root
mount -t proc proc root/proc
mount --rbind /dev root/dev
shift
while [ $# -gt 0 ]; do
    mkdir -p "$(dirname "root$2")"
    if [ -d "$1" ]; then mkdir "root$2"; else touch "root$2"; fi
    mount --bind -o ro "$1" "root$2"
    shift 2
done
chroot root useradd --create-home user
echo ready
cat
"""


def bootstrapped(name, release, packages=()):
    folder, stamp = CACHE / name, CACHE / f"{name}.ready"
    if not stamp.exists():
        shutil.rmtree(folder, ignore_errors=True)
        subprocess.run(["debootstrap", "--variant=minbase", release, folder], check=True)
        if packages:
            install = f"apt-get update && apt-get install -y --no-install-recommends {' '.join(packages)}"
            environment = {**os.environ, "DEBIAN_FRONTEND": "noninteractive"}
            subprocess.run(["chroot", folder, "sh", "-c", install], check=True, env=environment)
        stamp.touch()
    return folder


class DebianSystem:
    """It shares the tests' screen and virtual microphone, and sees `shared`: {a path inside: one outside}."""

    def __init__(self, base, folder, shared):
        for name in ("upper", "work", "root"):
            (folder / name).mkdir()
        self.environment = {
            "PATH": "/usr/sbin:/usr/bin:/sbin:/bin",
            "LANG": "C.UTF-8",
            "DISPLAY": os.environ["DISPLAY"],
            "XAUTHORITY": "/run/desktop/Xauthority",
            "ALSA_CONFIG_PATH": "/run/desktop/alsa.conf",
            "PULSE_CLIENTCONFIG": "/run/desktop/client.conf",
            "PULSE_SERVER": "unix:/run/desktop/pulse",
        }
        shared = {
            **shared,
            "/run/desktop/pulse": os.environ["PULSE_SERVER"].removeprefix("unix:"),
            "/tmp/.X11-unix": "/tmp/.X11-unix",
            "/media/smoke_test.py": CHECKOUT / "packaging/smoke_test.py",
            "/media/inside": Path(__file__).with_name("inside"),
        }
        for name in ("XAUTHORITY", "ALSA_CONFIG_PATH", "PULSE_CLIENTCONFIG"):
            shared[self.environment[name]] = shutil.copyfile(os.environ[name], folder / name)
        mounts = [path for inside, outside in shared.items() for path in (outside, inside)]
        boot = ["unshare", "--mount", "--pid", "--fork", "sh", "-c", _BOOT, "boot", base, *mounts]
        self._first = subprocess.Popen(boot, cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        assert self._first.stdout.readline() == b"ready\n"
        self._folder = folder
        # An X server starts afresh when its last client leaves, and meanwhile turns new ones away.
        self._client = subprocess.Popen(["xdotool", "sleep", "86400"])
        self.root = Path(f"/proc/{self._first.pid}/root{folder}/root")
        self.home = self.root / "home/user"

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._client.kill()
        self._client.wait()
        self._first.communicate()
        shutil.rmtree(self._folder / "upper")

    def as_root(self, *command):
        return _finish(self._start([], ["env", "DEBIAN_FRONTEND=noninteractive", *command]))

    def run(self, *command, status=0):
        """As an ordinary user with no network. Returns what it printed."""
        return _finish(self.start(*command), status)

    def start(self, *command):
        user = ["setpriv", "--reuid=user", "--regid=user", "--init-groups"]
        return self._start(
            ["unshare", "--net"], [*user, "env", "-C", "/home/user", "HOME=/home/user", *command]
        )

    def _start(self, outside, inside):
        spaces = f"/proc/{self._first.pid}/ns"
        enter = ["nsenter", f"--mount={spaces}/mnt", f"--pid={spaces}/pid_for_children"]
        command = [*enter, *outside, "chroot", self._folder / "root", *inside]
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        return subprocess.Popen(command, env=self.environment, encoding="utf-8", errors="replace", **pipes)


def _finish(process, status=0):
    output, errors = process.communicate(timeout=1800)
    assert process.returncode == status, output + errors
    return output
