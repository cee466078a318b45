"""Exporting, importing and restoring from a backup, in the page."""

import os
import re
import stat
import subprocess
import sys
import urllib.error
import urllib.request
import zipfile
from pathlib import Path

import pytest
from playwright.sync_api import expect

from rig import browser, sample
from rig.api import Refused
from rig.model import call
from rig.waiting import until
from tests.support.page_steps import alert, open_manager, own_workspace, press, reading_pane
from tests.support.world import plain_bytes

TOKEN = "ghp_" + "Zx81Qw7Lm2Np5Rt9Vb3Kc6Hd4Jf0Gs8Ya1Ue"


def transfers(world):
    return list(world.home.glob("dshkeep/transfers/*"))


def text_in(archive, folder):
    with zipfile.ZipFile(archive) as packed:
        packed.extractall(folder)
    return b"".join(plain_bytes(path) for path in folder.rglob("*") if path.is_file()).decode(errors="replace")


def choose(page, manager, file):
    with page.expect_file_chooser() as chooser:
        manager.get_by_role("button", name="Import…").press("Enter")
    chooser.value.set_files(file)


def test_a_download_comes_back_by_import_into_a_workspace_that_has_moved(world, api, page, tmp_path):
    old = own_workspace(world)
    api.change("scratch", verb="isolate", workspace=str(old), on=True)
    session = api.new(old, "Travelling")
    write = call("write", file_path=str(old / ".dsh-scratch" / session / "itinerary.txt"), content="By train.")
    remind = call("schedule_create", title="Pack", prompt="Time to pack", after_seconds=864_000)
    api.say(session, f"Book it with {TOKEN}\n{write}\n{remind}\nSAY Booked.")

    browser.open_menu(page, session)
    page.get_by_role("menuitem", name="Export session…").click()
    dialog = page.get_by_role("dialog", name="Export session")
    expect(dialog.get_by_role("list", name="Scratch files that go in")).to_contain_text("itinerary.txt")
    expect(dialog.get_by_role("list", name="Check before you share it")).to_contain_text("secret")
    expect(dialog).not_to_contain_text(TOKEN)
    (held,) = transfers(world)
    assert stat.S_IMODE(held.stat().st_mode) == 0o700
    dialog.get_by_role("checkbox").press("Space")
    expect(dialog.get_by_role("button", name="Download")).to_be_enabled()
    with page.expect_download() as download:
        dialog.get_by_role("button", name="Download").press("Enter")
    assert download.value.suggested_filename == "Travelling.zip"
    download.value.save_as(file := tmp_path / "Travelling.zip")
    text = text_in(file, tmp_path / "unpacked")
    assert "Book it with" in text and "By train." in text and TOKEN not in text
    assert TOKEN.encode() in plain_bytes(world.log(session))
    until(lambda: not transfers(world))

    api.change("sessions", verb="rm", ids=[session], purge=True)
    new = old.rename(old.with_name("moved-away"))
    manager = open_manager(page)
    (junk := tmp_path / "junk.zip").write_bytes(b"no archive")
    choose(page, manager, junk)
    dialog = page.get_by_role("dialog", name=re.compile("Import"))
    expect(dialog.get_by_role("alert")).to_contain_text("junk.zip")
    page.keyboard.press("Escape")
    until(lambda: not transfers(world))

    choose(page, manager, file)
    dialog.get_by_role("checkbox", name="Import “Travelling” all the same").press("Space")
    dialog.get_by_role("combobox", name=f"New place for {old}").select_option(label="Another folder…")
    dialog.get_by_role("textbox").fill(str(new))
    dialog.get_by_role("textbox").press("Enter")
    dialog.get_by_role("checkbox", name="Bring their schedules too").press("Space")
    expect(dialog.get_by_role("button", name="Import", exact=True)).to_be_enabled()
    dialog.get_by_role("button", name="Import", exact=True).press("Enter")
    expect(alert(page, "Imported")).to_be_visible()
    until(lambda: not transfers(world))
    assert api.titles()[session] == "Travelling" and world.listed()[session]["workspace"] == str(new)
    assert "Time to pack" in str(world.marks()["schedules"])
    assert world.continues(api, session, "Book it with")


def test_a_purged_session_is_read_in_a_backup_and_restored_from_it(world, ids, api, page, new_tab, tmp_path):
    manager = open_manager(page, "Backups")
    manager.get_by_role("textbox", name="Full path of a backup's folder").fill(str(tmp_path / "backup"))
    press(manager, "Back up now")
    dialog = page.get_by_role("dialog", name="Back up now")
    press(dialog, "Back up")
    expect(dialog).to_contain_text(re.compile(r"Backed up\. \d+ sessions were copied"))
    page.keyboard.press("Escape")

    api.change("sessions", verb="rm", ids=[ids.pictured], purge=True)
    manager.get_by_role("checkbox", name="Only in the backup").press("Space")
    rows = manager.get_by_role("listbox", name="Sessions in the backup")
    expect(rows.get_by_role("option")).to_have_text([re.compile(sample.TITLES["pictured"])])
    rows.press("Space")
    rows.press("Enter")
    expect(reading_pane(page)).to_contain_text(sample.PROMPTS["pictured"])
    expect(reading_pane(page).locator("img")).to_have_attribute("src", re.compile("^data:image/"))
    manager.get_by_role("button", name="Restore…").press("Enter")
    press(page.get_by_role("dialog", name=re.compile("Import")), "Import")
    expect(rows.get_by_role("option")).to_have_count(0)
    assert api.titles()[ids.pictured] == sample.TITLES["pictured"]
    assert world.continues(api, ids.pictured, sample.PROMPTS["pictured"])
    zh = new_tab(language="zh", theme="dark")
    zh.get_by_role("button", name="会话管理").click()
    zh.get_by_role("tab", name="备份").click()
    expect(zh.get_by_role("listbox", name="备份中的会话")).to_contain_text(sample.TITLES["plain"])


def test_transfers_need_the_sign_in_and_do_not_outlive_their_tab_or_a_purge(world, ids, api, page):
    unsigned = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    for route, body in ("upload", b"x"), ("download", None):
        with pytest.raises(urllib.error.HTTPError, match="401") as refused:
            unsigned.open(f"{api.base}/api/dshkeep/{route}", body)
        refused.value.close()
    with pytest.raises(Refused, match="transfer-too-large"):
        api.keep("sessions", "beginTransfer", bytes=9 << 30)
    assert api.post("/api/dshkeep/upload?transfer=unknown", b"")["error"]["code"] == "transfer-gone"

    held = api.keep("sessions", "beginTransfer", bytes=0)
    api.keep("sessions", "export", ids=[ids.spiller], transfer=held["id"])
    assert zipfile.is_zipfile(held["path"])
    api.change("sessions", verb="rm", ids=[ids.spiller], purge=True)
    assert not Path(held["path"]).exists()
    with pytest.raises(Refused, match="transfer-gone"):
        api.keep("sessions", "keepTransfer", id=held["id"])

    manager = open_manager(page)
    manager.get_by_role("option").filter(has_text=sample.TITLES["plain"]).click()
    press(manager, "Export…")
    expect(page.get_by_role("dialog", name="Export session")).to_contain_text("holds 1 session")
    assert len(transfers(world)) == 1
    page.goto("about:blank")
    until(lambda: not transfers(world))


def test_the_next_start_removes_what_a_killed_dsh_left_but_not_what_a_living_one_holds(world, api):
    with subprocess.Popen([sys.executable, "-c", ""]) as ended:
        pass
    left, held = (world.home / f"dshkeep/transfers/{pid}-0" for pid in (ended.pid, os.getpid()))
    for folder in left, held:
        folder.mkdir(parents=True)
        (folder / "sessions.zip").write_bytes(b"a conversation")
    for enabled in False, True:
        api.rpc("pluginManager/setPluginEnabled", id="include:dshkeep-sessions", enabled=enabled)
    until(lambda: transfers(world) == [held])
