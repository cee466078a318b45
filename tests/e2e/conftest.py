from tests.support.real_dsh import _written, blank, everyone, family, ids, talk, world

__all__ = ["_written", "blank", "everyone", "family", "ids", "talk", "world"]
