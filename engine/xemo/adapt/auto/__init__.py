"""The default method. docs/auto.md describes it and has its figures."""
