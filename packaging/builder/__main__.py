"""The builder's command line. `packaging/build` runs it in the right environment."""

import argparse
import sys

import deb
import macos
import windows
from bundle import Bundle
from lock import write_locks
from targets import TARGETS
from workshop import CACHE, CHECKOUT, remove

BUILDERS = {"deb": deb.build, "windows": windows.build, "macos": macos.build}
MOST_MEGABYTES = 300


def main() -> None:
    parser = argparse.ArgumentParser(
        "packaging/build", description="Build an installer from the last commit."
    )
    parser.add_argument("system", choices=[*BUILDERS, "lock"], help="or `lock`, to write packaging/locks/")
    parser.add_argument("--without-opensmile", action="store_true", help="leave openSMILE out")
    parser.add_argument("--quick", action="store_true", help="hardly compress, for a trial")
    options = parser.parse_args()
    if options.system == "lock":
        write_locks()
        return
    stage, output = CACHE / f"{options.system}-stage", CHECKOUT / "dist"
    remove([stage])
    output.mkdir(exist_ok=True)
    bundle = Bundle.of_last_commit(TARGETS[options.system], not options.without_opensmile)
    installer = BUILDERS[options.system](bundle, stage, output, options.quick)
    megabytes = installer.stat().st_size / 1e6
    print(f"{installer}: {megabytes:.0f} MB")
    if megabytes > MOST_MEGABYTES and not options.quick:
        sys.exit(f"That is over the limit of {MOST_MEGABYTES} MB.")


main()
