from tests.e2e.conftest import _written, everyone, ids, world

__all__ = ["_written", "everyone", "ids", "world"]
