"""Adds the folder of the `xemo` command to the user's PATH, or removes it: user_path.py add|remove.

NSIS would cut a long PATH short.
"""

import os
import sys
import winreg
from pathlib import Path

folder = str(Path(__file__).parent / "bin")
with winreg.CreateKey(winreg.HKEY_CURRENT_USER, "Environment") as key:
    try:
        path, kind = winreg.QueryValueEx(key, "Path")
    except FileNotFoundError:
        path, kind = "", winreg.REG_EXPAND_SZ
    others = [each for each in path.split(";") if each and os.path.normcase(each) != os.path.normcase(folder)]
    winreg.SetValueEx(key, "Path", 0, kind, ";".join([*others, folder] if sys.argv[1] == "add" else others))
