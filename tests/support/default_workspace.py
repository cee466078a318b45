"""DSH's default workspace, in a Documents folder of the test's own."""


def default_workspace(world):
    """Its path, which need not exist yet, and the patch that makes DSH put it there."""
    documents = world.site.workspace("documents")
    patch = {"id": "workspace-controller", "config": {"documentsDirectory": str(documents)}}
    return documents / "deepseek-harness" / "default-workspace", patch


def furnish(folder):
    (skill := folder / ".agents/skills/tidy").mkdir(parents=True)
    (skill / "SKILL.md").write_text("---\nname: tidy\ndescription: SKILL-TEXT\n---\nTidy up.")
    (folder / "AGENTS.md").write_text("INSTRUCTION-TEXT")
    (folder / "list.md").write_text("LIST-TEXT")
