"""Every command that rewrites a log, on one of a gigabyte, with the memory that users are promised."""

from hashlib import sha256

from benchmarks.bench import Bench
from rig import logs, longlog
from rig.site import throwaway


def test_a_gigabyte_is_edited_moved_searched_and_erased_in_300_mb():
    with throwaway() as site:
        log = longlog.make(site, plain_bytes=10**9, file_size=40_000)
        before = sha256(log.read_bytes()).digest()

        def run(*arguments, typed=""):
            done = Bench(site, [], 1, 0).run(*arguments, "--json", typed=typed)
            assert done.megabytes < 300
            return done.json()

        move = ["mv", str(site.workspace("project")), str(site.workspace("new"))]
        for arguments in (["turn", "rm", "long", "2", "5000"], move, ["rm", "long"]):
            assert run(*arguments, "--yes")["applied"] and run("undo", "--yes")["applied"]
            assert sha256(log.read_bytes()).digest() == before
        turns = len(run("turn", "ls", "long"))
        assert len(run("search", "read it again", "--per-session", "1000000")) >= turns > 5000
        assert run("secrets") == []
        assert run("erase", "--yes", typed="It has not changed.")["erased"] >= turns
        assert not any(b"It has not changed." in block for block in logs.blocks(log))
        assert run("doctor")["fixable"] == []
