"""Scoring predictions against labels and ratings."""
