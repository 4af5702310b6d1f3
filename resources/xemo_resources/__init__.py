"""Files that ship with XEmo: icons, styles, templates, tables and models."""

from pathlib import Path

ROOT = Path(__file__).parent
