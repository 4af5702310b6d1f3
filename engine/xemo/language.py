"""Translation. Catalogues go in resources/xemo_resources/locale/<language>/LC_MESSAGES/xemo.mo."""

import gettext
from collections.abc import Sequence

from xemo_resources import ROOT

_catalogue = gettext.translation("xemo", ROOT / "locale", fallback=True)

tr = _catalogue.gettext
trn = _catalogue.ngettext
"""`trn(singular, plural, count)`. Other languages have more forms, so code never builds a plural."""


def in_quotes(names: Sequence[str], last_word: str = tr("and")) -> str:
    """List all the names, as in "“a”, “b” and “c”"."""
    quoted = [f"“{each}”" for each in names]
    return f" {last_word} ".join(filter(None, [", ".join(quoted[:-1]), *quoted[-1:]]))


def some_of(names: Sequence[str], most: int = 3) -> str:
    """List the first few names, and count the rest, as in "a, b, c and 4 more"."""
    shown, rest = ", ".join(names[:most]), len(names) - most
    return trn("{} and {:,} more", "{} and {:,} more", rest).format(shown, rest) if rest > 0 else shown
