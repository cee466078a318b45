"""Starting the real DSH: always on a throwaway site, against the scripted model, with telemetry off."""

from __future__ import annotations

import json
import os
import re
import shutil
import subprocess
import uuid
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from deepseek_harness import DeepSeekHarness
from deepseek_harness_runtime import bundled_runtime_path

from rig import newer
from rig.api import Api
from rig.model import Json, Model
from rig.shape import Shape
from rig.site import Site
from rig.waiting import until

_SIGN_IN_URL = re.compile(r"(http://127\.0\.0\.1:\d+\S*)\s")


def environment(model: Model, site: Site) -> dict[str, str]:
    preloads = [Path(__file__).with_name("wheel-fix.cjs"), *([newer.SHIM] if site.shape.is_newer else [])]
    return site.env() | {
        "DEEPSEEK_API_KEY": "test",
        "DEEPSEEK_BASE_URL": model.url,
        "DEEPSEEK_SEARCH_BASE_URL": model.url,
        "DSH_TELEMETRY_DISABLED": "1",
        "DSH_TELEMETRY_MODE": "DISABLED",
        "DSH_TELEMETRY_OTLP_URL": model.url,
        "DSH_PRODUCT_ANALYTICS_OTLP_URL": model.url,
        "NODE_OPTIONS": " ".join(f'--require "{each.as_posix()}"' for each in preloads),
    }


def command(site: Site, profile: str, patch: Sequence[Json] = ()) -> list[str]:
    """The command line of DSH, with the rows of `patch` laid over the profile."""
    options = ["--patch", _patch_file(site, patch)] if patch else []
    return [str(bundled_runtime_path()), "--profile", profile, *options]


def manage_plugins(model: Model, site: Site, *arguments: str) -> subprocess.CompletedProcess[str]:
    """Run `dsh plugin --profile web ...`, with the pnpm among the plugin's build tools."""
    tools = Path(__file__).parents[1] / "plugin" / "node_modules" / ".bin"
    pnpm = {"PATH": f"{tools}{os.pathsep}{os.environ['PATH']}", "npm_config_update_notifier": "false"}
    pnpm["CI"] = "false"  # As in a user's terminal. On a build server, pnpm refuses to update its lock file.
    pnpm |= {f"npm_config_{kind}_dir": str(site.root / "pnpm" / kind) for kind in ("store", "cache", "state")}
    return subprocess.run(
        [str(bundled_runtime_path()), "plugin", "--profile", "web", *arguments],
        cwd=site.root,
        env={**os.environ, **environment(model, site), **pnpm},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
    )


def _patch_file(site: Site, rows: Sequence[Json]) -> str:
    path = site.root / f"patch-{uuid.uuid4().hex[:8]}.yml"
    path.write_text(json.dumps(rows))
    return str(path)


def _desktop_app(site: Site) -> list[str]:
    """The start of a command that runs the rest as the child of a program with the desktop app's name."""
    app = site.root / "DeepSeek Harness"
    if not app.exists():
        shutil.copy("/usr/bin/timeout", app)  # It waits for its child and passes signals on. 0 means no limit.
    return [str(app), "--foreground", "0"]


def sdk(model: Model, site: Site, workspace: Path, patch: Sequence[Json] = ()) -> DeepSeekHarness:
    """A headless DSH. Use it as a context manager."""
    return DeepSeekHarness(
        dsh_home=str(site.home),
        cwd=str(workspace),
        env=environment(model, site),
        patches=(_patch_file(site, patch),) if patch else (),
        initialize_timeout_seconds=90,
        shutdown_timeout_seconds=20,
    )


@dataclass(frozen=True)
class Web:
    process: subprocess.Popen[bytes]
    log: Path

    @property
    def pid(self) -> int:
        """Of the process that was started: in the desktop shape that is the app, and the host is its child."""
        return self.process.pid

    @property
    def url(self) -> str:
        """Opening it signs a client in. Each boot prints a new one."""
        return self._urls()[-1]

    def boots(self) -> int:
        return len(self._urls())

    def _urls(self) -> list[str]:
        return _SIGN_IN_URL.findall(self.log.read_text("utf-8", "replace"))

    @cached_property
    def api(self) -> Api:
        return Api(self.url)


@contextmanager
def web(
    model: Model,
    site: Site,
    patch: Sequence[Json] = (),
    env: Mapping[str, str] | None = None,
    under: Sequence[str] = (),
) -> Iterator[Web]:
    """Run `dsh web` on a free port. It has exited, and so released its locks, when the block ends."""
    log = site.root / f"web-{uuid.uuid4().hex[:8]}.log"
    app = _desktop_app(site) if site.shape is Shape.DESKTOP else []
    with log.open("wb") as output:
        process = subprocess.Popen(
            [*under, *app, *command(site, "web", patch), "--no-open", "--port", "0"],
            cwd=site.root,
            env={**os.environ, **environment(model, site), **(env or {})},
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
        )

    def announced() -> re.Match[str] | None:
        if process.poll() is not None:
            raise RuntimeError(f"DSH did not start:\n{log.read_text('utf-8', 'replace')}")
        return _SIGN_IN_URL.search(log.read_text("utf-8", "replace"))

    try:
        until(announced)
        yield Web(process, log)
    finally:
        process.terminate()
        try:
            process.wait(30)
        finally:
            process.kill()
