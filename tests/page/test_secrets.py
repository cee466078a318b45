"""The manager's Secrets tab."""

import hashlib

from playwright.sync_api import expect

from rig import browser
from tests.support.page_steps import open_manager, press, start

KEY = "sk-" + hashlib.sha256(b"page").hexdigest()[:32]
PHRASE = "plum-Orbit-7741-lantern"


def test_a_finding_and_a_typed_string_are_erased_from_the_disk(world, api, page):
    start(world, api, "Leaky", f"My key is {KEY} and the door code is {PHRASE}", "SAY Noted.")
    urls = []
    page.on("request", lambda request: urls.append(request.url))
    manager = open_manager(page, "Secrets")
    dialog = page.get_by_role("dialog", name="Erase", exact=True)

    def confirm(text):
        expect(dialog).to_contain_text("This cannot be undone.")
        assert world.holding(text)
        press(dialog, "Erase for good")
        expect(dialog).to_contain_text("rotate it")
        expect(dialog).not_to_contain_text("Not cleaned")
        assert not world.holding(text)
        press(dialog, "Done")

    press(manager, "Scan")
    finding = manager.get_by_role("option").filter(has_text="deepseek")
    expect(finding).to_contain_text("Leaky")
    expect(manager).not_to_contain_text(KEY[3:12])
    finding.click()
    press(manager, "Erase selected…")
    confirm(KEY)
    expect(manager).to_contain_text("No likely secrets were found.")

    field = manager.get_by_label("Another string to erase")
    field.fill(PHRASE)
    field.press("Enter")
    confirm(PHRASE)
    expect(field).to_have_value("")
    assert not [url for url in urls if PHRASE in url]


def test_what_is_typed_in_a_dialog_stays_there_while_the_open_session_is_edited(world, api, page):
    session = start(world, api, "Edited meanwhile")
    api.say(session, "SAY REGRETTED")
    browser.open_session(page, session)
    expect(browser.conversation(page, session)).to_contain_text("REGRETTED")
    (field := open_manager(page, "Secrets").get_by_label("Another string to erase")).fill("TOP")
    world.change("turn", "rm", session, "2")
    expect(browser.conversation(page, session)).not_to_contain_text("REGRETTED")
    page.keyboard.type("SECRET", delay=100)
    expect(field).to_have_value("TOPSECRET", timeout=1000)
