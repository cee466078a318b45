"""Apart from `patch_file`, so that naming it does not load YAML."""

from typing import NamedTuple


class Expression(NamedTuple):
    """A `!!js` value in a profile, which only DSH can work out."""

    source: str
