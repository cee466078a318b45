"""A disk that fails at a chosen step: once, from then on, or as a kill or power cut would."""

import errno
import os
import random
import shutil
import uuid
from pathlib import Path

from dshkeep.engine.disk import Disk

FAULTS = ("kill", "power-cut", "uneven-power-cut", "disk-full", "denied-once", "denied")


class Killed(BaseException):
    pass


class FaultyDisk(Disk):
    def __init__(self, attic, fault=None, at=None, mounts=()):
        """`mounts` are folders that count as other file systems. `attic` keeps what a power cut may bring back."""
        super().__init__()
        self.fault, self.at, self.mounts, self.attic = fault, at, mounts, attic
        self.steps = 0
        self._losable = []
        self._poured = []

    @property
    def struck(self):
        return self.at is not None and self.steps > self.at

    def _step(self, path, needs_space=False):
        self.steps += 1
        if not self.struck:
            return
        if self.fault == "disk-full":
            if needs_space:
                raise OSError(errno.ENOSPC, "No space left on device", str(path))
        elif self.fault == "denied" or (self.fault == "denied-once" and self.steps == self.at + 1):
            raise PermissionError(errno.EACCES, "Permission denied", str(path))
        elif self.fault != "denied-once":
            raise Killed

    def _did(self, revert, *paths):
        self._losable.append((revert, paths, {path.parent for path in paths}))

    def _keep(self, path):
        if not os.path.lexists(path):
            return lambda: None
        self.attic.mkdir(exist_ok=True)
        os.link(path, kept := self.attic / uuid.uuid4().hex)
        return lambda: os.replace(kept, path)

    def cut_power(self):
        """Lose the changes to folders that were not synced: all of them, or a seeded half and what built on those."""
        if "power-cut" not in self.fault:
            return
        for path in self._poured:
            path.write_bytes(b"")
        chance, lost, shaken = random.Random(self.at), [], []
        for revert, paths, _ in self._losable:
            builds_on_lost = any(a.is_relative_to(b) or b.is_relative_to(a) for a in paths for b in shaken)
            if self.fault == "power-cut" or builds_on_lost or chance.random() < 0.5:
                lost.append(revert)
                shaken += paths
        for revert in reversed(lost):
            revert()

    def _os_create(self, path, blocks, like, keep_times):
        try:
            self._step(path, needs_space=True)
        except (Killed, OSError) as error:
            if self.steps == self.at + 1 and not isinstance(error, PermissionError):
                path.write_bytes(b"".join(blocks)[:-3])
            raise
        super()._os_create(path, blocks, like, keep_times)
        self._did(lambda: path.unlink(missing_ok=True), path)

    def _os_pour(self, path, blocks, mode):
        self._step(path, needs_space=True)
        size = super()._os_pour(path, blocks, mode)
        # By a link, so that a power cut empties the file wherever it has been moved.
        self.attic.mkdir(exist_ok=True)
        os.link(path, kept := self.attic / uuid.uuid4().hex)
        self._poured.append(kept)
        return size

    def _os_pour_folder(self, path):
        self._step(path, needs_space=True)
        super()._os_pour_folder(path)

    def _os_sync_volume(self, folder):
        self._step(folder)
        self._poured, self._losable = [], []

    def _os_rename(self, source, target):
        if any(source.is_relative_to(mount) != target.is_relative_to(mount) for mount in self.mounts):
            raise OSError(errno.EXDEV, "Invalid cross-device link")
        self._step(source)
        bring_back = self._keep(target)
        super()._os_rename(source, target)
        self._did(lambda: (os.replace(target, source), bring_back()), source, target)

    def _os_unlink(self, path):
        self._step(path)
        bring_back = self._keep(path)
        super()._os_unlink(path)
        self._did(bring_back, path)

    def _os_link(self, existing, path):
        self._step(path, needs_space=True)
        super()._os_link(existing, path)
        self._did(lambda: path.unlink(missing_ok=True), path)

    def _os_mkdir(self, path, mode):
        self._step(path, needs_space=True)
        super()._os_mkdir(path, mode)
        self._did(lambda: shutil.rmtree(path), path)

    def _os_rmdir(self, path):
        self._step(path)
        super()._os_rmdir(path)
        # What lay in it can no longer be synced, and stands or falls with this removal.
        inside = [change for change in self._losable if change[2] == {path}]
        self._losable = [change for change in self._losable if change not in inside]
        self._did(lambda: (path.mkdir(), [revert() for revert, _, _ in reversed(inside)]), path)

    def _os_sync_folder(self, folder):
        self._step(folder)
        self._losable = [change for change in self._losable if Path(folder) not in change[2]]
