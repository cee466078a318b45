"""Cases that need a DSH of their own, started or restarted by the test."""

import json

from playwright.sync_api import expect

from rig import browser, host
from tests.support.page_steps import alert, delete


def test_a_deleted_open_session_never_returns(world, ids, chromium):
    def assert_gone(page, web):
        browser.reveal(page, ids.parent)
        expect(browser.row(page, ids.plain)).to_have_count(0)
        expect(page.get_by_text("Ungrouped")).to_have_count(0)
        assert ids.plain not in web.api.sessions()

    with host.web(world.model, world.site) as web:
        browser.skip_welcome(web.api)
        with browser.tab(chromium, web) as page:
            browser.open_session(page, ids.plain)
            delete(page, ids.plain)
            page.reload()
            assert_gone(page, web)
    with host.web(world.model, world.site) as web, browser.tab(chromium, web) as page:
        assert_gone(page, web)
    assert not world.is_marked(ids.plain)
    assert not world.cache(ids.plain).exists()


def test_without_python_dsh_works_and_the_notice_names_the_cure(world, ids, chromium):
    record = world.home / "profiles/web/node_modules/dshkeep/engine.json"
    record.write_text(json.dumps({"command": [str(world.site.root / "no-python")]}))
    with host.web(world.model, world.site) as web:
        browser.skip_welcome(web.api)
        with browser.tab(chromium, web) as page:
            notice = alert(page, "cannot start its Python engine")
            expect(notice).to_be_in_viewport()
            expect(notice).to_contain_text("no-python")
            expect(notice).to_contain_text("Install dshkeep again")
            browser.open_session(page, ids.fork)
            world.change("install")
            expect(notice).to_have_count(0)
            delete(page, ids.fork)
            expect(browser.row(page, ids.fork)).to_have_count(0)
