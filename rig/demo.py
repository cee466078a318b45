"""A short tour of dshkeep on a throwaway home, with the real DSH asked after each change, then its page."""

from __future__ import annotations

import os
import shlex
import subprocess
import sys
import time
import webbrowser
from contextlib import suppress

from rig import host, keeper, oracle, plugin, sample
from rig.model import Model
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
        _run(site, "Add the plugin to DSH's page", "install", "--yes")
        _show_page(site)
    _say("The throwaway home has been removed.")


def _say(text: str) -> None:
    print(f"\n# {text}", flush=True)


def _run(site: Site, caption: str, *arguments: str) -> None:
    _say(f"{caption}\n$ dshkeep {shlex.join(arguments)}")
    subprocess.run(keeper.command(*arguments), env=keeper.environment(site), check=True)


def _ask_dsh(site: Site) -> None:
    errors = oracle.load(site.home)
    _say(f"DSH itself lists {len(errors)} sessions and loads {sum(error is None for error in errors.values())}.")


def _show_page(site: Site) -> None:
    with Model() as model, host.web(model, site) as web:
        state = plugin.state(web.api)
        if state["fault"]:
            sys.exit(f"The plugin's engine does not answer: {state['fault']}")
        _say(f"DSH is running, and the plugin answers. Its components: {', '.join(state['components'])}.")
        if not (sys.stdin.isatty() and sys.stdout.isatty()):
            return
        _say(f"Try a session's … menu, or the manager at the foot of the sidebar. Ctrl-C ends the demo.\n{web.url}")
        # Without a display, Python would start a text browser in this terminal.
        if sys.platform != "linux" or os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"):
            webbrowser.open(web.url)
        with suppress(KeyboardInterrupt):
            while True:
                time.sleep(3600)


if __name__ == "__main__":
    main()
