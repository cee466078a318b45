"""Where things are in the checkout."""

import os
import shutil
from pathlib import Path

REPOSITORY = Path(__file__).parents[2]
HOMES = REPOSITORY / "tests/homes"
UV = shutil.which("uv") or Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "dshkeep/uv/bin/uv")
