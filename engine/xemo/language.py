"""Translation. Catalogues go in resources/xemo_resources/locale/<language>/LC_MESSAGES/xemo.mo."""

import gettext

from xemo_resources import ROOT

_catalogue = gettext.translation("xemo", ROOT / "locale", fallback=True)

tr = _catalogue.gettext
trn = _catalogue.ngettext
"""`trn(singular, plural, count)`. Other languages have more forms, so code never builds a plural."""
