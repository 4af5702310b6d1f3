"""Differences between groups of speakers."""
