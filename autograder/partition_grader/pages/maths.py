"""LaTeX as MathML, which a browser draws with no script and no network."""

import re
from functools import lru_cache

from markupsafe import Markup
from math_core import LatexError, LatexToMathML

MAX_FORMULA = 2_000  # characters. This also bounds how deep the converter recurses.

# A macro can double its argument each time that it is expanded, so none is.
_CONVERTER = LatexToMathML(allow_unreliable_rendering=True, fancy_error=False, max_expansions=0)
_REWRITES = [
    (re.compile(r"\\[mh]box\b"), r"\\text"),
    (re.compile(r"\{(?:eqnarray|align)\*?\}"), "{aligned}"),
    (re.compile(r"\\(?:begin|end)\{equation\*?\}|\\label\{[^{}]*\}"), ""),
    (re.compile(r"(?<!\\)%"), r"\\%"),  # "50% of" is no comment
]
_ANCHOR = re.compile(r"<[^<>]* (?:href|id)=")


@lru_cache(maxsize=4096)
def formula(tex: str, display: bool = False) -> Markup | None:
    """None if it cannot be drawn."""
    if len(tex) > MAX_FORMULA:
        return None
    for pattern, replacement in _REWRITES:
        tex = pattern.sub(replacement, tex)
    try:
        mathml = _CONVERTER.convert_with_local_state(tex, displaystyle=display)
    except LatexError:
        return None
    return None if _ANCHOR.search(mathml) else Markup(mathml)
