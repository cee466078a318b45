"""What others rely on stays as it is: commands, JSON documents, the server's replies, settings and stored records.

Each test compares a transcript with its file in `expected/`. After a change that is meant, rewrite the files with
`DSHKEEP_REWRITE_CONTRACT=1 pytest tests/contract`, and read the diff.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import pytest

from dshkeep.cli import root
from tests.contract import homes
from tests.contract.transcript import Transcript

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="It forks, and the transcripts have POSIX paths.")

HERE = Path(__file__).parent
PICTURES = "session-4d6aa628-fe2a-4102-bf8d-0ab9d219ff32"
TURNS = "session-e7872b27-1430-42bd-a953-e9e7e49b2c9a"
KEEPER = "session-2f5c56f3-65bd-42a1-b40a-90aecad61f31"
FAMILY = "session-9f8ee38e-1a05-4afc-a84c-a3c3b9fd7e75"
PARENT = "session-4184fb1c-fc1c-42fd-a546-eaa4f4d261b6"
SUBAGENT = "2be9e1fe-88fa-402d-918f-3f2417870a32"
MIGRATED = "session-aaaaaaaa-0000-4000-8000-000000000001"
FENCED = "<site>/fenced"
UNDOABLE = [f"op-{number}" for number in range(15, 1, -1)]

# By name: the command, the component that offers the same, and its request.
CHANGES = {
    "rm": ("rm 9f8ee38e", "sessions", {"verb": "rm", "ids": [FAMILY]}),
    "rm-subagent": ("rm 2be9e1fe", "subagents", {"verb": "rm", "ids": [SUBAGENT]}),
    "turn-rm": (f"turn rm {MIGRATED} 1", "turns", {"verb": "turn-rm", "session": MIGRATED, "turns": [1]}),
    "offload": (
        "image offload 4d6aa628 1-2 --delete-stored --delete-source",
        "images",
        {"verb": "offload", "session": PICTURES, "images": [1, 2], "delete_stored": True, "delete_source": True},
    ),
    "gc": ("gc --old-generations --orphans", "sessions", {"verb": "gc", "chosen": ["old-generations", "orphans"]}),
    "repair": ("doctor --fix", "sessions", {"verb": "repair"}),
    "mv": ("mv <site>/old <site>/new", "sessions", {"verb": "mv", "old": "<site>/old", "new": "<site>/new"}),
    "isolate": (
        f"scratch enable --workspace {FENCED}",
        "scratch",
        {"verb": "isolate", "workspace": FENCED, "on": True},
    ),
    "keep": (
        "scratch keep 2f5c56f3 --overwrite",
        "scratch",
        {"verb": "keep", "session": KEEPER, "paths": ["new/plan.txt", "notes.txt"], "overwrite": ["notes.txt"]},
    ),
}


@pytest.fixture(scope="module")
def site():
    # Not under TMPDIR: tables cut long paths short, so this one must have the same length everywhere.
    with tempfile.TemporaryDirectory(prefix="dk", dir="/tmp") as folder:
        yield Path(folder).resolve()


@pytest.fixture(scope="module")
def forking(site, forked):
    environment = {"HOME": site / "user", "DSH_HOME": site / "home", "TMPDIR": site / "tmp", "PATH": site / "bin"}
    environment |= {"LANGUAGE": "en", "LC_ALL": "C.UTF-8", "TZ": "UTC", "COLUMNS": "200"}
    return partial(forked, environment={name: str(value) for name, value in environment.items()}, cwd=site / "user")


def clear(site):
    for folder in list(site.iterdir()):
        shutil.rmtree(folder)
    (site / "user").mkdir()


@pytest.fixture(scope="module")
def untidy_copy(site, forking, tmp_path_factory):
    clear(site)
    homes.with_every_kind_in_the_trash(site)
    dshkeep = Transcript(site, forking)
    for command in (*(f"undo {operation}" for operation in UNDOABLE), "trash restore op-1"):
        status, *said = dshkeep.run(f"{command} --yes")
        assert status == 0, said
    homes.make_untidy(site)
    return shutil.copytree(site, tmp_path_factory.mktemp("contract") / "untidy")


@pytest.fixture
def untidy(site, forking, untidy_copy):
    clear(site)
    shutil.copytree(untidy_copy, site, dirs_exist_ok=True)
    return Transcript(site, forking)


@pytest.fixture
def all_kinds(site, forking):
    clear(site)
    homes.with_every_kind_in_the_trash(site)
    return Transcript(site, forking)


def check(transcript, name):
    path, text = HERE / "expected" / f"{name}.json", transcript.text()
    if os.environ.get("DSHKEEP_REWRITE_CONTRACT"):
        path.write_text(text, encoding="utf-8")
    expected, found = json.loads(path.read_bytes()), json.loads(text)
    as_text = partial(json.dumps, indent=1, sort_keys=True, ensure_ascii=False)  # As values, `True == 1`.
    for step in expected:
        assert as_text(found.get(step)) == as_text(expected[step]), step
    assert list(found) == list(expected)


def plan_and_apply(dshkeep, component, request):
    plan = dshkeep.call(f"{component}.plan", {"request": request})
    result = dshkeep.call(f"{component}.apply", {"request": request, "digest": plan["digest"]})
    assert result["applied"]
    return result["operation"]


def slash(dshkeep, component, *lines, session=KEEPER):
    for line in lines:
        dshkeep.call(f"{component}.command", {"line": line, "session": session, "host": 0, "cwd": FENCED})


def test_every_command_keeps_its_options(all_kinds):
    def describe(command, parser):
        status, text, _ = all_kinds.run(f"{command} --help")
        all_kinds.note(f"dshkeep {command}".strip(), {"exit": status, "help": list(filter(None, text.splitlines()))})
        for name, member in sorted(getattr(parser, "commands", {}).items()):
            if not member.hidden:
                describe(f"{command} {name}".strip(), member)

    describe("", root.dshkeep)
    all_kinds.command("--version")
    check(all_kinds, "help")


def test_reports_keep_their_shape(untidy):
    untidy.both("ls", "show 9f8ee38e", "du", "status", "turn ls e7872b27", "image ls 4d6aa628", "doctor", "secrets")
    untidy.both("search Did --limit 3", f"scratch status --workspace {FENCED}", "trash ls", "history")
    for options in ("--tree", "--archived", "--orphans", "--kind fork", "--parent 4184fb1c", "--title TURN"):
        untidy.command(f"ls {options}")
    untidy.command("ls --workspace <site>/proj --older-than 1w --larger-than 1kB --sort id")
    for method in ("core.status", "core.settle", "core.prepare", "core.sessions", "scratch.workspaces"):
        untidy.call(method)
    for method in ("list", "usage", "doctor", "secrets"):
        untidy.call(f"sessions.{method}")
    untidy.call("sessions.search", {"text": "Did", "limit": 3})
    untidy.call("sessions.search", {"text": "to[k]en is", "regex": True, "trash": True})
    untidy.call("subagents.list", {"parent": FAMILY})
    untidy.call("subagents.list")
    untidy.call("turns.choices", {"session": PARENT, "turns": [1]})
    untidy.call("scratch.files", {"session": KEEPER})
    image = untidy.call("images.list", {"session": PICTURES})["images"][1]
    untidy.call("images.picture", {"attachment": image["attachment"], "size": "full"})
    untidy.call("restart.describe", {"running": [{"id": TURNS, "work": [{"kind": "turn"}]}]})
    untidy.call("restart.launcher", {"pid": 1 << 30})
    untidy.call("core.word", {"code": "not-confirmed", "details": {}}, language="zh")
    untidy.call("core.word", {"code": "unheard-of", "details": {}})
    check(untidy, "reports")


def test_reading_keeps_its_shape(all_kinds):
    all_kinds.both("cat e7872b27", "cat op-14.1", "cat 9f8ee38e 1- --tools --reasoning --redact", "cat 4d6aa628 last")
    all_kinds.both("show 9f8ee38e", "turn ls 9f8ee38e", "cat e7872b27 9")
    all_kinds.call("sessions.read", {"session": PICTURES})
    all_kinds.call("sessions.markdown", {"session": TURNS, "item": "op-14.1"})
    check(all_kinds, "reading")


@pytest.mark.parametrize("name", CHANGES)
def test_a_change_keeps_its_plan_result_records_undo_and_purge(untidy, name):
    command, component, request = CHANGES[name]
    untidy.both(f"{command} --dry-run --verbose")
    assert untidy.command(f"{command} --yes --json")["applied"]
    untidy.note_what_is_stored()
    untidy.command("undo --dry-run")
    plan_and_apply(untidy, component, {"verb": "undo", "operation": "op-1"})
    operation = plan_and_apply(untidy, component, request)
    untidy.command(f"undo {operation} --yes")
    untidy.command(f"{command} --yes")
    untidy.command("trash purge --all --yes")
    untidy.command("history")
    check(untidy, name)


def test_restoring_and_purging_keep_their_documents(untidy):
    untidy.command("rm --archived --yes")
    untidy.both("trash restore 070fc163 --dry-run")
    untidy.command("trash restore op-1.1 --yes")
    plan_and_apply(untidy, "core", {"verb": "undo", "operation": "op-2"})
    plan_and_apply(untidy, "sessions", {"verb": "restore", "ids": ["op-3"]})
    untidy.command("turn rm e7872b27 2 --yes --json")
    untidy.command("trash purge --older-than 1d --yes")
    plan_and_apply(untidy, "sessions", {"verb": "purge", "everything": True})
    untidy.command("rm 4d6aa628 --purge --yes --json")
    untidy.command("rm leaky --purge --yes")
    untidy.note_what_is_stored()
    untidy.both("undo --yes", "history")
    check(untidy, "restore-and-purge")


def test_collecting_and_retention_keep_their_documents(untidy):
    for path in (untidy.site / "fenced/.dsh-scratch" / KEEPER).iterdir():
        shutil.rmtree(path) if path.is_dir() else path.unlink()
    record = untidy.site / "home/dshkeep/scratch/session-a20598da-d434-424e-ba79-a4cae4d462fe.json"
    record.write_text(json.dumps(json.loads(record.read_text()) | {"gone_since": 1798914612000}))
    untidy.both(f"scratch gc --workspace {FENCED} --dry-run")
    untidy.command(f"scratch gc --workspace {FENCED} --yes")
    untidy.call("scratch.collect")
    untidy.call("sessions.retention")
    untidy.call("sessions.retention", retention=True, retainArchivedDays=1)
    untidy.call("sessions.keepHouse", retention=True, retainArchivedDays=1)
    untidy.note_what_is_stored()
    untidy.call("sessions.history")
    check(untidy, "collecting")


def test_erasing_keeps_its_documents(untidy):
    finding = untidy.call("sessions.secrets")["findings"][0]["id"]
    untidy.both("erase --dry-run", "erase", typed=homes.TOKEN)
    untidy.call("sessions.erasePlan", {"findings": [finding]})
    untidy.command(f"erase --finding {finding} --yes --json")
    untidy.command("erase --yes", typed="Did helper")
    plan = untidy.call("sessions.erasePlan", {"text": "Did early"})
    untidy.call("sessions.erase", {"text": "Did early", "digest": "stale"})
    untidy.call("sessions.erase", {"text": "Did early", "digest": plan["digest"]})
    untidy.both("erase --yes", typed=homes.TOKEN)
    untidy.both("erase --yes", "erase word", typed="a")
    untidy.note_what_is_stored()
    check(untidy, "erase")


def test_slash_commands_keep_their_answers(untidy):
    slash(untidy, "sessions", "", "leaky --force", "nobody", "leaky", "leaky --purge", "2be9e1fe --team")
    slash(untidy, "sessions", "2be9e1fe --family", "leaky —confirm", f"{KEEPER} --confirm")
    slash(untidy, "scratch", "", "enable", "keep", "keep --overwrite --confirm", "gc", "disable", "sweep")
    slash(untidy, "restart", "", "--cancel", "--soon")
    check(untidy, "slash")


def test_refusals_keep_their_codes_and_words(untidy):
    untidy.both("rm leaky", "rm", "rm nobody --yes", "rm aaaaaaaa --yes", "rm --force", "nonsense", "undo", "undo op-9")
    untidy.both("ls --older-than soon", "--home <site>/none ls", "--sessions-root <site>/shop ls", "search ( --regex")
    untidy.both("turn rm e7872b27 9", "image offload 4d6aa628 9", "trash restore leaky", "trash purge", "give-up op-1")
    untidy.both(
        "mv <site>/old <site>/none", "scratch keep 2f5c56f3 notes.txt --dry-run", "restart --yes", "shutdown --yes"
    )
    rm = {"verb": "rm", "ids": ["leaky"]}
    untidy.call("sessions.apply", {"request": rm, "digest": "stale"})
    untidy.call("subagents.plan", {"request": rm})
    untidy.call("sessions.plan", {"request": {"verb": "rm"}})
    untidy.call("sessions.plan", {"request": rm | {"ids": "leaky"}})
    untidy.call("sessions.list", sessionsRoot="<site>/none")
    untidy.call("restart.plan")
    (log,) = untidy.site.glob("home/sessions/*/leaky/*.zstd")
    log.rename(log.with_name("session.v99.jsonl.zstd"))
    untidy.both("rm leaky --yes")
    check(untidy, "refusals")


def test_each_component_keeps_its_verbs_and_rejects_unknown_fields(untidy):
    """The unknown field shows whether the verb was let in, without planning anything."""
    verbs = sorted({request["verb"] for *_, request in CHANGES.values()} | {"undo", "restore", "purge", "scratch-gc"})
    for component in ("core", "sessions", "subagents", "turns", "images", "scratch"):
        requests = [{"request": {"verb": verb, "unheard_of": 1}} for verb in verbs]
        for method in (f"{component}.plan", f"{component}.apply"):
            replies = untidy.replies(method, requests)
            untidy.note(method, {verb: reply["error"]["message"] for verb, reply in zip(verbs, replies, strict=True)})
    untidy.call("turns.plan", {"request": {"verb": "rm", "ids": ["leaky"]}})
    untidy.call("sessions.plan", {"request": {"verb": "rm", "ids": ["leaky"], "everything": True}})
    check(untidy, "verbs")


def test_edits_beside_a_dsh_without_the_plugin_keep_their_pending_record(untidy):
    import fcntl

    # An idle DSH is known only by its command line and its home.
    (program := untidy.site / "user/dsh").write_text("console.log(); process.stdin.resume();")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    environment = {"DSH_HOME": untidy.site / "home"}
    with subprocess.Popen([shutil.which("node"), program, "--profile", "web"], env=environment, **pipes) as idle:
        idle.stdout.readline()
        untidy.command("rm 070fc163 --yes --json")
        with next(untidy.site.glob(f"home/sessions/*/{PARENT}/session.lock")).open() as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)  # As DSH does while the session is open.
            untidy.both("rm 4184fb1c --yes")
            untidy.command("rm 2be9e1fe --yes")
            untidy.note_what_is_stored()
        untidy.command("rm 4d6aa628 --purge --yes --json")
        untidy.command("turn rm e7872b27 2 --yes")
    untidy.note_what_is_stored()
    check(untidy, "pending")


def test_giving_up_keeps_its_documents(untidy):
    untidy.run("rm leaky --yes")
    state = untidy.site / "home/dshkeep"
    (state / "history/op-1.json").unlink()
    (state / "journal").mkdir(exist_ok=True)
    (state / "journal/op-1.moving.json").write_text('{"format": 1}')
    untidy.both("history", "give-up op-1 --dry-run")
    untidy.call("sessions.giveUp", {"operation": "op-1", "confirmed": False})
    untidy.command("give-up op-1 --yes --json")
    untidy.note_what_is_stored()
    check(untidy, "give-up")


def test_every_stored_kind_keeps_its_listing_and_undo(all_kinds):
    all_kinds.exact_sizes = True  # Nothing has been compressed anew yet.
    all_kinds.both("trash ls", "history")
    all_kinds.call("sessions.trash")
    all_kinds.call("sessions.history")
    all_kinds.exact_sizes = False
    all_kinds.both("undo op-2 --dry-run", "search Did --trash --limit 3")
    for operation in UNDOABLE:
        all_kinds.command(f"undo {operation} --yes")
    all_kinds.command("trash restore op-1 --yes --json")
    check(all_kinds, "all-kinds-undo")


def test_every_stored_kind_keeps_its_purge(all_kinds):
    all_kinds.command("trash purge --all --dry-run --verbose")
    all_kinds.command("trash purge --all --yes --json")
    all_kinds.command("history")
    check(all_kinds, "all-kinds-purge")


# Stands in for DSH's schema library, and writes down each call in a chain such as `z.number().min(0).default(5)`.
SCHEMA_RECORDER = """
const chain = (calls) => new Proxy({}, {
  get: (_, name) => name === "toJSON" ? () => calls : (value = true) => chain({ ...calls, [name]: value }),
});
export default chain({});
"""


def test_the_installed_plugin_keeps_its_settings_and_their_defaults(untidy):
    untidy.command("install --dry-run --json")
    untidy.command("install --yes")
    modules = untidy.site / "home/profiles/web/node_modules"
    untidy.note("cordis.patch.yml", (modules / "dshkeep/cordis.patch.yml").read_text().splitlines())
    (library := untidy.site / "node_modules/@deepseek-ai/schemastery").mkdir(parents=True)
    (library / "package.json").write_text('{"type": "module", "exports": "./index.js"}')
    (library / "index.js").write_text(SCHEMA_RECORDER)
    script = "import(process.argv[1]).then((core) => console.log(JSON.stringify(core.Config)))"
    schema = subprocess.check_output(["node", "-e", script, modules / "dshkeep/core.js"])
    untidy.note("settings", json.loads(schema)["object"])
    untidy.command("uninstall --dry-run")
    untidy.command("uninstall --yes --json")
    check(untidy, "plugin")
