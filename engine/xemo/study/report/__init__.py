"""A study for others to read: its report, figures and tables, and the command that repeats it."""

from xemo.study.report.command import study_command
from xemo.study.report.files import save_figure, save_figures, save_r_script, save_report, save_tables

__all__ = ["save_figure", "save_figures", "save_r_script", "save_report", "save_tables", "study_command"]
