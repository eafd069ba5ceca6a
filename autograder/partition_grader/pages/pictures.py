"""A pasted picture, drawn afresh: its pixels reach a page, and no script, name or place."""

import base64
import io
import warnings

from markupsafe import Markup

MAX_PIXELS = 64_000_000
SHOWN = 1_400  # pixels on the longer side
_FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "BMP")


def picture(encoded: str) -> Markup | None:
    """An <img> from base64. None for what is damaged, too large, or not made of pixels (SVG)."""
    from PIL import Image, ImageOps

    try:
        with warnings.catch_warnings(action="ignore"):
            image = Image.open(io.BytesIO(base64.b64decode(encoded)), formats=_FORMATS)
            if image.width * image.height > MAX_PIXELS:
                return None
            kind = "jpeg" if image.format in ("JPEG", "MPO") else "png"
            image.thumbnail((SHOWN, SHOWN))
            upright = ImageOps.exif_transpose(image).convert("RGBA")
    except Exception:  # each decoder has errors of its own
        return None
    paper, data = Image.new("RGB", upright.size, "white"), io.BytesIO()
    paper.paste(upright, mask=upright)  # dark ink on nothing would vanish on a dark page
    paper.save(data, kind)
    source = f"data:image/{kind};base64,{base64.b64encode(data.getvalue()).decode()}"
    return Markup('<img alt="A pasted picture" src="{}">').format(source)
