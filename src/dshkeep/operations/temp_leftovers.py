"""For `gc`: what this home's DSH has left in temp folders, by crashing or by stopping a command."""

from __future__ import annotations

from collections import defaultdict

from dshkeep.engine.plan import Family
from dshkeep.engine.trash import Item, Subject
from dshkeep.operations.inventory.holdings import Holding
from dshkeep.operations.survey import Survey


def temp_leftovers(survey: Survey, but: set[str]) -> list[Family]:
    """Each under its session, so that a purge of that finds it in the trash. The sessions `but` take their own."""
    parts = defaultdict(list)
    for file, id in sorted(survey.inventory.temp.leftovers().items()):
        if id not in but:
            parts[id].append(survey.inventory.part(Holding("spill", str(file.path))))
    subjects = {id: survey.subject(survey.catalog.by_id[id]) if id else Subject.data("spills") for id in parts}
    return [Family([Item("spills", subjects[id], tuple(each))]) for id, each in parts.items()]
