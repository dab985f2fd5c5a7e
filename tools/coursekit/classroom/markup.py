"""Turn a notebook's Markdown into HTML that needs no script and no network."""

from typing import Any

from latex2mathml.converter import convert
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath


class _Renderer(IPythonRenderer):
    """Sets formulas as MathML, which browsers draw by themselves, and links as plain text."""

    def block_math(self, body: str) -> str:
        return convert(body, display="block")

    def inline_math(self, body: str) -> str:
        return convert(body)

    def link(self, text: str, *_: Any, **__: Any) -> str:
        return text


def lesson_html(markdown: str) -> str:
    """Render text of the course's own, whose HTML is trusted."""
    return MarkdownWithMath(_Renderer(escape=False, exclude_anchor_links=True)).render(markdown)
