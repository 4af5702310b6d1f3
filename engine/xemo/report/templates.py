"""Making self-contained HTML pages from the templates that come with XEmo."""

import base64

from xemo.report.palette import LIGHT
from xemo_resources import ROOT


def filled(template: str, **values: object) -> str:
    """Fill in the Jinja template with this file name. Values are escaped, and `colours` is the palette."""
    import jinja2

    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(ROOT / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return templates.get_template(template).render(values, colours=LIGHT)


def data_url(content: bytes, kind: str) -> str:
    """Return a `data:` URL that embeds this content in a page. `kind` is its media type."""
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"
