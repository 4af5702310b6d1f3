"""Scores, protocols and reports: the only place that reads a target's labels."""
