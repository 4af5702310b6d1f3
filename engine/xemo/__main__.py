"""`python -m xemo`."""

from xemo.cli import main

main()
