"""One seeded sequence: commands, and changes to their surroundings, each judged as it ends."""

import os
import re
import shutil
from collections import Counter, defaultdict
from random import Random

from rig import logs
from tests.marked.judge import Judge, Leave
from tests.marked.planting import LOG, PROJECTS, Planting
from tests.marked.scan import HEAD, unpacked
from tests.marked.surroundings import Surroundings

COMMANDS = {"rm": 5, "rm_purge": 5, "undo": 3, "restore": 3, "purge": 5, "turn_rm": 4, "offload": 1, "gc": 3}
COMMANDS |= {"mv": 2, "doctor": 2, "keep": 2, "scratch_gc": 1, "erase": 3}
CHANGES = {"other_temp": 2, "copy_home": 0.7, "move_home": 1, "rename_project": 1, "unmount": 2.5, "stray_copy": 2}
CHANGES |= {"other_user": 0.7}
"""How often each kind of step is drawn."""

RISKY_NEXT = {
    "unmount": ["gc", "gc", "doctor", "rm_purge", "erase", "undo"],
    "rename_project": ["mv", "rm_purge", "erase", "undo"],
    "rm": ["purge", "restore", "gc", "unmount", "rename_project"],
    "turn_rm": ["purge", "purge", "rm", "undo"],
}
"""Pairs that an even draw would seldom bring together."""

SOMEONE_ELSE = 54321


class Broken(AssertionError):
    def __init__(self, sequence, faults):
        self.reasons, self.steps = dict(sorted(faults, reverse=True)), sequence.steps
        lines = [f"seed {sequence.seed}", *sequence.story, *(f"=> {why}: {what}" for why, what in self.reasons.items())]
        super().__init__(sequence.readable("\n  ".join([*lines, f"last result: {sequence.last}"])))


def steps_of(seed, length=14):
    """Each step has a seed of its own, so that leaving one out changes the others as little as it can."""
    random, weights, names = Random(f"steps {seed}"), COMMANDS | CHANGES, []
    while len(names) < length:
        if names and names[-1] in RISKY_NEXT and random.random() < 0.6:
            names.append(random.choice(RISKY_NEXT[names[-1]]))
        else:
            names += random.choices(list(weights), list(weights.values()))
    return [(name, random.getrandbits(32)) for name in names]


class Sequence:
    def __init__(self, seed, root, run):
        self.seed, self.run, self.story, self.last, self.steps = seed, run, [], "", 0
        self.planting = Planting(root, Random(seed))
        self.around = Surroundings(self.planting)
        self.judge = Judge(self.planting, self.around)
        self.sight = self.around.look()
        self.done = Counter()
        """The commands that changed something and exited 0, by kind."""
        self.effects = defaultdict(lambda: (self.sight, self.sight))
        """For each operation, the disk before it and after it."""

    def play(self, steps):
        unseen_for = 0
        for name, self.step_seed in steps:
            self.kind, self.steps = name, self.steps + 1
            getattr(self, name)()
            if name in CHANGES:
                self.around.hand_over()
                self.sight = self.around.look()
            unseen_for = unseen_for + 1 if self.around.away else 0
            if unseen_for > 2:
                self._remount()
        self._remount()
        self.kind = "last doctor"
        self._mend()
        self._check([("the journal is not clear", str(path)) for path in self.around.home.glob("dshkeep/journal/*")])
        return self

    def readable(self, words):
        for id, session in self.planting.sessions.items():
            words = words.replace(id, f"<{session.name}>")
        return words.replace(f"{self.around.root}/", "").replace(logs.project_folder(self.around.root)[:-1], "--")

    # Commands

    def rm(self):
        if id := self._pick(self._live()):
            family = self.planting.family({id})
            parents = {self.planting.started_by.get(id, (id,))[0]}
            self._change(["rm", id], Leave(self.planting.parts(family), edited=parents))

    def rm_purge(self):
        if id := self._pick(self._live()):
            family = self.planting.family({id}) & self._live()
            self._purge(["rm", id, "--purge"], [{"id": each, "content": "session"} for each in family], family)

    def purge(self):
        trash = self._ask("trash", "ls")
        if not trash:
            return
        item = self._pick(trash, key=lambda item: (item["id"], item["content"]))
        key = self._pick(["operation", "id" if item["id"] in self.planting.sessions else "item", "--all"])
        chosen = [each for each in trash if key == "--all" or each[key] == item[key]]
        if key == "id":  # Of a session that is in the trash itself, that names the session.
            chosen = [each for each in chosen if each["content"] == "session"] or chosen
        self._purge(["trash", "purge", item.get(key, key)], chosen, set())

    def undo(self):
        history = [each["id"] for each in self._ask("history") if each["state"] == "undoable"]
        if history:
            arguments = ["undo", *self._pick([[], [self._pick(history)]])]
            before, result = self._run(arguments)
            earlier, later = self.effects[(result.document.get("plan") or {}).get("undoes")]
            ids = self.planting.family({id for id, turn in later.live - earlier.live if not turn})
            turns = {part for part in later.live - earlier.live if part[1]}
            leave = Leave(self.planting.parts(ids) | turns, set(self.planting.sessions), {id for id, _ in turns})
            leave.found = (later.found.keys() - earlier.found.keys()) | self._late_turns(leave.spares_of, before)
            self._judge(before, result, leave)

    def restore(self):
        ids = {item["id"] for item in self._ask("trash", "ls") if item["content"] in ("session", "turns")}
        if id := self._pick(ids):
            self._change(["trash", "restore", id], Leave(edited=set(self.planting.sessions)))

    def turn_rm(self):
        if part := self._pick({part for part in self.sight.live if part[1]}):
            id, turn = part
            options = self._pick([[], ["--with-subagents"]])
            started = {child for child, by in self.planting.started_by.items() if by == part and options}
            leave = Leave({part} | self.planting.parts(self.planting.family(started)), {id}, {id})
            leave.found = self._late_turns({id}, self.sight)
            self._change(["turn", "rm", id, str(turn), *options], leave)

    def offload(self):
        images = {head: marker for head, marker in self.planting.markers.items() if marker.kind == "image"}
        if id := self._pick({id for marker in images.values() for id, _ in marker.holders & self.sight.live}):
            options = self._pick([[], ["--delete-stored"]])
            own = {
                head for head, marker in images.items() if {id for id, _ in marker.holders - self.judge.purged} == {id}
            }
            own = own if options else set()
            self.judge.released |= own
            leave = Leave(edited={id}, found={pair for pair in self.sight.found if pair[0] in own})
            self._change(["image", "offload", id, "--all", *options], leave)

    def gc(self):
        options = self._pick([[], ["--orphans"], ["--old-generations"], ["--orphans", "--old-generations"]])
        live = self._live()
        orphans = {id for id, (parent, _) in self.planting.started_by.items() if parent not in live}
        leave = Leave(self.planting.parts(self.planting.family(orphans)) if "--orphans" in options else set())
        if "--old-generations" in options:
            older = {pair for pair in self.sight.found if pair[1].kind == "older log"}
            leave.found = older - self._late_turns(live, self.sight)
        self._change(["gc", *options], leave)

    def mv(self):
        """After a project that was renamed; otherwise, to the other project."""
        name = self._pick([name for name in PROJECTS if len(self.around.projects[name]) > 1] or PROJECTS)
        paths = self.around.projects[name]
        (other,) = (self.around.projects[each][-1] for each in PROJECTS if each != name)
        old, new = paths[-2:] if len(paths) > 1 else (paths[0], other)
        self._change(["mv", str(old), str(new)], Leave(edited=set(self.planting.sessions)))

    def doctor(self):
        log = self._pick(self.around.home.glob(f"sessions/*/*/{LOG}"), key=lambda log: log.parent.name)
        damage = self._pick(["zeros after it", "half a frame after it", "its header lost"])
        if log and not self.around.away:
            raw = log.read_bytes()
            body = raw[raw.index(raw[:4], 4) :]
            if damage != "its header lost":
                log.write_bytes(raw + (bytes(64) if damage == "zeros after it" else body[:20]))
                self.story.append(f"the log of {log.parent.name} gets {damage}")
            elif "parentSession" not in self.planting.sessions[
                log.parent.name
            ].header and b'"type":"session"' in unpacked(raw):
                log.write_bytes(body)
                self.story.append(f"the log of {log.parent.name} has {damage}")
            self.sight = self.around.look()
        self._mend()

    def keep(self):
        scratches = {place.session: paths for (_, place), paths in self.sight.found.items() if place.kind == "scratch"}
        if id := self._pick(scratches):
            project = next(each.parent for each in min(scratches[id]).parents if each.name == ".dsh-scratch")
            options = self._pick([["--overwrite"], [f"new/{self.planting.sessions[id].name}.txt"]])
            replaced = {pair for pair, paths in self.sight.found.items() if project / "README.md" in paths}
            leave = Leave(found=replaced if "--overwrite" in options else set())
            self._change(["scratch", "keep", id, *options, "--workspace", str(project)], leave)

    def scratch_gc(self):
        self._change(["scratch", "gc", "--workspace", str(self.around.projects[self._pick(PROJECTS)][-1])], Leave())

    def erase(self):
        """The secret, or any other marker but those by which the judge finds its way."""
        markers = {head: self.planting.markers[head] for head in self.sight.markers() - self.judge.erased}
        kinds = {marker.kind for marker in markers.values()} - {"prompt", "temp folder", "project"}
        kind = "secret" if "secret" in kinds and self._pick([True, False]) else self._pick(kinds)
        if marker := markers.get(self._pick([head for head in markers if markers[head].kind == kind])):
            before, result = self._run(["erase"], marker.text, f" (the {kind} of {marker.owner})")
            head, faults = marker.text[:HEAD], []
            if result.returncode == 0 or result.document.get("applied"):
                self.judge.erased.add(head)
                faults += self.judge.nothing_left_by_erase(head, before, self.sight, result)
            self._judge(before, result, Leave(), faults)

    # Changes to the surroundings

    def other_temp(self):
        self.around.temp = self._pick({*self.planting.temps, self.around.root / "temps" / "cron"} - {self.around.temp})
        self.around.temp.mkdir(exist_ok=True)
        self.story.append(f"TMPDIR={self.around.temp}")

    def copy_home(self):
        if not self.around.original:
            self._remount()
            self.judge.note_the_copy(self.sight)
            copy = shutil.copytree(self.around.home, self.around.root / "copy", symlinks=True)
            self.around.original, self.around.home = self.around.home, copy
            self.story.append("the home is copied; from here on, --home names the copy")

    def move_home(self):
        self._remount()
        self.around.home = self.around.home.rename(f"{self.around.home}-moved")
        self.story.append(f"the home moves to {self.around.home}")

    def rename_project(self):
        self._remount()
        paths = self.around.projects[self._pick(PROJECTS)]
        paths.append(paths[-1].rename(f"{paths[-1]}-renamed"))
        self.story.append(f"{paths[-2]} is renamed to {paths[-1]}")

    def unmount(self):
        self._remount()
        name = self._pick(["sessions", "attachments", *PROJECTS])
        folder = self.around.projects[name][-1] if name in PROJECTS else self.around.home / name
        leaving = "nothing" if name in PROJECTS else self._pick(["an empty folder", "a dead link"])
        self.around.unmount(folder, leaving)
        self.story.append(f"{folder} is unmounted, leaving {leaving}")

    def stray_copy(self):
        pattern = self._pick([f"sessions/*/*/{LOG}", "storages/session_projcache/sessions/*.json", "storages/s*.json"])
        files = [path for path in self.around.home.glob(pattern) if "conflict" not in path.name]
        if file := self._pick(files, key=lambda path: path.parts[-2:]):
            mark = self._pick([".sync-conflict-20270101-120000-ABCDEFG", " (conflicted copy 2027-01-01)"])
            self.story.append(f"a sync tool leaves {shutil.copy2(file, file.with_stem(file.stem + mark))}")

    def other_user(self):
        if os.getuid() == 0:
            self.around.owner = SOMEONE_ELSE
            self.story.append("everything belongs to another user; root runs the commands")

    # Running and judging

    def _pick(self, choices, key=lambda choice: choice):
        """Ranks each choice by itself, so the pick stays the same when others come or go."""
        return min(
            choices, key=lambda each: Random(self.readable(f"{self.step_seed} {key(each)}")).random(), default=None
        )

    def _live(self):
        return {id for id, turn in self.sight.live if not turn}

    def _late_turns(self, ids, sight):
        """What lies in the older logs of those of these sessions that have a turn nowhere else."""
        late = {place for head, place in sight.found if self.planting.markers[head].kind == "late turn"}
        return {pair for pair in sight.found if pair[1] in late and pair[1].session in ids}

    def _remount(self):
        if self.around.away:
            self.around.remount()
            self.story.append("it is mounted again")
            self.sight = self.around.look()

    def _call(self, arguments, typed=""):
        home = ["--home", str(self.around.home)] if self.around.original else []
        result = self.run([*home, *arguments, "--json"], self.around.environment(), typed, self.around.root)
        if "Traceback" in result.stderr or result.returncode not in (0, 1) or not result.stdout:
            self.story.append(f"dshkeep {' '.join(arguments)}")
            self._check([("a crash", f"status {result.returncode}\n{result.stderr}")])
        return result

    def _ask(self, *arguments):
        result = self._call(list(arguments))
        return [] if result.returncode else result.document

    def _run(self, arguments, typed="", remark=""):
        before, result = self.sight, self._call([*arguments, "--yes"], typed)
        self.sight, document = self.around.look(), result.document
        problems = [document.get("error"), *document.get("unreached", [])]
        outcome = [document.get("operation"), *dict.fromkeys(problem["code"] for problem in problems if problem)]
        self.story.append(
            f"dshkeep {' '.join(arguments)}{remark}: {result.returncode} {' '.join(filter(None, outcome))}"
        )
        self.last = {key: value for key, value in document.items() if value and key != "plan"}
        if document.get("operation"):
            self.effects[document["operation"]] = (before, self.sight)
        if result.returncode == 0 and document.get("applied"):
            self.done[self.kind] += 1
        return before, result

    def _change(self, arguments, leave):
        self._judge(*self._run(arguments), leave)

    def _mend(self):
        everyone = set(self.planting.sessions)
        before, result = self._run(["doctor", "--fix"])
        strays = {pair for pair in before.found if pair[1].kind in ("stray copy", "stray store")}
        faults = []
        if _offloads(self.sight) > _offloads(before) and not self.judge.released:
            faults.append(("images were offloaded that are not lost", ""))
        self._judge(before, result, Leave(edited=everyone, found=strays), faults)

    def _purge(self, arguments, chosen, live_ids):
        before, result = self._run(arguments)
        if result.returncode and not result.document.get("applied"):
            return self._judge(before, result, Leave())
        # The plan may add other items of the same families: their subagents, their earlier copies.
        ids = self.planting.family({item["id"] for item in chosen} & self.planting.sessions.keys())
        items = chosen + [item for item in result.document["plan"]["items"] if item["id"] in ids]
        if result.returncode:  # Partly done: what is still listed was not purged.
            listed = {(item["id"], item["content"], item["operation"]) for item in self._ask("trash", "ls")}
            items = [item for item in items if (item["id"], item["content"], item.get("operation")) not in listed]
        parts, leave = set(), Leave(self.planting.parts(live_ids), edited=set(ids))
        for item in items:
            earlier, later = self.effects[item["operation"]] if item.get("operation") else (before, before)
            if item["content"] == "session":
                parts |= self.planting.parts({item["id"]})
            elif item["content"] == "turns":
                parts |= {part for part in earlier.live - later.live if part[0] == item["id"]}
                leave.spares_of.add(item["id"])
            else:
                taken = earlier.found.keys() - later.found.keys()
                leave.destroyed |= {head for head, place in taken if earlier.live <= later.live or place.kind != "log"}
        parts -= self.sight.live if result.returncode else set()
        leave.edited |= {self.planting.started_by[id][0] for id in ids if id in self.planting.started_by}
        leave.found = self._late_turns(leave.spares_of, before)
        for head, marker in self.planting.markers.items():
            if marker.kind in ("older", "late turn", "backup", "legacy") and marker.owner[0] in leave.spares_of:
                leave.destroyed.add(head)
        self.judge.purged |= parts
        return self._judge(before, result, leave, self.judge.nothing_left_of(parts, self.sight, result))

    def _judge(self, before, result, leave, faults=()):
        faults = [*faults, *self.judge.nothing_lost(before, self.sight, leave), *self.judge.surroundings_respected()]
        if result.returncode == 0:
            faults += self.judge.all_back(before, self.sight)
        self._check(faults)

    def _check(self, faults):
        if faults:
            raise Broken(self, faults)


def _offloads(sight):
    logs = (unpacked(raw) for path, raw in sight.files.items() if path.name == LOG and "dshkeep" not in path.parts)
    return sum(len(re.findall(rb'"type":"image/offload"', text)) for text in logs)
