"""One browser for the whole run, and one DSH for each module, on its own copy of the sample home."""

from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from rig import browser, host
from tests.support.real_dsh import blank as blank
from tests.support.sample_home import written_once

expect.set_options(timeout=browser.PATIENCE_MS)


@pytest.fixture(scope="session")
def _installed():
    with written_once(installed=True) as written:
        yield written


@pytest.fixture(scope="session")
def ids(_installed):
    return _installed[0]


@pytest.fixture(scope="session")
def chromium():
    with browser.chromium() as launched:
        yield launched


@pytest.fixture(scope="module")
def world(_installed):
    """The sample home with the plugin installed."""
    with _installed[1]() as fresh:
        yield fresh


@pytest.fixture(scope="module")
def web(world):
    with host.web(world.model, world.site) as running:
        browser.skip_welcome(running.api)
        yield running


@pytest.fixture
def api(web):
    return web.api


@pytest.fixture
def new_tab(chromium, web):
    """`new_tab(language="zh", theme="dark", size=(480, 420))` opens a page. An uncaught error in it fails the test."""
    errors = []
    with ExitStack() as tabs:

        def open_tab(**options):
            page = tabs.enter_context(browser.tab(chromium, web, **options))
            page.on("pageerror", lambda error: errors.append(error.stack))
            return page

        yield open_tab
    assert errors == []


@pytest.fixture
def page(new_tab):
    return new_tab()


@pytest.fixture
def configure(api):
    """`configure(blockActive=True)` changes the plugin's settings until the test ends."""
    before = api.post("/api/dshkeep/core", {"method": "state", "params": {}, "language": "en"})["value"]["settings"]
    yield lambda **patch: api.rpc("settings/update", ns="dshkeep", patch=patch)
    api.rpc("settings/update", ns="dshkeep", patch=before)
