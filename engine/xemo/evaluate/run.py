"""The two functions of `xemo.compare.run` that the manual also documents under this module's name."""

from xemo.compare.run import compare, left_out

__all__ = ["compare", "left_out"]
