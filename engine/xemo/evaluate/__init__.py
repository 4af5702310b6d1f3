"""Metrics, and the one scorer."""
