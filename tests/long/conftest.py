from tests.support.real_dsh import _written, everyone, ids, world

__all__ = ["_written", "everyone", "ids", "world"]
from tests.support.real_dsh import blank as blank
