"""The reading pane."""

import re

from playwright.sync_api import expect

from rig import logs, longlog, sample
from rig.waiting import until
from tests.support.page_steps import ask_to_delete, open_manager, plan_dialog, press, reading_pane, start

TURNS = 400


def read(manager, title):
    press(manager.get_by_role("option").filter(has_text=title), "Read")


def write_copy(world, session, name, change):
    """A cold session beside `session`, with the rows that `change` makes of its rows."""
    header, *rows = logs.rows(world.log(session))
    (folder := world.folder(session).with_name(name)).mkdir()
    logs.write(folder / world.log(session).name, logs.framed(header | {"id": name}, change(rows)))


def test_stored_text_is_drawn_as_markdown_but_runs_and_loads_nothing(world, ids, web, page):
    bait = web.url.partition("?")[0] + "bait"  # DSH's own server, which would answer 404.
    reply = "\n\n".join(
        [
            f"**Bold** ![inline]({bait}/1.png) ![by name][ref] [![nested]({bait}/2.png)]({bait}/page)",
            f"[ref]: {bait}/3.png",
            f'<img src="{bait}/4.png" onerror="window.ran = 1"><script>window.ran = 1</script>',
            f"[script](javascript:window.ran=1) $\\includegraphics{{{bait}/5.png}}$",
            "```rust\nlet all = vec![1];\n```",
        ]
    )

    def with_reply(rows):
        for row in rows:
            if row["type"] == "assistant/message":
                row["data"]["message"]["content"] = [
                    {"type": "reasoning", "text": f"Thinking it over. ![thought]({bait}/6.png)"},
                    {"type": "text", "text": reply},
                ]
            elif row["type"] == "turn/end":
                row["data"]["reason"] = {"kind": "error", "error": {"message": "Out of credit.", "code": "QUOTA"}}
            elif row["type"] == "session/title":
                row["data"]["title"] = "Markup"
        return rows

    write_copy(world, ids.plain, "session-markup", with_reply)
    manager, pane = open_manager(page), reading_pane(page)
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    read(manager, "Markup")
    expect(pane.locator("strong")).to_have_text("Bold")
    expect(pane).to_contain_text("The turn failed. Out of credit. (QUOTA)")
    expect(pane).to_contain_text("<script>window.ran = 1</script>")
    pane.get_by_role("button", name="Reasoning").click()
    expect(pane.get_by_role("link", name="thought")).to_be_visible()
    pane.get_by_text("script", exact=False).last.click()
    expect(pane.locator("img, script, iframe, a:not([href^=http])")).to_have_count(0)
    assert pane.locator("pre").text_content() == "let all = vec![1];"
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    press(pane, "Copy as Markdown")
    expect(pane.get_by_role("button", name="Copied")).to_be_visible()
    assert reply in page.evaluate("navigator.clipboard.readText()")

    manager.get_by_role("option").filter(has_text=sample.TITLES["pictured"]).click()
    until(lambda: pane.locator("img").evaluate("image => image.naturalWidth") == 320)
    assert [url for url in requests if "bait" in url or not url.startswith(bait.removesuffix("bait"))] == []
    assert page.evaluate("window.ran") is None


def test_keys_alone_lead_into_a_subagent_and_back_in_a_narrow_window_of_a_dsh_without_markdown(new_tab):
    page = new_tab(language="zh", theme="dark", size=(480, 640))
    page.route(
        "**/assets/index-*.js",
        lambda route: route.fulfill(
            body=route.fetch().text().replace("MarkdownText:", "Renamed:"), content_type="text/javascript"
        ),
    )
    page.reload()
    page.get_by_role("button", name="会话管理器").press("Enter")
    page.keyboard.type("checkout")
    rows, pane = page.get_by_role("listbox"), page.get_by_role("region", name="阅读窗格")
    expect(rows.get_by_role("option")).to_have_count(1)
    rows.press("Enter")
    expect(pane.get_by_role("region", name="消息")).to_be_focused()
    expect(pane.get_by_role("button", name="在 DSH 中打开")).to_be_in_viewport(ratio=1)
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(pane.locator("pre").first).to_contain_text("payment auditor")
    pane.get_by_role("button", name="子智能体：payment auditor").press("Enter")
    expect(pane).to_contain_text("来自“Review the checkout flow”")
    expect(pane.locator("[data-role=reply] .dshkeep-read-plain").first).to_have_text("The form is sound.")
    page.keyboard.press("Escape")
    expect(pane).to_contain_text(sample.PROMPTS["parent"])
    page.keyboard.press("Escape")
    expect(rows).to_be_focused()


def test_a_session_is_read_from_its_plan_and_in_the_trash_and_so_is_a_deleted_turn(world, api, page):
    session, pane = start(world, api, "Doomed"), reading_pane(page)
    api.say(session, "Second thoughts.")
    world.change("turn", "rm", session, "2")
    manager = open_manager(page, "Trash")
    read(manager, "Doomed")
    expect(pane).to_contain_text("Second thoughts.")
    expect(pane).not_to_contain_text("First words")
    press(pane, "Restore")
    expect(manager).to_contain_text("The trash is empty.")
    press(manager, "Close")

    ask_to_delete(page, session)
    press(plan_dialog(page), "Read: Doomed")
    expect(pane).to_contain_text("Second thoughts.")
    page.keyboard.press("Escape")
    press(plan_dialog(page), "Move to trash")
    read(open_manager(page, "Trash"), "Doomed")
    expect(pane).to_contain_text("First words of Doomed.")
    press(pane, "Delete permanently")
    press(plan_dialog(page), "Delete permanently")
    expect(pane).to_contain_text("no longer here")


def test_a_long_session_scrolls_both_ways_in_order_with_few_messages_drawn(world, ids, page):
    def repeated(rows):
        first = next(index for index, row in enumerate(rows) if row["type"] == "turn/start")
        turn = [row for row in rows[first:] if row["type"] != "session/title"]
        again = [longlog.shifted(row, 0, count) for count in range(TURNS) for row in turn]
        return [row | {"seq": seq} for seq, row in enumerate([*rows[:first], *again])]

    write_copy(world, ids.archived, "session-long", repeated)
    manager, pane = open_manager(page), reading_pane(page)
    manager.get_by_label("Search titles").fill("session-long")
    read(manager, "long")
    messages = pane.get_by_role("region", name="Messages")

    def heading(turn):
        return pane.get_by_text(re.compile(f"^Turn {turn} ·"))

    def scroll_to(turn, pixels):
        def arrived():
            messages.evaluate("(box, pixels) => box.scrollTop += pixels", pixels)
            drawn = messages.locator("[data-role=turn]").evaluate_all("all => all.map(each => +each.dataset.turn)")
            assert drawn == list(range(drawn[0], drawn[-1] + 1)) and len(drawn) <= 100
            return turn in drawn

        until(arrived)

    expect(heading(1)).to_be_in_viewport()
    scroll_to(150, 5000)
    pane.get_by_label("Go to turn").fill("300")
    page.keyboard.press("Enter")
    expect(heading(299)).to_be_attached()
    expect(heading(300)).to_be_in_viewport()
    scroll_to(180, -5000)
    messages.press("End")
    expect(heading(TURNS)).to_be_in_viewport()
    press(pane, "Start")
    expect(heading(1)).to_be_in_viewport()
