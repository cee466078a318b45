from tests.support.real_dsh import _written, everyone, ids, world

__all__ = ["_written", "everyone", "ids", "world"]
