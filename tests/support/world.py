"""A site as a user has it: the `dshkeep` command on one side, the real DSH and the disk on the other."""

import json
import re
import subprocess
from contextlib import contextmanager
from dataclasses import replace
from hashlib import sha256

from rig import host, keeper, logs, oracle

CACHES = "storages/session_projcache/sessions"


class World:
    def __init__(self, site, model):
        self.site = site
        self.home = site.home
        self.model = model

    def shaped(self, shape):
        """The same home under another kind of DSH, as after an upgrade."""
        return World(replace(self.site, shape=shape), self.model)

    # The command

    def run(self, *arguments, status=0, typed=""):
        done = subprocess.run(
            keeper.command(*arguments),
            env=keeper.environment(self.site),
            input=typed,
            capture_output=True,
            encoding="utf-8",
        )
        assert done.returncode == status, done.stdout + done.stderr
        assert "Traceback" not in done.stderr
        return done

    def ask(self, *arguments, status=0):
        return json.loads(self.run(*arguments, "--json", status=status).stdout)

    def change(self, *arguments, status=0):
        return self.ask(*arguments, "--yes", status=status)

    def erase(self, text, status=0):
        done = self.run("erase", "--yes", "--json", status=status, typed=text + "\r\n")
        assert text[:12] not in done.stdout + done.stderr
        return json.loads(done.stdout)

    def listed(self, *filters):
        return {session["id"]: session for session in self.ask("ls", *filters)}

    def trashed(self):
        return ids_of(self.ask("trash", "ls"))

    # DSH

    @contextmanager
    def dsh(self, *patch):
        with host.web(self.model, self.site, patch) as web:
            yield web.api

    @contextmanager
    def plugged(self, *patch):
        """DSH with our plugin installed."""
        self.change("install")
        with self.dsh(*patch) as api:
            yield api

    def sdk(self, *patch):
        return host.sdk(self.model, self.site, self.site.workspace("project"), patch)

    def loadable(self, but=()):
        """The sessions that DSH lists. It must be able to load every one."""
        errors = oracle.load(self.home, self.site.shape)
        assert {id: error for id, error in errors.items() if error and id not in but} == {}
        return set(errors)

    def continues(self, api, session, said):
        """Whether DSH answers a new prompt in `session`, having sent the model what was `said` before too."""
        api.say(session, "Go on.\nSAY Going on.")
        outline = api.sessions()[session]["projections"]["values"]["turnOutline"]
        return outline[-1]["response"] == "Going on." and said in self.model.last_prompt()

    # The disk

    def folder(self, session):
        (folder,) = self.home.glob(f"sessions/*/{session}")
        return folder

    def log(self, session):
        return self.folder(session) / "session.v4.jsonl.zstd"

    def cache(self, session):
        return self.home / CACHES / f"{session}.json"

    def spills(self):
        return {path for path in self.site.temp.glob("dsh-s*/**/*") if path.is_file()}

    def spills_cited_by(self, session):
        text = plain_bytes(self.log(session))
        return {path for path in self.spills() if path.name.encode() in text}

    def files(self):
        """A digest of each of DSH's files, in the home and in the temp folder."""
        theirs = {path for path in self.home.rglob("*") if not path.is_relative_to(self.home / "dshkeep")}
        return {path: sha256(path.read_bytes()).hexdigest() for path in theirs | self.spills() if path.is_file()}

    def marks(self):
        """What DSH's shared stores say about sessions."""
        registry = json.loads((self.home / "storages/workspace.json").read_bytes())
        return {
            "members": {each["title"]: each["sessionIds"] for each in registry["tables"]["workspaces"].values()},
            "pinned": registry["global"]["pinnedSessionIds"],
            "archived": registry["global"]["archivedSessionIds"],
            "schedules": json.loads((self.home / "storages/schedule.json").read_bytes())["tables"]["tasks"],
        }

    def is_marked(self, session):
        return session in json.dumps(self.marks())

    def holding(self, text):
        """The files that hold `text`, raw or JSON-escaped, in the home (dshkeep's too) or in the temp folder."""
        spellings = {text.encode(), json.dumps(text)[1:-1].encode()}
        paths = (path for path in {*self.home.rglob("*"), *self.spills()} if path.is_file())
        return {path for path in paths if any(map(plain_bytes(path).__contains__, spellings))}

    def backdate(self, session, days):
        """Move a conversation into the past, leaving its files' own times at the present."""
        logs.write(self.log(session), [earlier(frame, days) for frame in logs.frames(self.log(session))])
        self.cache(session).write_bytes(earlier(self.cache(session).read_bytes(), days))


def earlier(text, days):
    return re.sub(rb"(?<=[: ])1\d{12}\b", lambda stamp: b"%d" % (int(stamp[0]) - days * 86_400_000), text)


def plain_bytes(path):
    """Logs are known by their content, since the trash may keep them under any name."""
    raw = path.read_bytes()
    return b"".join(logs.frames(path)) if raw.startswith(b"\x28\xb5\x2f\xfd") else raw


def ids_of(rows):
    return {row["id"] for row in rows}


def journal(world):
    return list(world.home.glob("dshkeep/journal/*"))


def shared_files(world):
    return {path for folder in ("attachments", "cache") for path in (world.home / folder).rglob("*") if path.is_file()}
