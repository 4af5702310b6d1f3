"""Classifiers, and the table of them."""
