"""A stored image, or its thumbnail, for the page. Thumbnails are made in memory, so a purge has none to find."""

from __future__ import annotations

from io import BytesIO

from msgspec import Struct

from dshkeep.dsh import attachments
from dshkeep.dsh.home import Home
from dshkeep.errors import Problem

_THUMBNAIL = 320
# Both are well above what DSH stores.
_MOST_BYTES = 32 << 20
_MOST_PIXELS = 40_000_000


class Picture(Struct):
    type: str
    data: bytes


def picture(home: Home, id: str, *, thumbnail: bool) -> Picture:
    from PIL import Image

    try:
        if (path := attachments.stored(home, id)) and path.stat().st_size <= _MOST_BYTES:
            with Image.open(path, formats=attachments.FORMATS) as image:
                if not thumbnail:
                    return Picture(Image.MIME[image.format or ""], path.read_bytes())
                if image.width * image.height <= _MOST_PIXELS:
                    image.thumbnail((_THUMBNAIL, _THUMBNAIL), Image.Resampling.BILINEAR)
                    file = BytesIO()
                    if image.mode in ("RGB", "L"):
                        image.save(file, "JPEG", quality=82)
                        return Picture("image/jpeg", file.getvalue())
                    image.convert("RGBA").save(file, "PNG", compress_level=1)
                    return Picture("image/png", file.getvalue())
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        pass  # To the page, a damaged image is as good as none.
    raise Problem("no-picture")
