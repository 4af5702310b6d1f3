"""The domain adaptation methods. Each has a file or package of its own, and `table.py` lists them all."""
