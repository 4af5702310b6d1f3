"""XEmo.app and its disk image, for Apple silicon. Only `lay_out` works away from a Mac."""

import os
import sys
from pathlib import Path

from bundle import Bundle
from icons import save_icon
from targets import OLDEST_MACOS, PYTHON_VERSION
from workshop import PACKAGING, run, write

_MACH_O = (b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")


def build(bundle: Bundle, stage: Path, output: Path, quick: bool) -> Path:
    universal, disk = stage / "XEmo.app", stage / "disk"
    lay_out(bundle, universal)
    if sys.platform != "darwin":
        sys.exit(f"{universal} is laid out. Its launcher, signature and disk image need a Mac.")
    _compile_launcher(universal / "Contents")
    # Qt's wheels carry Intel code too.
    run("ditto", "--arch", "arm64", universal, disk / "XEmo.app")
    identity = os.environ.get("XEMO_SIGNING_IDENTITY")
    _sign(disk / "XEmo.app", identity)
    (disk / "Applications").symlink_to("/Applications")
    write(disk / "Read me first.txt", bundle.notice)

    image = output / f"XEmo-{bundle.edition}-arm64.dmg"
    form = ("-fs", "HFS+", "-format", "UDZO" if quick else "ULMO")
    run("hdiutil", "create", "-ov", "-volname", "XEmo", *form, "-srcfolder", disk, image)
    if identity:
        run("codesign", "--sign", identity, "--timestamp", image)
    if profile := os.environ.get("XEMO_NOTARY_PROFILE"):
        run("xcrun", "notarytool", "submit", image, "--keychain-profile", profile, "--wait")
        run("xcrun", "stapler", "staple", image)
    return image


def lay_out(bundle: Bundle, app: Path) -> None:
    resources = app / "Contents/Resources"
    bundle.lay_out(resources / "python")
    save_icon(bundle, resources / "xemo.icns")
    write(app / "Contents/Info.plist", bundle.render("macos/Info.plist", oldest=OLDEST_MACOS))
    write(resources / "xemo", bundle.render("macos/xemo"), 0o755)


def _compile_launcher(contents: Path) -> None:
    (contents / "MacOS").mkdir()
    python = ("-L", contents / "Resources/python/lib", f"-lpython{PYTHON_VERSION}")
    found_at = "-Wl,-rpath,@executable_path/../Resources/python/lib"
    source = (PACKAGING / "macos/launcher.c", f'-DPYTHON="python{PYTHON_VERSION}"')
    run("cc", "-arch", "arm64", *source, *python, found_at, "-o", contents / "MacOS/XEmo")


def _sign(app: Path, identity: str | None) -> None:
    """With no identity the signature is ad hoc, which Apple silicon needs at the least."""
    how = ("--sign", identity, "--timestamp", "--options", "runtime") if identity else ("--sign", "-")
    sign = ("codesign", "--force", *how, "--entitlements", PACKAGING / "macos/entitlements.plist")
    run(*sign, *filter(_is_program, (app / "Contents/Resources").rglob("*")))
    run(*sign, app)
    run("codesign", "--verify", "--strict", app)


def _is_program(path: Path) -> bool:
    if path.is_symlink() or not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(4) in _MACH_O
