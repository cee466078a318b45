"""Offloads are judged by the images that the real DSH then sends to the model."""

import io
import json
import urllib.error

import psutil
import pytest
from PIL import Image

from rig import logs
from rig.model import call
from rig.swatches import png, upload
from rig.waiting import until
from tests.support.documents import codes


def sent(world, api, session):
    """How many images the next request carries. Its turn must succeed."""
    api.say(session, "SAY Going on.")
    assert api.sessions()[session]["projections"]["values"]["turnOutline"][-1]["response"] == "Going on."
    return world.model.last_prompt().count('"type": "image"')


def start(world, api, title, *uploads):
    session = api.new(world.site.workspace("project"), title)
    api.say(session, f"Look{' and look' * 300}.\nSAY Seen.", *uploads)
    return session


def states(world, session):
    return [image["state"] for image in world.ask("image", "ls", session)]


def stored(world):
    patterns = ("attachments/v1/objects/*/*", "cache/attachments/request-images/*/*")
    return {path for pattern in patterns for path in world.home.glob(pattern)}


def test_a_cold_offload_takes_its_files_along_and_is_undone_after_later_turns(blank):
    source = blank.site.workspace("project") / "chart.png"
    source.write_bytes(png(3))
    with blank.dsh() as api:
        session = start(blank, api, "Charts", upload(1, 2400, 1500), upload(2))
        api.say(session, call("read_image", file_path="chart.png"))
        assert sent(blank, api, session) == 3
    files = stored(blank)
    assert len(files) == 4  # The large one has a resized copy.

    plan = blank.change("image", "offload", session, "1", "3", "--delete-stored", "--delete-source")["plan"]
    assert codes(plan["remarks"]) == ["images-afterwards", "tokens-afterwards", "cache-cost", "fork-wants-image"]
    assert b"".join(logs.frames(blank.log(session))).count(b'"image/offload"') == 1
    assert (len(stored(blank)), source.exists()) == (1, False)
    with blank.dsh() as api:
        assert sent(blank, api, session) == 1

    blank.change("undo")
    assert (stored(blank), source.read_bytes()) == (files, png(3))
    with blank.dsh() as api:
        assert api.titles()[session] == "Charts"
        assert sent(blank, api, session) == 3
    blank.change("image", "offload", session, "--keep-newest", "1")
    with blank.dsh() as api:
        assert api.command(session, "/compact")["result"]["kind"] == "success"
        assert sent(blank, api, session) == 0
    assert states(blank, session) == ["offloaded", "offloaded", "summarised"]
    assert codes(blank.change("undo")["plan"]["remarks"]) == ["images-stay-out"]
    assert blank.loadable() == {session}


def test_a_live_offload_leaves_a_job_running_and_revives_a_session_whose_image_is_gone(blank):
    with blank.plugged() as api:
        session = start(blank, api, "Live", upload(1), upload(2), upload(3))
        listed = api.keep("images", "list", session=session)
        assert (listed["totals"]["in_context"], listed["images"][0]["name"]) == (3, "swatch-1.png")
        id = listed["images"][0]["attachment"]
        for size, width in (("thumb", 320), ("full", 640)):
            with api._http.open(f"{api.base}/api/dshkeep/image?attachment={id}&size={size}") as reply:
                assert "max-age" in reply.headers["cache-control"]
                assert Image.open(io.BytesIO(reply.read())).width == width
        with pytest.raises(urllib.error.HTTPError, match="404"):
            api._http.open(f"{api.base}/api/dshkeep/image?attachment=sha256:nonsense&size=full")

        api.change("images", verb="offload", session=session, images=[2])
        assert sent(blank, api, session) == 2
        blank.change("undo")
        assert sent(blank, api, session) == 3

        api.say(session, call("bash", command="sleep 986", description="Wait", run_in_background=True))
        host = psutil.Process(blank.ask("status")["hosts"][0]["pid"])
        jobs = until(lambda: [each for each in host.children(True) if "sleep 986" in " ".join(each.cmdline())])
        (path,) = (path for path in stored(blank) if path.name in id)
        path.unlink()
        blank.change("image", "offload", session, "--oldest", "1")
        assert sent(blank, api, session) == 2
        assert all(job.is_running() for job in jobs)

        api.send(session, "HOLD")
        until(lambda: api.sessions()[session]["running"])
        assert blank.change("image", "offload", session, "--all", status=1)["error"]["code"] == "session-working"
    assert blank.change("undo", status=1)["error"]["code"] == "object-purged"
    assert blank.loadable() == {session}


def test_a_shared_object_goes_only_by_force_and_returns_with_whatever_needs_it(blank):
    (blank.site.workspace("project") / "same.png").write_bytes(png(1))
    with blank.dsh() as api:
        session = start(blank, api, "First", upload(1))
        fork, trashed = api.fork(session, "Second"), api.fork(session, "Third")
        api.say(session, call("subagent", description="look", prompt=call("read_image", file_path="same.png")))
        (child,) = api.sessions().keys() - {session, fork, trashed}
    blank.change("rm", trashed)
    files = stored(blank)

    (kept,) = blank.change("image", "offload", session, "1", "--delete-stored")["plan"]["spared"]
    assert (kept["code"], set(kept["ids"]), stored(blank)) == ("object-shared", {fork, trashed, child}, files)
    forcing = ("image", "offload", session, "1", "--delete-stored", "--even-if-shared")
    with blank.dsh() as api:
        api.open(fork)
        assert blank.change(*forcing, status=1)["error"]["code"] == "cannot-offload-there"
        assert states(blank, child) == ["in-context"]
    blank.change(*forcing)
    assert (stored(blank), states(blank, child)) == (set(), ["offloaded"])
    with blank.dsh() as api:
        assert sent(blank, api, fork) == sent(blank, api, session) == 0
        assert "attachment" in json.dumps(blank.change("trash", "restore", trashed)["plan"]["items"])
        assert sent(blank, api, trashed) == 1
    assert blank.loadable() == {session, fork, trashed, child}


def test_a_branch_from_before_an_offload_works_without_the_stored_copies(blank):
    with blank.plugged() as api:
        session = start(blank, api, "Trunk", upload(1), upload(2))
        api.change("images", verb="offload", session=session, images=[1], delete_stored=True)
        reply = next(row["seq"] for row in reversed(logs.rows(blank.log(session))) if row["type"] == "turn/end")
        branch = api.rpc("session/fork", request={"sessionId": session, "atSeq": reply})["sessionId"]
        assert sent(blank, api, branch) == 1
        api.change("images", verb="image-restore", session=branch, images=[1])
        assert (sent(blank, api, branch), sent(blank, api, session)) == (2, 1)


def test_estimates_survive_undoing_and_a_source_file_stays_while_others_use_it(blank):
    def size():
        return api.keep("images", "list", session=session)["request_tokens"]

    def sources(*numbers):
        request = {"verb": "offload", "session": session, "images": numbers, "delete_source": True}
        plan = api.keep("images", "plan", request=request)
        return [item["what"] for item in plan["items"][1:]], codes(plan["spared"])

    project = blank.site.workspace("project")
    for number, name in enumerate(("twice.png", "shared.png")):
        (project / name).write_bytes(png(number))
    with blank.plugged() as api:
        session, other = api.new(project, "Reader"), api.new(project, "Other reader")
        api.say(
            session, "\n".join(call("read_image", file_path=f"{name}.png") for name in ("twice", "twice", "shared"))
        )
        api.say(other, call("read_image", file_path=str(project / "shared.png")))
        assert sources(1, 3) == ([], ["source-of-kept-image", "source-shared"])
        assert sources(1, 2) == (["source file twice.png"], [])

        one = api.keep("images", "list", session=session)["images"][0]["tokens"]
        api.change("images", verb="offload", session=session, images=[1, 2])
        assert sent(blank, api, session) == 1
        without = size()
        blank.change("image", "restore", session, "2")
        assert size() == without + one
        assert sent(blank, api, session) == 2
        with_one = size()
        api.change("core", verb="undo", operation=None)
        assert size() == with_one - one
        api.change("core", verb="undo", operation=None)
        assert size() == with_one + one
        plan = api.keep("images", "plan", request={"verb": "offload", "session": session, "images": [1, 2]})
        assert (plan["remarks"][1]["before"], plan["remarks"][1]["tokens"]) == (with_one + one, with_one - one)
        assert sent(blank, api, session) == 3
