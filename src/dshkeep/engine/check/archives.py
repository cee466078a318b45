"""Archives that someone has left in the home. Their content is not searched, but their lists tell what they hold."""

from __future__ import annotations

import re
import tarfile
import zipfile
from contextlib import suppress

_ARCHIVE = re.compile(r"(?i).*\.(zip|tgz|tar(\.(gz|bz2|xz))?)")


def members(path: str) -> list[str]:
    """Empty for any other file."""
    if _ARCHIVE.fullmatch(path):
        with suppress(OSError, EOFError, tarfile.TarError, zipfile.BadZipFile):
            if zipfile.is_zipfile(path):
                with zipfile.ZipFile(path) as zipped:
                    return zipped.namelist()
            with tarfile.open(path) as tarred:
                return tarred.getnames()
    return []
