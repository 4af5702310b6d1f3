"""XEmo's engine: speech emotion recognition across languages, usable from a script."""

__version__ = "0.1.0"
