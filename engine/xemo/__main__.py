"""Run the command line, as `python -m xemo`."""

from xemo.cli import main

main()
