"""Comparisons of methods: plans, runs, the papers' protocols and their report."""
