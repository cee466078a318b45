"""What must hold after each command: nothing lost that was not asked for, and nothing left that is said to be gone."""

import json
import re
from dataclasses import dataclass, field
from pathlib import Path

from tests.marked.scan import unpacked

REBUILT = {"cache", "legacy cache"}
"""Places that DSH fills again from the log."""
SPARE = {"older log", "stray copy", "stray store"}
NEEDED = {"prompt", "reply", "tool input", "tool output", "spill", "output", "upload", "image", "scratch", "note"}
"""The kinds of marker without which a session or a turn is not back."""

_UPLOAD = re.compile(rb'"attachmentId":"sha256:([0-9a-f]{64})","name":"([^"]+)"')


@dataclass
class Leave:
    """What the user allowed, by typing a command."""

    parts: set = field(default_factory=set)
    """May go to the trash."""
    edited: set = field(default_factory=set)
    """Sessions whose caches may be dropped."""
    spares_of: set = field(default_factory=set)
    """Sessions whose older logs, backups and stray copies may go to the trash."""
    found: set = field(default_factory=set)
    """Pairs of a marker and a place, which it may leave."""
    destroyed: set = field(default_factory=set)
    """Markers that may go for good."""


class Judge:
    """Each check yields its faults, as pairs of a reason and the details."""

    def __init__(self, planting, surroundings):
        self.planting, self.markers, self.around = planting, planting.markers, surroundings
        self.purged, self.erased = set(), set()
        self.released = set()
        """Images whose stored copies the user has deleted."""
        self.admitted = set()
        """What an earlier result has named as left behind."""
        self.shared, self.originals = set(), set()
        """What lay outside the home when it was copied, and those of them that the original needs."""

    def users(self, head, place):
        """The parts for whose sake this marker lies in this place."""
        marker = self.markers[head]
        if place.kind == "spill":
            return self.planting.cited_by[place.name]
        if place.kind in ("schedules", "legacy cache", "stray store"):
            return {marker.owner}
        return {part for part in marker.holders if place.session in (None, part[0])}

    def note_the_copy(self, sight):
        self.shared = {pair for pair in sight.found if pair[1].kind in ("spill", "scratch", "snapshot")}
        self.originals = {
            pair for pair in self.shared if self.markers[pair[0]].owner and self.users(*pair) & sight.live
        }

    def nothing_lost(self, before, after, leave):
        for head, place in before.found.keys() - after.found.keys() - leave.found:
            if reason := self._why_it_had_to_stay(head, place, before, leave):
                yield self._fault(reason, head, place, before)
        for head in before.markers() - after.markers() - leave.destroyed - self.erased:
            marker = self.markers[head]
            rebuilt = marker.kind == "legacy" and marker.owner[0] in leave.edited
            if marker.kind == "project" or (marker.holders - self.purged and not rebuilt):
                yield self._fault("destroyed unasked", *next(pair for pair in before.found if pair[0] == head), before)
        for id in before.marked - after.marked:
            if (id, 0) in before.live - leave.parts:
                yield "a pin or an archive mark was taken unasked", id
        for path in before.files.keys() | after.files.keys():
            if before.files.get(path) != after.files.get(path) and self.around.place(path).kind == "original home":
                yield "the original of a copied home was changed", str(path)
        for id, name in self._missing_uploads(after) - self._missing_uploads(before):
            if (id, 0) in before.live and self.around.home / "attachments" not in self.around.away:
                yield "a log cites an upload that is not there", f"{name} in {id}"

    def _why_it_had_to_stay(self, head, place, before, leave):
        marker = self.markers[head]
        if place.kind == "user's file":
            return "taken from the user's own file"
        if head in self.erased or not marker.owner or place.kind in ("trash or records", "original home"):
            return None
        if (head, place) in self.originals:
            return "taken from the original of a copied home"
        needing = {id for id, _ in (self.users(head, place) & before.live) - leave.parts}
        if place.kind in REBUILT:
            needing -= leave.edited
        if place.kind in SPARE and marker.kind != "late turn":
            needing -= leave.spares_of
        return "taken unasked" if needing else None

    def _missing_uploads(self, sight):
        store, missing = self.around.home / "attachments" / "v1" / "files", set()
        for path, raw in sight.files.items():
            if (place := self.around.place(path)).kind == "log":
                cited = [(digest.decode(), name.decode()) for digest, name in _UPLOAD.findall(unpacked(raw))]
                missing |= {(place.session, b) for a, b in cited if store / a[:2] / a / b not in sight.files}
        return missing

    def all_back(self, before, after):
        """For a command that exited 0."""
        for head, marker in self.markers.items():
            if marker.kind in NEEDED and head not in self.erased | self.released:
                for part in marker.holders & (after.live - before.live):
                    places = [place for each, place in after.found if each == head]
                    places = [place for place in places if place.kind not in ("trash or records", "original home")]
                    if not any(part in self.users(head, place) for place in places):
                        yield f"not back: {marker.kind}", f"{marker.text} of {part}"

    def nothing_left_of(self, parts, after, result):
        """After a purge of these parts, which `purged` already holds."""
        told = _Told(result, self.around)
        for head, place in after.found.keys() - self.shared - self.admitted:
            marker = self.markers[head]
            if not marker.holders & parts or place.kind in ("user's file", "original home"):
                continue
            if marker.kind == "label" and marker.owner not in self.purged:
                continue  # A parent lists its subagent for as long as that exists.
            keepers = {id for id, _ in self.users(head, place) - self.purged}
            named = told.names(place, after.found[head, place]) or told.names_schedule(marker, place)
            if result.returncode and named and (not keepers or place.kind == "trash or records"):
                self.admitted.add((head, place))
            elif keepers:
                # Whoever attached the same image has it from the user, not from this session.
                if marker.owner in parts and marker.kind != "image" and not any(map(told.names_session, keepers)):
                    yield self._fault("a copy in another session was not named", head, place, after)
            elif marker.owner in self.purged or place.session in {id for id, _ in parts} or place.kind == "spill":
                yield self._fault(f"left by a purge that exited {result.returncode}", head, place, after)

    def nothing_left_by_erase(self, head, before, after, result):
        told = _Told(result, self.around)
        home = self.around.home
        in_sight = {
            path for path in before.files if home in path.parents and not self.around.away.keys() & path.parents
        }
        cited = {each for (each, _), paths in before.found.items() if paths & in_sight}
        for each, place in after.found.keys() - self.shared - self.admitted:
            if each != head or place.kind in ("user's file", "original home"):
                continue
            paths = after.found[head, place]
            if place.kind in ("snapshot", "spill"):
                # Nothing can find a temp folder that is not the command's, once nothing in sight leads to it.
                known = [
                    temp for temp in self.planting.temps if temp == self.around.temp or temp.name[: len(head)] in cited
                ]
                paths = {path for path in paths if any(temp in path.parents for temp in known)}
            # A result must not repeat the string, even where it is in a file's name.
            paths = {Path(str(path).replace(self.markers[head].text, "[erased]")) for path in paths}
            if paths and not (result.returncode and told.names(place, paths)):
                yield self._fault(f"left by an erase that exited {result.returncode}", head, place, after)

    def surroundings_respected(self):
        for paths in self.around.projects.values():
            for path in paths:
                if path.exists() and (path != paths[-1] or path in self.around.away):
                    yield "a project folder that is gone was made again", str(path)
        for path in self.around.root.rglob("*"):
            if path.lstat().st_uid != self.around.owner:
                yield "something was made that the home's owner does not own", str(path)

    def _fault(self, reason, head, place, sight):
        marker = self.markers[head]
        return f"{reason}: {place.kind}", f"{marker.kind} of {marker.owner} in {min(sight.found[head, place])}"


class _Told:
    """What a result says about what remains."""

    def __init__(self, result, surroundings):
        document, self.around = result.document, surroundings
        remarks = [(document.get("plan") or {}).get(key) for key in ("copies", "remarks", "skipped", "spared")]
        self.words = json.dumps([remarks, [value for key, value in document.items() if key != "plan"]])
        paths = re.findall(re.escape(str(surroundings.root)) + r'/[^"]*', self.words)
        self.paths = {Path(each) for path in paths for each in (path, path.split()[0].rstrip(".,:;)"))}

    def names_session(self, id):
        return id in self.words

    def names_schedule(self, marker, place):
        ids = self.around.planting.schedules_of[marker.owner]
        return place.kind == "schedules" and ids and all(id in self.words for id in ids)

    def names(self, place, paths):
        """By the file, or a folder that holds it; a log or a cache also by its session."""
        if place.kind in ("log", "cache") and self.names_session(place.session):
            return True
        known_as = (
            [each for former in self.around.former_paths(path) for each in (former, *former.parents)] for path in paths
        )
        return all(self.paths.intersection(names) for names in known_as)
