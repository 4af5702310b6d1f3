"""The manual's pages as HTML, their contents list, and a search through them."""

import re
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.token import Token

from xemo_resources import ROOT

# A wheel carries the manual among the resources, and a checkout has it at its top.
FOLDER = ROOT / "manual" if (ROOT / "manual").is_dir() else ROOT.parents[1] / "docs"
CONTENTS = "index.md"

# Qt reads Markdown too, but then takes no style sheet and gives headings no anchors.
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table")


@dataclass(frozen=True)
class Topic:
    title: str
    address: str
    """The page's file, perhaps with a heading's anchor. It is empty for a title above other topics."""


def html_of(page: str) -> str:
    return str(_MARKDOWN.renderer.render(_tokens(page), _MARKDOWN.options, {}))


def contents() -> list[Topic]:
    """List the manual's contents page, followed by that page's headings and links."""
    topics = []
    for before, token in pairwise(_tokens(CONTENTS)):
        if before.type == "heading_open":
            topics.append(Topic(_text(token), CONTENTS if before.tag == "h1" else ""))
        for link, text in pairwise(token.children or ()):
            if link.type == "link_open":
                topics.append(Topic(text.content, str(link.attrs["href"])))
    return topics


def pattern_of(word: str) -> str:
    """Return a pattern that matches where a word starts, so that “UAR” does not find “square”."""
    return f"(?<![a-z]){re.escape(word)}"


def search(words: list[str]) -> list[Topic]:
    """List the sections that hold all the words, under their pages' titles.

    Sections with one of the words in their heading come first.
    """

    def missing(text: str) -> int:
        return sum(not re.search(pattern_of(word), text, re.IGNORECASE) for word in words)

    def rank(topic: Topic) -> int:
        return missing(topic.title)

    groups = []
    for page in dict.fromkeys(topic.address for topic in contents() if topic.address not in ("", CONTENTS)):
        sections = _sections(page)
        if found := [topic for topic, text in sections.items() if not missing(text)]:
            groups.append([Topic(next(iter(sections)).title, ""), *sorted(found, key=rank)])
    groups.sort(key=lambda group: rank(group[1]))
    return [topic for group in groups for topic in group]


@cache
def _tokens(page: str) -> list[Token]:
    """Parse a page of the manual, and give its headings anchors."""
    tokens = _MARKDOWN.parse((FOLDER / page).read_text("utf-8"))
    for token, heading in pairwise(tokens):
        if token.type == "heading_open":
            # The anchor is named as on GitHub, so that one link works in both places.
            token.attrs["id"] = re.sub(r"[^\w -]", "", _text(heading)).lower().replace(" ", "-")
    for token in tokens:
        token.content = token.content.rstrip()  # Qt would end a block of code with an empty line.
    return tokens


@cache
def _sections(page: str) -> dict[Topic, str]:
    """Return the plain text under each of a page's headings."""
    sections: dict[Topic, str] = {}
    for before, token in pairwise(_tokens(page)):
        if before.type == "heading_open":
            topic = Topic(_text(token), f"{page}#{before.attrs['id']}")
        sections[topic] = f"{sections.get(topic, '')} {_text(token)}"
    return sections


def _text(token: Token) -> str:
    """Return a token's text without its markup."""
    if token.children is None:
        return token.content
    return "".join(" " if child.type == "softbreak" else child.content for child in token.children)
