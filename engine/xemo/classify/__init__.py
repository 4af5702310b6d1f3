"""The classifiers that the papers' methods end in. `registry.py` lists them all."""
