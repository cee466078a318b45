"""Two hosts run turns on one home, while the command line and the page's API delete, edit, restore and collect."""

import os
import random
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from rig import keeper
from rig.api import Refused
from rig.model import Model
from rig.site import throwaway
from tests.support.world import World, plain_bytes

SECONDS = float(os.environ.get("SOAK_SECONDS", "120"))


def test_every_acknowledged_prompt_is_in_a_log_or_in_the_trash():
    with throwaway() as site, Model() as model:
        world, sessions, acknowledged = World(site, model), [], []

        def talk(api, name):
            chance, own = random.Random(name), []
            while time.monotonic() < deadline:
                with suppress(Refused):  # The session has been deleted, or is being edited.
                    if not own or chance.random() < 0.2:
                        own.append(api.new(site.workspace("project"), name))
                        sessions.append(own[-1])
                    api.send(chance.choice(own[-3:]), f"SAY {(word := f'<{name}-{time.monotonic_ns()}>')}")
                    acknowledged.append(word)
                time.sleep(0.4)

        def type_commands():
            chance = random.Random("terminal")
            while time.monotonic() < deadline:
                id = chance.choice(sessions[-6:] or ["none"])
                arguments = chance.choice([["rm", id], ["turn", "rm", id, "1"], ["undo"], ["gc"]])
                command = keeper.command(*arguments, "--yes")
                done = subprocess.run(command, env=keeper.environment(site), capture_output=True, encoding="utf-8")
                assert "Traceback" not in done.stderr

        def click(api):
            chance = random.Random("page")
            while time.monotonic() < deadline:
                with suppress(Refused):
                    api.change(
                        "sessions", verb=chance.choice(["rm", "restore"]), ids=[chance.choice(sessions or ["none"])]
                    )
                time.sleep(0.5)

        with world.plugged() as first, world.dsh() as second, ThreadPoolExecutor(4) as pool:
            deadline = time.monotonic() + SECONDS
            jobs = (talk, first, "first"), (talk, second, "second"), (type_commands,), (click, first)
            for job in [pool.submit(*job) for job in jobs]:
                job.result()
            time.sleep(3)  # DSH writes in batches.
        assert {entry["verb"] for entry in world.ask("history")} >= {"rm", "turn-rm", "undo"}
        places = (*site.home.glob("sessions/**/*"), *site.home.glob("dshkeep/trash/**/*"))
        stored = b"".join(plain_bytes(path) for path in places if path.is_file())
        assert len(acknowledged) > SECONDS and [word for word in acknowledged if word.encode() not in stored] == []
        assert world.loadable() == {id for id, session in world.listed().items() if session["format"]}
