"""Comparing methods on labelled corpora.

A `Plan` lists the trials, the runner turns each into a scored `Cell`, and a `Comparison` holds the cells with
their means and tests. `publish` writes it out, and `run.py` has the functions for scripts.
`sweep.py` repeats a cell at several values of a setting, and `cell_model.py` turns a cell into a model.
"""
