"""Logs of older formats are imported, and DSH's migration of them is no difference."""

from pathlib import Path

HOMES = Path(__file__).parents[1] / "homes"


def test_a_migrated_session_is_the_same_as_its_source(blank):
    sources = [HOMES / release for release in ("0.1.1rc1", "0.1.2rc1", "0.1.5rc1")]
    project = blank.site.workspace("project")
    for source in sources:
        workspaces = {each["workspace"] for each in blank.ask("--home", str(source), "ls")}
        blank.change("import", str(source), *(f"--map={old}={project}" for old in workspaces))
    tops = blank.listed("--kind", "session")
    with blank.dsh() as api:
        for session in tops:
            api.open(session)
    assert {each["format"] for each in blank.listed("--kind", "session").values()} == {4}
    for source in sources:
        assert blank.change("import", str(source))["plan"]["items"] == []
    blank.change("undo")
