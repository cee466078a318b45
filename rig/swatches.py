"""Pictures that differ by their number, to the eye and in their bytes."""

from __future__ import annotations

import base64
import io

from PIL import Image

from rig.model import Json


def png(number: int, width: int = 640, height: int = 400) -> bytes:
    """A gradient with a hue of its own."""
    hue = Image.new("L", (width, height), number * 47 % 256)
    shade = Image.linear_gradient("L").resize((width, height))
    # The hue repeats after 256, so the brightness counts the rounds.
    light = Image.new("L", (width, height), 240 - number // 256 * 20 % 200)
    file = io.BytesIO()
    Image.merge("HSV", (hue, shade, light)).convert("RGB").save(file, "PNG")
    return file.getvalue()


def upload(number: int, width: int = 640, height: int = 400) -> Json:
    """The block that attaches it to a prompt."""
    data = base64.b64encode(png(number, width, height)).decode()
    return {"type": "image", "mediaType": "image/png", "name": f"swatch-{number}.png", "data": data}
