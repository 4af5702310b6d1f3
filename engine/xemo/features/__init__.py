"""Measuring features, which turn each utterance into one row of numbers."""
