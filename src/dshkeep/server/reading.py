"""The answers to the reading pane, whether it reads this home or a backup."""

from __future__ import annotations

from msgspec import Struct

from dshkeep.operations.read.pages import Page
from dshkeep.present.problems import Remark


class Reading(Page):
    remarks: list[Remark]


class Markdown(Struct):
    text: str
    remarks: list[Remark]
