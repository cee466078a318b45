"""A search through the page's route, in the real DSH."""

import os
import subprocess
import time

import psutil
import pytest

from rig import host, keeper
from rig.waiting import until
from tests.support.made import Made


@pytest.mark.skipif((os.cpu_count() or 1) < 2, reason="needs workers")
def test_hits_arrive_during_the_scan_and_hanging_up_ends_it(blank):
    made = Made(blank.site.home.parent)
    made.session("newest", text="123456789")
    for age in range(1, 100):  # The pattern below backtracks in each of these for a good part of a second.
        made.session(f"old{age}", text=("a" * 26 + "!\n") * 5, days_old=age)
    subprocess.run(keeper.command("install", "--yes"), env=keeper.environment(blank.site), check=True)
    with host.web(blank.model, blank.site) as web:
        *news, reply = web.api.keep_streaming("sessions", "search", text="3456", session="newest")
        assert [hit for line in news if "part" in line for hit in line["part"]["hits"]] == reply["value"]["hits"] != []
        (refusal,) = web.api.keep_streaming("sessions", "search", text="(", regex=True)
        assert refusal["error"]["code"] == "bad-regex"

        lines = web.api.keep_streaming("sessions", "search", text=r"\d{9}|(a|aa)+$", regex=True)
        assert [hit["id"] for hit in next(line for line in lines if "part" in line)["part"]["hits"]] == ["newest"]
        serving = [each for each in psutil.Process().children(recursive=True) if each.cmdline()[-1:] == ["serve"]]
        (engine,) = (each for each in serving if each.parent() not in serving)
        assert engine.children()
        lines.close()
        start = time.monotonic()
        until(lambda: not engine.children())
        assert time.monotonic() - start < 2
        assert web.api.keep("sessions", "search", text="3456", session="newest") == reply["value"]
