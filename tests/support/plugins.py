"""Small plugins that make the real DSH, or our plugin in it, misbehave."""

from pathlib import Path


def plugin(world, name, source):
    (path := world.site.root / f"{name}.mjs").write_text(source)
    return path, {"insert": [{"id": name, "name": str(path)}]}


def faulty(world):
    """DSH with our plugin, and the one that `spoil` speaks to. Inside this repository, DSH would take it for ours."""
    return world.plugged(plugin(world, "faulty", Path(__file__).with_name("faulty.mjs").read_text("utf-8"))[1])


def spoil(api, fault="remove", *members):
    api.post("/api/spoil", {"fault": fault, "members": members})


def mend(api):
    spoil(api)


def answering(world, **answers):
    """The patch that makes our plugin answer these methods otherwise."""
    _, patch = plugin(world, "answering", Path(__file__).with_name("answering.mjs").read_text("utf-8"))
    patch["insert"][0]["config"] = answers
    return patch
