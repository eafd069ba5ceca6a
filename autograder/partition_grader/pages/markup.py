"""Markdown, with its maths and pictures, and code, as HTML that is safe whoever wrote them.

HTML and links stay as they were typed. The only tags that come out are made here.
"""

import html
import keyword
import re
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markupsafe import Markup

from partition_grader.pages.maths import MAX_FORMULA, formula
from partition_grader.pages.pictures import picture

MAX_TEXT = 50_000  # characters, without the pictures
MAX_PICTURES = 12

_UNPRINTABLE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202d\u202e\ud800-\udfff\ufdd0\ufdd1]"
    "(?:(?<=\x1b)\\[[0-9;?]*[A-Za-z])?"  # and, after an escape, the rest of a terminal's code
)
_KEPT = re.compile("\ufdd0(\\d+)\ufdd1")  # stands for a piece of HTML while Markdown is read
PICTURE = re.compile(
    r"""!\[[^\[\]\n]{0,300}\]\(<?((?:attachment:|data:image/)[^()<>"\n]*+(?:\(\d+\)[.\w]*)?)"""
    r""">?(?: ?"[^"\n]{0,300}")?\)"""
    r"""|<img\b[^<>]{0,300}?src=["']((?:attachment:|data:image/)[^"'<>]*+)["'][^<>]{0,300}>"""
)
# As in Jupyter, maths is found first, so that Markdown never takes a line of it for a list.
_BODY = rf"(?:(?!\n\n|\\[(\[])[^`]){{1,{MAX_FORMULA}}}?"
_MATHS = re.compile(
    r"(?<!`)(?P<ticks>`++).*?(?<!`)(?P=ticks)(?!`)|^~~~.*?(?:^~~~|\Z)|\\\$"
    r"|\$\$(?P<display>[^$]++)\$\$"
    r"|\$(?P<inline>(?:\\.|(?!\n\n)[^$\\])++)\$(?!\d)"
    rf"|\\\\?\((?P<round>{_BODY})\\\\?\)|\\\\?\[(?P<square>{_BODY})\\\\?\]"
    rf"|(?P<block>\\begin\{{(?P<name>[a-z]+\*?)\}}.{{1,{MAX_FORMULA}}}?\\end\{{(?P=name)\}})",
    re.DOTALL | re.MULTILINE,
)
# Each group is a class in base.css. Pygments took twice as long as all the rest of a feedback page.
_PYTHON = re.compile(
    r"(?P<c>#.*)"
    r"|(?P<s>(?P<long>'{3}|\"{3})(?s:\\.|.)*?(?:(?P=long)|\Z)"
    r"|(?P<short>['\"])(?:\\.|.)*?(?:(?P=short)|$))"
    rf"|\b(?:(?P<k>{'|'.join(keyword.kwlist)})\b|(?P<n>\d[\w.]*))",
    re.MULTILINE,
)


def clean(text: str) -> str:
    """Without a terminal's escapes, and whatever else has no place on a page."""
    return _UNPRINTABLE.sub("", text)


def markdown(text: str, attachments: Mapping[str, str] | None = None) -> Markup:
    """`attachments` has a notebook's pasted pictures, as base64 by name."""
    if attachments or len(text) > MAX_TEXT:
        return _convert(_PARSER.render, text, attachments or {})
    return _remembered(text)


@lru_cache(maxsize=4096)
def inline(text: str) -> Markup:
    """Markdown within a line."""
    return _convert(_PARSER.renderInline, text, {})


def with_latex(text: str) -> str:
    """Markdown as HTML for Canvas and Moodle, which draw the maths themselves."""
    return str(_convert(_PARSER.render, text, {}, draws=False)).strip()


def plain(text: str) -> Markup:
    """Text in which only `backticks` mean anything, as in an exercise's hint."""
    return Markup(re.sub(r"`([^`\n]+)`", r"<code>\1</code>", html.escape(_cut(text))))


def as_typed(text: str) -> str:
    """Markdown's source, without its pictures' data and names."""
    return _cut(PICTURE.sub("[picture]", clean(text)))


def code(source: str) -> Markup:
    """Python, highlighted. It need not compile."""

    def coloured(match: re.Match[str]) -> str:
        return f'<span class="{match.lastgroup}">{match[0]}</span>' if match.lastgroup else match[0]

    text = html.escape(_cut(clean(source)), quote=False)
    return Markup(f'<pre class="code">{_PYTHON.sub(coloured, text)}</pre>')


@lru_cache(maxsize=4096)
def _remembered(text: str) -> Markup:
    return _convert(_PARSER.render, text, {})


def _convert(
    read: Callable[[str], str], text: str, attachments: Mapping[str, str], draws: bool = True
) -> Markup:
    kept: list[str] = []

    def keep(piece: str) -> str:
        kept.append(piece)
        return f"\ufdd0{len(kept) - 1}\ufdd1"

    def keep_picture(match: re.Match[str]) -> str:
        scheme, _, name = (match[1] or match[2]).strip().partition(":")
        attached = attachments.get(name) or attachments.get(unquote(name), "")
        data = name.partition(",")[2] if scheme == "data" else attached
        shown = picture(data) if len(kept) < MAX_PICTURES else None
        return keep(shown or '<em class="soft">[a picture that cannot be shown here]</em>')

    def keep_maths(match: re.Match[str]) -> str:
        display = match["display"] or match["square"] or match["block"]
        tex = display or match["inline"] or match["round"]
        if not tex or _KEPT.search(tex):
            return match[0]
        if not draws:
            return keep(html.escape(f"$${tex}$$" if display else rf"\({tex}\)", quote=False))
        drawn = formula(tex, bool(display)) or Markup("<code>{}</code>").format(match[0])
        return keep(f'<span class="maths{" display" if display else ""}">{drawn}</span>')

    text = _MATHS.sub(keep_maths, _cut(PICTURE.sub(keep_picture, clean(text))))
    return Markup(_KEPT.sub(lambda match: kept[int(match[1])], read(text)))


def _cut(text: str) -> str:
    return text if len(text) <= MAX_TEXT else f"{text[:MAX_TEXT]}\n\n[cut short]"


def _fence(renderer: Any, tokens: Any, index: int, options: Any, env: Any) -> str:
    token = tokens[index]
    is_python = token.info.strip() in ("python", "py") and not _KEPT.search(token.content)
    return str(code(token.content) if is_python else Markup("<pre>{}</pre>").format(token.content))


_PARSER = MarkdownIt("js-default", {"maxNesting": 20})
_PARSER.disable(["link", "image", "autolink", "reference"])
_PARSER.add_render_rule("fence", _fence)
