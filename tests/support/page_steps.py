"""What a user does in the page, in English."""

from playwright.sync_api import expect

from rig import browser
from rig.model import call


def start(world, api, title, *script):
    """A session with one finished turn, in a workspace of its own so that the sidebar always shows it."""
    session = api.new(own_workspace(world), title)
    api.say(session, "\n".join([f"First words of {title}.", *script]))
    return session


def own_workspace(world):
    return world.site.workspace(f"project-{len(list(world.site.root.glob('project-*')))}")


def delegate(label, *script):
    """The script line that starts a subagent."""
    return call("subagent", description=label, prompt="\n".join([f"Work as the {label}.", *script, "SAY Done."]))


def ask_to_delete(page, session):
    browser.open_menu(page, session)
    page.get_by_role("menuitem", name="Delete session").click()


def plan_dialog(page):
    return page.get_by_role("dialog", name="Delete")


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def delete(page, session):
    ask_to_delete(page, session)
    press(plan_dialog(page), "Move to trash")
    expect(plan_dialog(page)).to_have_text([])  # Unlike a count, a failure shows what the dialog says.


def alert(page, text):
    return page.get_by_role("alert").filter(has_text=text)


def say(page, text):
    box = page.locator("[contenteditable=true][role=textbox]")
    box.fill(text)
    box.press("Enter")


def open_settings(page):
    page.locator('[data-row-key^="session:"]').first.wait_for()  # DSH closes its settings when its list arrives.
    press(page, "Account menu")
    page.get_by_role("menuitem", name="Settings").click()
    press(page.get_by_role("dialog"), "dshkeep")


def open_manager(page, tab=None):
    page.get_by_role("button", name="Session manager").click()
    manager = page.get_by_role("dialog", name="Session manager")
    if tab:
        manager.get_by_role("tab", name=tab).click()
    return manager


def reading_pane(page):
    return page.get_by_role("region", name="Reading pane")


def highlighted(page):
    return page.evaluate("[...CSS.highlights.get('dshkeep-match')].map(String)")
