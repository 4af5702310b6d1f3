"""Translation. Catalogues go in resources/xemo_resources/locale/<language>/LC_MESSAGES/xemo.mo."""

import gettext

from xemo_resources import ROOT

tr = gettext.translation("xemo", ROOT / "locale", fallback=True).gettext
