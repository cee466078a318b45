"""A signed-in client of the API that DSH's own page uses."""

from __future__ import annotations

import json
import time
import urllib.request
import uuid
from collections.abc import Generator
from pathlib import Path
from typing import Any

from rig.model import Json
from rig.waiting import until

_PATIENCE_SECONDS = 300


class Refused(Exception):
    """DSH answered a call with an error."""


class Api:
    def __init__(self, sign_in_url: str) -> None:
        self.base = sign_in_url.split("/?")[0]
        self._http = urllib.request.build_opener(urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor())
        self._http.open(sign_in_url, timeout=_PATIENCE_SECONDS).close()

    def post(self, path: str, body: object) -> Any:
        kind, data = ("octet-stream", body) if isinstance(body, bytes) else ("json", json.dumps(body).encode())
        request = urllib.request.Request(self.base + path, data, {"content-type": f"application/{kind}"})
        with self._http.open(request, timeout=_PATIENCE_SECONDS) as response:
            return json.load(response)

    def get(self, path: str) -> Any:
        return json.loads(self.download(path))

    def download(self, path: str) -> bytes:
        with self._http.open(self.base + path, timeout=_PATIENCE_SECONDS) as response:
            return bytes(response.read())

    def rpc(self, method: str, **args: object) -> Any:
        call = {"type": "client-request", "rpcId": uuid.uuid4().hex, "method": method, "payload": {"args": args}}
        result = self.post(f"/api/{method}", call)["result"]
        if not result["ok"]:
            raise Refused(f"{method}: {result['error']}")
        return result.get("value")

    def keep(self, component: str, method: str, **params: object) -> Any:
        """Call dshkeep's plugin as its page does."""
        reply = self.post(f"/api/dshkeep/{component}", {"method": method, "params": params, "language": "en"})
        if not reply["ok"]:
            raise Refused(f"{reply['error']['code']}: {reply['error']['message']}")
        return reply["value"]

    def keep_streaming(self, component: str, method: str, **params: object) -> Generator[Json, None, None]:
        """Each line of a streamed answer as it comes; the last is the reply. Closing this hangs up."""
        body = json.dumps({"method": method, "params": params, "language": "en", "stream": True}).encode()
        headers = {"content-type": "application/json"}
        request = urllib.request.Request(f"{self.base}/api/dshkeep/{component}", body, headers)
        with self._http.open(request, timeout=_PATIENCE_SECONDS) as response:
            yield from map(json.loads, response)

    def change(self, component: str, **request: object) -> Any:
        """Plan a change with dshkeep's plugin, and apply it."""
        digest = self.keep(component, "plan", request=request)["digest"]
        return self.keep(component, "apply", request=request, digest=digest)

    def sessions(self) -> dict[str, Json]:
        return {row["sessionId"]: row for row in self.rpc("session/list", _request={})["items"]}

    def titles(self) -> dict[str, str | None]:
        return {id: _projections(row).get("title") for id, row in self.sessions().items()}

    def new(self, workspace: Path, title: str) -> str:
        workspace_id = self.rpc("workspace/create", request={"path": str(workspace)})["workspace"]["workspaceId"]
        session: str = self.rpc("session/create", request={"workspaceId": workspace_id})["sessionId"]
        self.rename(session, title)
        return session

    def open(self, session: str) -> None:
        """Make a session live without prompting it, as viewing it in the page does."""
        self.rpc("commands/list", agentId=session)

    def rename(self, session: str, title: str) -> None:
        self.rpc("session/rename", request={"sessionId": session, "title": title})

    def fork(self, session: str, title: str) -> str:
        fork: str = self.rpc("session/fork", request={"sessionId": session})["sessionId"]
        self.rename(fork, title)
        return fork

    def pin(self, session: str) -> None:
        self.rpc("workspace/pinSession", request={"sessionId": session})

    def archive(self, session: str) -> None:
        self.rpc("workspace/archiveSession", request={"sessionId": session})

    def command(self, session: str, line: str) -> Any:
        return self.rpc("commands/execute", agentId=session, line=line, submittedAttachments=[])

    def upload(self, session: str, name: str, content: bytes) -> Json:
        """The block that attaches the file to a prompt."""
        stored = self.post(f"/api/session/uploadFileBinary?sessionId={session}&name={name}", content)
        return {"type": "file", "receiptId": stored["value"]["receiptId"]}

    def send(self, session: str, text: str, *blocks: Json, mode: str = "queue") -> None:
        """Queue a prompt and return at once."""
        content = [{"type": "text", "text": text}, *blocks]
        request = {"requestId": uuid.uuid4().hex, "sessionId": session, "mode": mode, "content": content}
        self.rpc("session/prompt", request=request)

    def say(self, session: str, text: str, *blocks: Json) -> None:
        """Send a prompt, and wait until its turn and all that it started have ended."""
        self.send(session, text, *blocks)
        until(self._stays_idle)

    def _stays_idle(self) -> bool:
        # One idle reading is not enough: a subagent that ends wakes its parent a moment later.
        before = self.sessions()
        if any(row["running"] for row in before.values()):
            return False
        time.sleep(0.15)
        return self.sessions() == before


def _projections(row: Json) -> Json:
    values: Json = (row.get("projections") or {}).get("values", {})
    return values
