from tests.support.machine import without_waiting_for_the_disk

__all__ = ["without_waiting_for_the_disk"]
