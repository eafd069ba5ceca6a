"""Verdicts in colour.

The text keeps the theme's own colour, on a see-through tint, so one card suits every theme. Marks,
bold type and `pre` carry the meaning where an editor strips the styles.
"""

import base64
import re
from html import escape

from . import chart
from .engine.feedback import MARKS, example_text, score_text
from .engine.judge import Verdict

_TINTS = {"✓": "0, 158, 115", "✗": "213, 94, 0", "?": "230, 159, 0", "●": "0, 114, 178"}
_PLAIN = "128, 128, 128"
_LINE = "margin: 6px 0 0 0"
_CODE = "background-color: rgba(128, 128, 128, 0.15); color: inherit"


def card(verdict: Verdict, tier: str) -> str:
    mark = MARKS[verdict.status]
    head = f"<b>{mark} {escape(verdict.name)} &emsp; {score_text(verdict)}</b> &emsp; ({tier})"
    aspects = (chip("✓" if ok else "✗", name) for name, ok in verdict.aspects.items())
    lines = head, " ".join(aspects), _prose(verdict.note)
    blocks = [f'<div style="{_LINE}">{line}</div>' for line in lines if line]
    if example := example_text(verdict):
        style = f"{_LINE}; padding: 6px 8px; {_CODE}; white-space: pre-wrap"
        blocks.append(f'<pre style="{style}">{escape(example)}</pre>')
    svg, alt = chart.picture(verdict)
    if svg:
        picture = image(svg.encode(), "svg+xml", alt, chart.WIDTH)
        blocks.append(f'<div style="{_LINE}">{picture}</div>')
    if verdict.hint:
        blocks.append(f'<div style="{_LINE}"><b>Hint:</b> {_prose(verdict.hint)}</div>')
    # A hint may quote a student's text, and two dollar signs in it are no formula.
    return f'<div class="tex2jax_ignore mathjax_ignore" {_frame(mark)}>{"".join(blocks)}</div>'


def framed(markdown: str) -> str:
    """A quiz verdict in the colour of the mark that it starts with. Markdown keeps its maths."""
    return f"<div {_frame(markdown[0])}>\n\n{markdown}\n\n</div>"


def chip(mark: str, text: str = "", title: str = "") -> str:
    label = escape(f"{mark} {text}".strip())
    style = (
        f"background-color: rgba({_TINTS.get(mark, _PLAIN)}, {0.45 if mark == '✗' else 0.22}); "
        "display: inline-block; padding: 0 4px; margin: 1px 2px 1px 0; border-radius: 4px"
    )
    tip = f' title="{escape(title)}"' if title else ""
    return f'<span style="{style}"{tip}>{f"<b>{label}</b>" if mark == "✗" else label}</span>'


def image(data: bytes, kind: str, alt: str, width: int) -> str:
    """As HTML, because JupyterLab gives no alt text to a picture that is an output of its own."""
    source = f"data:image/{kind};base64,{base64.b64encode(data).decode()}"
    return f'<img src="{source}" alt="{escape(alt)}" width="{width}" style="max-width: 100%">'


def _frame(mark: str) -> str:
    tint = _TINTS.get(mark, _PLAIN)
    return (
        f'style="border-left: 4px solid rgb({tint}); background-color: rgba({tint}, 0.08); '
        'padding: 2px 12px 8px 12px"'
    )


def _prose(text: str) -> str:
    return re.sub(r"`([^`]+)`", rf'<code style="{_CODE}">\1</code>', escape(text))
