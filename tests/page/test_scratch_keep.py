"""Keeping a session's files from the page."""

import subprocess

from playwright.sync_api import expect

from rig import browser
from rig.model import call
from rig.waiting import until
from tests.support.page_steps import alert, press


def test_what_is_shown_and_ticked_is_what_is_copied_and_undo_takes_back_what_it_can(world, api, page):
    project = world.site.workspace("keeping")
    subprocess.run(["git", "init", "-q", project], check=True)
    for name, text in {".dsh-isolate": "", ".gitignore": "node_modules/\n", "run.sh": "old\n"}.items():
        (project / name).write_text(text)
    (project / "run.sh").chmod(0o755)
    session = api.new(project, "Keeping")
    folder = project / ".dsh-scratch" / session
    script = "".join(f"echo {number}\n" for number in range(400))
    files = {"run.sh": script, "src/notes.txt": "as shown\n"}
    api.say(session, "\n".join(call("write", file_path=str(folder / name), content=files[name]) for name in files))
    (folder / "node_modules").mkdir()
    for number in range(300):
        (folder / f"node_modules/{number}.js").write_text(f"module {number}\n")

    browser.open_session(page, session)
    press(page, "Isolated")
    dialog = page.get_by_role("dialog", name="Keep files").first
    copy = dialog.get_by_role("button", name="into the project")

    def box(path):
        return dialog.get_by_role("checkbox", name=path, exact=True)

    def keys(*names):
        for name in names:
            page.keyboard.press(name)

    expect(dialog.get_by_role("region", name="Changes to run.sh")).to_contain_text("+echo 399")
    expect(box("node_modules/")).not_to_be_checked()
    expect(copy).to_have_text("Copy 1 file into the project")
    dialog.get_by_role("button", name="Select all").focus()
    keys("Enter")
    expect(copy).to_have_text("Copy 302 files into the project")
    keys("Tab", "Enter")
    expect(copy).to_be_disabled()
    keys("Tab", "Space", "ArrowDown", "ArrowRight", "ArrowDown", "ArrowRight")
    expect(dialog.get_by_role("region", name="Changes to node_modules/0.js")).to_contain_text("+module 0")
    keys("ArrowUp", "ArrowLeft", "ArrowDown", "Space")
    expect(copy).to_have_text("Copy 2 files into the project")

    api.say(session, call("write", file_path=str(folder / "src/notes.txt"), content="written meanwhile\n"))
    copy.click()
    refusal = page.get_by_role("dialog", name="Keep files").last
    expect(refusal).to_contain_text("Nothing was copied, because files have changed")
    keys("Escape")
    expect(dialog).to_contain_text("+written meanwhile")
    expect(box("src/notes.txt")).not_to_be_checked()
    assert (project / "run.sh").read_text() == "old\n" and not (project / "src").exists()

    box("src/notes.txt").check()
    copy.click()
    press(page.get_by_role("dialog", name="Keep files").last, "Copy")
    until((project / "src/notes.txt").exists)
    assert ((project / "run.sh").read_text(), (project / "run.sh").stat().st_mode & 0o777) == (script, 0o755)
    assert not (project / "node_modules").exists()

    (folder / "src/notes.txt").write_text("edited again\n")
    press(page, "Undo")
    undoing = page.get_by_role("dialog", name="Undo")
    expect(undoing).to_contain_text("notes.txt is now the only copy")
    expect(undoing).to_contain_text("Take back: 1 kept file")
    press(undoing, "Undo")
    until(lambda: (project / "run.sh").exists() and (project / "run.sh").read_text() == "old\n")
    assert (project / "src/notes.txt").read_text() == "written meanwhile\n"
    expect(alert(page, "Taken back: 1 kept file; 1 stays: ")).to_contain_text("notes.txt is now the only copy")
    expect(undoing).to_have_count(0)
