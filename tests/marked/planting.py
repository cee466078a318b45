"""Writes a home with a marker of its own in every kind of place, and notes whose each one is.

A *part* is `(session id, turn)`, with turn 0 for what belongs to the session as a whole.
"""

import base64
import copy
import hashlib
import itertools
import json
import os
import string
import struct
import time
import uuid
import zlib
from collections import defaultdict
from dataclasses import dataclass, field

from rig import logs
from rig.sample import red_image
from tests.marked.scan import HEAD, markers_in
from tests.marked.transcript import Transcript

LOG, OLDER_LOG = "session.v4.jsonl.zstd", "session.v3.jsonl.zstd"
PROJECTS = ("shop", "notes")


@dataclass
class Marker:
    text: str
    kind: str
    owner: tuple | None
    """The part in which it was first said."""
    holders: set = field(default_factory=set)
    """Every part that repeats it, or cites a file that holds it."""


def _sha256(content):
    return hashlib.sha256(content).hexdigest()


def _put(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    content = json.dumps(content, indent=2) if isinstance(content, dict) else content
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


class Planting:
    def __init__(self, root, random):
        self.root, self.home, self.random = root, root / "home", random
        self.clock = itertools.count(int(time.time() - 10 * 86_400) * 1000, 137)
        self.markers, self.sessions = {}, {}
        self.prompts = {}
        """For each turn, the marker that tells whether it is in its log."""
        self.cited_by = defaultdict(set)
        """For the name of each file in a temp folder, the parts that cite it."""
        self.started_by = {}
        """For each subagent, the turn of its parent."""
        self.schedules_of = defaultdict(set)
        """For each part, the ids of the schedules that it made."""
        self.secret = self.mark("secret")
        # Their names are markers too, which tells whether anything in the home still leads to them.
        self.temps = [root / "temps" / self.mark("temp folder") for _ in range(2)]
        self._schedules, self._legacy, self._images, self._written_late = {}, {}, [], set()
        self._converse()
        self._write_stores()
        self._write_surroundings()
        then = time.time() - 9 * 86_400
        for path in root.rglob("*"):
            when = then + 3600 * (path in self._written_late)
            os.utime(path, (when, when))

    def mark(self, kind, session=None, turn=None):
        letters = self.random.choices(string.ascii_lowercase + string.digits, k=19)
        words = f"zq{self.random.randrange(10)}{''.join(letters)}"
        owner = session and (session.id, session.turn if turn is None else turn)
        self.markers[words[:HEAD]] = Marker(words, kind, owner, {owner} - {None})
        return words

    def parts(self, ids):
        return {(id, turn) for id in ids for turn in range(self.sessions[id].turn + 1)}

    def family(self, ids):
        children = {child for child, (parent, _) in self.started_by.items() if parent in ids}
        return set(ids) | (self.family(children) if children else set())

    def _hold(self, part, content):
        for head in markers_in(content.encode()) & self.markers.keys():
            if self.markers[head].owner:
                self.markers[head].holders.add(part)

    def _chance(self, share):
        return self.random.random() < share

    def _leak(self):
        return f" {self.secret}" if self._chance(0.3) else ""

    # The conversations

    def _converse(self):
        extras = [self._spill, self._spill, self._upload, self._upload, self._image, self._image, self._image]
        extras += [self._schedule, self._schedule, self._delegate, self._delegate, self._command]
        self.random.shuffle(extras)
        first = []
        for number, name in enumerate(("ann", "bob", "cat", "dan")):
            session = self._start(name, self.root / "projects" / PROJECTS[number % 2])
            self._turn(session)
            if self._chance(0.5):
                self._older_generation(session)
            self._turn(session, extras.pop(), extras.pop())
            self._turn(session, extras.pop())
            first.append(session)
        quoting = self._start("quoting", self.root / "projects" / PROJECTS[0])
        self._turn(quoting)
        self._turn(quoting, quoted=self.random.choice(first))
        forks = [self._fork("fork", self.random.choice(first))]
        forks.append(self._fork("fork2", self.random.choice([*first, quoting, *forks])))
        gone = f"session-{quoting.uuid()}"
        orphan = self._start("orphan", quoting.header["cwd"], parentSession=gone, origin="subagent", delegationDepth=1)
        self._turn(orphan)
        self.started_by[orphan.id] = (gone, 1)
        for session in self.sessions.values():
            self._write(session)
        for session in [*first, quoting, *forks]:
            self._belongings(session)

    def _start(self, name, project, **more):
        id = ("" if "origin" in more else "session-") + str(uuid.UUID(int=self.random.getrandbits(128), version=4))
        header = {"type": "session", "version": 4, "id": id, "createdAt": next(self.clock), "cwd": str(project)}
        header |= {"isSeeded": False, "delegationDepth": 0, "agentPreset": "standard", **more}
        session = self.sessions[id] = Transcript(name, header, self.random, self.clock)
        if "origin" in more:
            label = self.mark("label", session)
            session.add("subagent/descriptor", {"version": 3, "mode": "one-shot", "provider": "spawn", "label": label})
        session.add("sandbox/mode", {"mode": "workspace-write"})
        if "parentSession" not in more and self._chance(0.6):
            session.name_it(f"About {self.mark('title', session)}")
        return session

    def _turn(self, session, *extras, task="", quoted=None):
        """An extra yields the blocks that it adds to the prompt, and then uses its tools."""
        prompt = self.mark("prompt", session, session.turn + 1)
        self.prompts[session.id, session.turn + 1] = prompt[:HEAD]
        extras = [extra(session) for extra in extras]
        # In a first prompt, the title's length cuts the secret short.
        words = f"Please look at {prompt}, with{self._leak()} {task}".strip()
        session.ask(words, *[block for extra in extras for block in next(extra)])
        if quoted:
            self._quote(session, quoted)
        for extra in extras:
            next(extra, None)
        session.answer(f"I found {self.mark('reply', session)}{self._leak()} there.")

    def _fork(self, name, source):
        fork = self._start(name, source.header["cwd"], parentSession=source.id, isSeeded=True)
        fork.inherit(source)
        fork.name_it(f"Branch {self.mark('title', fork, 0)}")
        for turn in range(1, source.turn + 1):
            self.prompts[fork.id, turn] = self.prompts[source.id, turn]
            for parts in (*self.cited_by.values(), *(marker.holders for marker in self.markers.values())):
                if (source.id, turn) in parts:
                    parts.add((fork.id, turn))
        self._turn(fork, self.random.choice([self._spill, self._command]))
        return fork

    def _command(self, session):
        yield []
        arguments = {"command": f"grep -r {self.mark('tool input', session)}{self._leak()} .", "description": "Search"}
        session.use("bash", arguments, f"main.py: {self.mark('tool output', session)}{self._leak()}")

    def _cite(self, session, path, content):
        self.cited_by[path.name].add((session.id, session.turn))
        self._hold((session.id, session.turn), content)
        return _put(path, content)

    def _spill_file(self, session, temp, tool, content):
        folder = temp / "dsh-spill-kxuw7a" / f"session-{_sha256(session.id.encode())[:12]}"
        return self._cite(session, folder / f"{self.random.getrandbits(48):012x}-{tool}.txt", content)

    def _spill(self, session):
        yield []
        temp, tail = self.temps[self._chance(0.25)], f"line 3 {self.mark('tool output', session)}\n"
        middle = f"line 2 {self.mark('spill', session)}{self._leak()}\n"
        name = f"dsh-subprocess-4194999-1-{self.random.getrandbits(48):012x}-stdout.log"
        whole = f"line 1 {self.mark('output', session)}{self._leak()}\n{middle}{tail}"
        output = self._cite(session, temp / "dsh-subprocess-MezHnz" / name, whole)
        tail += f"\n[output truncated; full output: {output}]"
        spill = self._spill_file(session, temp, "bash", middle + tail)
        notice = f"(Omitted 14409 bytes. Full formatted result stored at: {spill}. Use read with offset/limit.)"
        arguments = {"command": f"make {self.mark('tool input', session)}", "description": "Build"}
        session.use("bash", arguments, f"{tail}\n\n{notice}")

    def _upload(self, session):
        turn = session.turn + 1
        content = f"HOST={self.mark('upload', session, turn)}\nKEY={self._leak().strip()}\n".encode()
        name = f"{self.mark('upload name', session, turn)}{self._leak().replace(' ', '-')}.env"
        digest, store = _sha256(content), self.home / "attachments" / "v1"
        stored = _put(store / "file-objects" / digest[:2] / digest, content)
        stored.chmod(0o400)
        (named := store / "files" / digest[:2] / digest / name).parent.mkdir(parents=True)
        named.hardlink_to(stored)
        attachment = {"attachmentId": f"sha256:{digest}", "name": name, "bytes": len(content)}
        yield [{"type": "file", "attachment": attachment}]

    def _image(self, session):
        """The third is the first again, since DSH stores equal images once."""
        marker = self._images[0] if len(self._images) == 2 else self.mark("image", session, session.turn + 1)
        self._images.append(marker)
        self._hold((session.id, session.turn + 1), marker)
        png, note = base64.b64decode(red_image(8, 8)["data"]), b"tEXtComment\0" + marker.encode()
        png = png[:-12] + struct.pack(">I", len(note) - 4) + note + struct.pack(">I", zlib.crc32(note)) + png[-12:]
        digest = _sha256(png)
        _put(self.home / "attachments" / "v1" / "objects" / digest[:2] / digest, png)
        attachment = {"attachmentId": f"sha256:{digest}", "mediaType": "image/png", "width": 8, "height": 8}
        yield [{"type": "image", "attachment": attachment | {"bytes": len(png)}}]

    def _schedule(self, session):
        yield []
        id, prompt = f"schedule-{session.uuid()}", f"Remind me of {self.mark('schedule', session)}{self._leak()}"
        record = {"id": id, "kind": "after", "title": "Reminder", "prompt": prompt, "afterSeconds": 864_000}
        record["scheduledAt"] = "2099-01-12T19:08:41.294Z"
        history = {"records": [], "earlierRecordsUnavailable": False}
        task = {"sessionId": session.id, "record": record, "status": "active", "deliveryHistory": history}
        self._schedules[id] = task
        self.schedules_of[session.id, session.turn].add(id)
        output = json.dumps(record | {"state": "scheduled", "deliveryMode": "host"}, separators=(",", ":"))
        session.use("schedule_create", {"title": "Reminder", "prompt": prompt, "after_seconds": 864_000}, output)

    def _delegate(self, session):
        yield []
        depth, task = session.header["delegationDepth"] + 1, self.mark("task", session)
        lineage = {"parentSession": session.id, "origin": "subagent", "delegationDepth": depth}
        child = self._start(f"{session.name}.sub{len(self.started_by)}", session.header["cwd"], **lineage)
        self.started_by[child.id] = (session.id, session.turn)
        self._turn(child, self._delegate if depth == 1 and self._chance(0.4) else self._spill, task=task)
        label = child.rows[0]["data"]["label"]
        entry = {"version": 0, "childId": child.id, "childCreatedAt": child.header["createdAt"], "mode": "one-shot"}
        listed = ("subagent/catalog", entry | {"label": label})
        session.use("subagent", {"description": label, "prompt": task}, child.outline[-1]["response"], listed)

    def _quote(self, session, source):
        said = [(role, turn[key]) for turn in source.outline for role, key in _ROLES]
        lines = ["## Referenced session — full projected snapshot", "", json.dumps({"sessionId": source.id}, indent=2)]
        for number, (role, words) in enumerate(said, 1):
            pieces = (json.dumps(words[at : at + 64]) for at in range(0, len(words), 64))
            lines += ["", f"### Message {number}: {role}", "", *pieces]
        spill = self._spill_file(session, self.temps[0], "session-reference-1", "\n".join(lines) + "\n")
        shown = [{"sessionId": source.id, "conversation": [{"role": role, "text": words} for role, words in said]}]
        saved = {"status": "saved", "locator": str(spill), "bytes": spill.stat().st_size}
        omitted = json.dumps([{"sessionId": source.id, "fullSnapshot": saved}], separators=(",", ":"))
        quoted = f"<referenced-sessions>\n{json.dumps(shown)}\n</referenced-sessions>"
        session.recall(source, f"## Referenced sessions\n\n{quoted}\n\n## Reference omissions\n\n{omitted}")

    # The files

    def _folder(self, session):
        folder = self.home / "sessions" / logs.project_folder(session.header["cwd"]) / session.id
        folder.mkdir(parents=True, exist_ok=True)
        return folder

    def _older_generation(self, session):
        """The first turn, as it was before an upgrade. Sometimes an older DSH has added a turn there since."""
        older = copy.copy(session)
        older.rows, older.turn_of, older.outline = copy.deepcopy((session.rows, session.turn_of, session.outline))
        (system,) = (row["data"]["message"] for row in older.rows if row["type"] == "system/message")
        system["content"][0]["text"] += f" {self.mark('older', session, 0)}"
        system["source"] = {"kind": "plugin", "plugin": "system-prompt"}
        if self._chance(0.3):
            older.clock = itertools.count(next(self.clock) + 3_600_000, 137)
            older.ask(f"And now {self.mark('late turn', session, 0)}")
            older.answer("Done.")
            self._written_late.add(self._folder(session) / OLDER_LOG)
        logs.write(self._folder(session) / OLDER_LOG, logs.framed(older.header | {"version": 3}, older.rows))

    def _write(self, session):
        for row, turn in zip(session.rows, session.turn_of, strict=True):
            self._hold((session.id, turn), json.dumps(row))
        batches = (logs.lines(session.rows[at : at + 9]) for at in range(0, len(session.rows), 9))
        logs.write(self._folder(session) / LOG, [logs.lines([session.header]), *batches])
        (self._folder(session) / "session.lock").touch()
        _put(self._cache(session), session.cache())

    def _cache(self, session):
        return self.home / "storages" / "session_projcache" / "sessions" / f"{session.id}.json"

    def _belongings(self, session):
        if self._chance(0.5):
            backup = session.cache(f"Once {self.mark('backup', session, 0)}{self._leak()}")
            _put(self._cache(session).with_suffix(".json.bak.202601010000"), backup)
        if self._chance(0.5) and not session.inherited:
            record = session.cache(f"Long ago {self.mark('legacy', session, 0)}{self._leak()}")["record"]
            record["rows"]["turnOutline"]["val"]["turns"] = session.outline[:1]
            self._legacy[session.id] = record
        if self._chance(0.25):
            _put(self._folder(session) / "notes.md", f"My note: {self.mark('note', session, 0)}\n")
        if self._chance(0.7):
            project = session.header["cwd"]
            folder = self.root / project / ".dsh-scratch" / session.id
            folder.mkdir(parents=True)
            for name in ("README.md", f"new/{session.name}.txt") if self._chance(0.8) else ():
                _put(folder / name, f"{self.mark('scratch', session, 0)}{self._leak()}\n")
            record = {"format": 1, "session": session.id, "workspace": project, "folder": str(folder)}
            _put(self.home / "dshkeep" / "scratch" / f"{session.id}.json", record | {"home": str(self.home)})

    def _write_stores(self):
        listed = [session for session in self.sessions.values() if session.id not in self.started_by]
        dates = dict.fromkeys(("createdAt", "updatedAt"), "2026-01-02T19:08:39.948Z")
        workspaces = {}
        for name in PROJECTS:
            path = str(self.root / "projects" / name)
            members = [session.id for session in listed if session.header["cwd"] == path]
            workspaces[listed[0].uuid()] = {"path": path, "title": name, "sessionIds": members, **dates}
        pinned, archived = ([session.id] for session in self.random.sample(listed, 2))
        marks = {"workspaceIds": list(workspaces), "archivedSessionIds": archived, "pinnedSessionIds": pinned}
        for name, version, state, tables in (
            ("workspace", 2, {"initialized": True, **marks}, {"workspaces": workspaces}),
            ("schedule", 1, None, {"tasks": self._schedules}),
            ("session_projcache", 3, None, {"sessions": self._legacy}),
        ):
            store = {"unit": {"name": name, "version": version}, "global": state, "tables": tables}
            _put(self.home / "storages" / f"{name}.json", store)

    def _write_surroundings(self):
        for name in PROJECTS:
            _put(self.root / "projects" / name / "README.md", f"{self.mark('project')}\n")
            _put(self.root / "projects" / name / ".env", f"KEY={self.secret}\n")
        for temp in self.temps:
            _put(temp / "mine.txt", f"{self.mark('project')} {self.secret}\n")
        # What a crash leaves of DSH's snapshots of a project: a plain copy of one file, and a git object of another.
        left = self.temps[0] / "dsh-workspace-changes-Ab3dEf"
        captured, tracked = (f"{self.mark('snapshot')}{self._leak()}\n".encode() for _ in range(2))
        _put(left / "captures" / hashlib.sha1(captured).hexdigest(), captured)
        digest = hashlib.sha1(blob := b"blob %d\0%s" % (len(tracked), tracked)).hexdigest()
        _put(left / "objects" / digest[:2] / digest[2:], zlib.compress(blob))


_ROLES = (("user", "prompt"), ("assistant", "response"))
