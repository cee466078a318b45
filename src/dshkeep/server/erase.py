"""Erasing from the page."""

from __future__ import annotations

from collections.abc import Callable

from msgspec import Struct

from dshkeep.operations.erase.erase import Erasure
from dshkeep.present import erase
from dshkeep.server.call import Call


class _Wanted(Struct):
    text: str = ""
    findings: tuple[str, ...] = ()


class _Shown(Struct):
    digest: str


def _erasure(call: Call) -> Erasure:
    from dshkeep.operations.secrets.scan import values_of

    wanted = call.params(_Wanted)
    return Erasure(call.store, values_of(call.store, wanted.findings) if wanted.findings else [wanted.text.strip()])


METHODS: dict[str, Callable[[Call], object]] = {
    "sessions.erasePlan": lambda call: erase.plan_document(_erasure(call).plan()),
    "sessions.erase": lambda call: erase.result_document(_erasure(call).apply(call.params(_Shown).digest)),
}
