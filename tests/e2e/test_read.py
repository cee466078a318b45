"""Reading what the real DSH wrote, through the plugin."""

import io
import shutil

from PIL import Image

from rig.swatches import upload


def test_a_trashed_session_keeps_its_pictures_with_images_off_and_a_failed_turn_says_why(blank):
    with blank.plugged(*({"id": row, "disabled": True} for row in ("dshkeep-images", "llm-retry"))) as api:
        assert "images" not in api.keep("core", "state")["components"]
        gone, failing = (api.new(blank.site.workspace("project"), title) for title in ("Gone", "Failing"))
        api.say(gone, "Look.\nSAY Seen.", upload(1))
        api.say(failing, "Look.\nSAY Seen.", upload(2))
        api.change("sessions", verb="rm", ids=[gone])

        page = api.keep("sessions", "read", session=gone, item="op-1.1")
        assert [each["role"] for each in page["messages"]] == ["turn", "prompt", "reply"]
        (image,) = page["messages"][1]["attachments"]
        with api._http.open(f"{api.base}/api/dshkeep/image?attachment={image['id']}&size=full") as reply:
            assert Image.open(io.BytesIO(reply.read())).width == 640
        assert api.keep("sessions", "markdown", session=gone)["text"] == blank.run("cat", gone).stdout

        for folder in ("attachments", "cache/attachments"):  # Without its image, DSH cannot make the request.
            shutil.rmtree(blank.site.home / folder, ignore_errors=True)
        api.say(failing, "SAY Again.")
        failure = api.keep("sessions", "read", session=failing, end=True, count=1)["messages"][-1]
        assert failure["error"]["kind"] == "error" and failure["error"]["code"] and failure["text"]
        assert blank.ask("turn", "ls", failing)[-1]["error"] == failure["text"]
