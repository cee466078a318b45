"""Re-homing a session swaps its files and its workspace, just as a repair does."""

from dshkeep.engine.edits.repair import make, obstacle, regroup, revert, withdraw

__all__ = ["make", "obstacle", "regroup", "revert", "withdraw"]
