"""A short tour of dshkeep on a throwaway home, with the real DSH asked after each change."""

from __future__ import annotations

import shlex
import subprocess

from rig import keeper, oracle, sample
from rig.site import Site, throwaway


def main() -> None:
    with throwaway() as site:
        _say(f"The real DSH is writing a home in {site.home}, against a scripted model...")
        ids = sample.write(site)
        review, logs = (id.removeprefix("session-")[:8] for id in (ids.parent, ids.spiller))
        _run(site, "Sessions, with their subagents and forks", "ls", "--tree")
        _run(site, "Where the space goes", "du")
        _ask_dsh(site)
        _run(site, "Delete a session. Its subagents go with it", "rm", review, "--yes")
        _ask_dsh(site)
        _run(site, "Take that back", "undo", "--yes")
        _ask_dsh(site)
        _run(site, "Delete another, with the tool output that it left in the temp folder", "rm", logs, "--yes")
        _run(site, "It waits in the trash", "trash", "ls")
        _run(site, "Make it final", "trash", "purge", "--all", "--yes")
        _ask_dsh(site)
        _run(site, "What was done", "history")
    _say("The throwaway home has been removed.")


def _say(text: str) -> None:
    print(f"\n# {text}", flush=True)


def _run(site: Site, caption: str, *arguments: str) -> None:
    _say(f"{caption}\n$ dshkeep {shlex.join(arguments)}")
    subprocess.run(keeper.command(*arguments), env=keeper.environment(site), check=True)


def _ask_dsh(site: Site) -> None:
    errors = oracle.load(site.home)
    _say(f"DSH itself lists {len(errors)} sessions and loads {sum(error is None for error in errors.values())}.")


if __name__ == "__main__":
    main()
