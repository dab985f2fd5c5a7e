"""Turn a notebook's Markdown into HTML that needs no script and no network."""

import html
import re
from functools import cache
from xml.etree import ElementTree

import mistune
lazy import pygments
lazy from latex2mathml.converter import convert_to_element
lazy from pygments.formatters import HtmlFormatter
lazy from pygments.lexers import PythonLexer

MONEY = r"<span>\$</span>"  # The one spelling of a dollar sign that JupyterLab never sets as maths.
# Code or a formula (by Pandoc's rule), and failing those a dollar sign.
DOLLAR = re.compile(
    r"(?s)(`+).*?\1|\$\$.+?\$\$|\$[^\s$](?:[^$]*[^\s$\\])?\$(?!\d)|(<span>\\\$</span>|\\?\$)"
)


def with_money(text: str) -> str:
    """Return Markdown in which two amounts of money do not make a formula."""
    return DOLLAR.sub(lambda found: MONEY if found[2] else found[0], text)


def to_html(markdown: str, trusted: bool = False) -> str:
    """Render Markdown. HTML within it is shown as text, unless it is the course's own."""
    return str(_parser(trusted)(with_money(markdown).replace(MONEY, r"\$")))


@cache
def _parser(trusted: bool) -> mistune.Markdown:
    plugins = ["table", "strikethrough", "math"]
    return mistune.create_markdown(renderer=_Renderer(escape=not trusted), plugins=plugins)


class _Renderer(mistune.HTMLRenderer):
    """Sets formulas as MathML, which browsers draw by themselves, and refers to no other file."""

    def block_math(self, text: str) -> str:
        return _mathml(text, "block")

    def inline_math(self, text: str) -> str:
        return _mathml(text, "inline")

    def block_code(self, code: str, info: str | None = None) -> str:
        if info == "python":
            return pygments.highlight(code, PythonLexer(), HtmlFormatter())
        return super().block_code(code)

    def link(self, text: str, url: str, title: str | None = None) -> str:
        return text

    def image(self, text: str, url: str, title: str | None = None) -> str:
        return f"[{text}]"


def _mathml(latex: str, display: str) -> str:
    try:
        formula = convert_to_element(latex, display=display)
    except Exception:  # The converter has no common class for its errors.
        return f"<code>{html.escape(latex)}</code>"
    for part in formula.iter():
        # The converter's own writer would leave a "<" in \text{...} unescaped.
        part.text = html.unescape(part.text or "")
        for name in ("href", "style", "class", "xmlns"):
            part.attrib.pop(name, None)
        if part.text in ("|", "‖") and not part.attrib:
            part.attrib |= {"stretchy": "false", "lspace": "0", "rspace": "0"}
        if part.tag == "mi" and part.text in ("log", "ln", "exp", "sin", "cos"):
            part.tag, part.attrib = "mo", {"lspace": "0.1em", "rspace": "0.15em"}
    return ElementTree.tostring(formula, encoding="unicode", method="html")
