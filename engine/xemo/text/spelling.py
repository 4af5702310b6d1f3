"""Comparing words however they were typed."""

import unicodedata


def folded(text: str) -> str:
    """Return the text without case, accents or spare spaces."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return " ".join("".join(letter for letter in letters if not unicodedata.combining(letter)).split())
