"""Making names that come from the user's files safe to print in a report."""

import unicodedata


def printable(text: str) -> str:
    """Replace control characters and undecodable bytes with the replacement character.

    A file name may hold them, and they would break SVG and LaTeX.
    """
    return "".join("\ufffd" if unicodedata.category(sign) in ("Cc", "Cs", "Cn") else sign for sign in text)
