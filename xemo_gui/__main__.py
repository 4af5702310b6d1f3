"""`python -m xemo_gui`."""

from xemo_gui.app import main

main()
