"""The Images tab. A picture is told from the others by its width, in the page and in what the model is sent."""

import base64
import io
import re

from PIL import Image
from playwright.sync_api import expect

from rig import browser, swatches
from rig.model import call
from tests.support.page_steps import alert, own_workspace, press


def pictured(world, api, *widths):
    session = api.new(own_workspace(world), "Pictures")
    api.say(session, "Look at these.", *(swatches.upload(width, width, 40) for width in widths))
    return session


def open_tab(page, session):
    browser.open_session(page, session)
    browser.pane_entry(page, "dshkeep-images").click()
    return page.get_by_role("region", name="Images", exact=True)


def tiles(tab, **state):
    return tab.get_by_role("listbox").get_by_role("option", **state)


def expect_numbers(found, *numbers):
    expect(found).to_have_count(len(numbers))
    for index, number in enumerate(numbers):
        expect(found.nth(index).get_by_role("img")).to_have_accessible_name(re.compile(rf"^Image {number}\b"))


def ask_to_offload(page, tab):
    press(tab, "Offload…")
    return page.get_by_role("dialog", name="Offload")


def confirm(dialog):
    press(dialog, "Offload")
    expect(dialog).to_have_text([])


def widths_sent(world, api, session):
    api.say(session, "And now?")
    pictures = re.findall(r'"data": "([^"]+)"', world.model.last_prompt())
    return [Image.open(io.BytesIO(base64.b64decode(picture))).width for picture in pictures]


def test_offloading_all_but_the_newest_keeps_the_rest_from_the_model_until_undo(world, api, page):
    session = pictured(world, api, 51, 52, 53)
    tab = open_tab(page, session)
    tab.get_by_label("How many").fill("1")
    press(tab, "All but the newest 1")
    dialog = ask_to_offload(page, tab)
    expect(dialog.get_by_role("checkbox", checked=False)).to_have_count(2)
    confirm(dialog)
    expect_numbers(tiles(tab).filter(has_text="Offloaded"), 1, 2)
    assert widths_sent(world, api, session) == [53]

    press(alert(page, "Undo"), "Undo")
    expect(tiles(tab).filter(has_text="Offloaded")).to_have_count(0)
    assert widths_sent(world, api, session) == [51, 52, 53]


def test_the_wall_follows_the_session_and_is_worked_by_mouse_and_keyboard(world, api, page):
    session = pictured(world, api, 61, 62, 63)
    tab = open_tab(page, session)
    expect(tab.locator("img[data-loaded]")).to_have_count(3)
    source = world.site.workspace("shots") / "<b>shot.png"
    source.write_bytes(swatches.png(64, 64, 40))
    api.say(session, call("read_image", file_path=str(source)))
    expect_numbers(tiles(tab), 1, 2, 3, 4)

    tiles(tab).nth(1).click()
    page.keyboard.press("Shift+ArrowRight")
    expect_numbers(tiles(tab, selected=True), 2, 3)
    page.keyboard.press("Enter")
    page.get_by_role("dialog", name="Image 3").wait_for()
    page.keyboard.press("ArrowRight")
    viewer = page.get_by_role("dialog", name="Image 4")
    expect(viewer.locator("img")).to_have_js_property("naturalWidth", 64)
    expect(viewer).to_contain_text(source.name)
    page.keyboard.press("Escape")

    tab.get_by_label("Source").select_option(label="From a tool")
    expect_numbers(tiles(tab), 4)
    expect(tab.get_by_role("button", name="Offload…")).to_be_disabled()  # What a filter hides is not taken.
    tab.get_by_label("Time").select_option(label="Over a day old")
    expect(tab).to_contain_text("No image matches")
    tab.get_by_label("Time").select_option(label="Past hour")
    tab.get_by_label("Source").select_option(label="Uploaded")
    world.change("image", "offload", session, "1")
    expect_numbers(tiles(tab).filter(has_text="Offloaded"), 1)
    tab.get_by_label("How many").fill("1")
    press(tab, "Oldest 1")
    expect_numbers(tiles(tab, selected=True), 2)


def test_a_stored_copy_that_another_session_uses_goes_only_after_a_second_confirmation(world, api, page):
    session, other = pictured(world, api, 71, 72), pictured(world, api, 71, 73)
    tab = open_tab(page, session)
    tiles(tab).first.click()
    dialog = ask_to_offload(page, tab)
    dialog.get_by_text("DSH's stored copies").click()
    dialog.get_by_text("Even those used elsewhere").click()
    confirm(dialog)
    expect_numbers(tiles(tab).filter(has_text="Missing"), 1)
    assert widths_sent(world, api, session) == [72]
    assert widths_sent(world, api, other) == [73]


def test_the_estimate_shows_while_selecting_and_one_image_is_put_back_by_keyboard(world, api, page):
    session = pictured(world, api, 81, 82, 83)
    tab = open_tab(page, session)
    tab.get_by_role("listbox").press("Space")
    page.keyboard.press("Shift+ArrowRight")
    expect_numbers(tiles(tab, selected=True), 1, 2)
    before, after = re.findall(r"\d+", tab.get_by_text("offloading takes the request").inner_text().replace(",", ""))
    dialog = ask_to_offload(page, tab)
    expect(dialog).to_contain_text(f"from {before} tokens to {after}")
    confirm(dialog)
    api.change("sessions", verb="purge", ids=[], everything=True)

    tab.get_by_role("listbox").press("Space")
    expect_numbers(tiles(tab, selected=True).filter(has_text="Offloaded"), 2)
    page.keyboard.press("Tab")
    expect(tab.get_by_role("button", name="Put back…")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog").get_by_role("button", name="Put back", exact=True)).to_be_focused()
    page.keyboard.press("Enter")
    expect_numbers(tiles(tab).filter(has_text="Offloaded"), 1)
    assert widths_sent(world, api, session) == [82, 83]
