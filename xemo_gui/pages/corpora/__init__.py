"""The Corpora page, which shows how each of the project's folders was read."""
