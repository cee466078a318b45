"""Writes `shared/documents.ts` from the engine's annotations. With --check, only says whether it is up to date."""

from __future__ import annotations

import json
import sys
from collections import defaultdict
from pathlib import Path
from typing import get_type_hints

from msgspec import inspect

from dshkeep.engine.hosts.adapter import Settings
from dshkeep.engine.scratch import MARKER, NOT_THE_USERS, PARENT
from dshkeep.engine.transfers import TRANSFER_FILE, TRANSFERS
from dshkeep.operations.common.request import Request
from dshkeep.server.methods import METHODS, VERBS, Planning

OUTPUT = Path(__file__).parent / "shared/documents.ts"
PLAIN: dict[type[inspect.Type], str] = {
    inspect.AnyType: "unknown",
    inspect.NoneType: "null",
    inspect.BoolType: "boolean",
    inspect.IntType: "number",
    inspect.FloatType: "number",
    inspect.StrType: "string",
    inspect.BytesType: "string",
    inspect.DateTimeType: "string",
}


class Types:
    """Spells Python types in TypeScript, and collects an interface for each class that it meets."""

    def __init__(self) -> None:
        self.interfaces: dict[str, str] = {}
        self._classes: dict[str, type] = {}

    def of(self, annotation: object, *, sent: bool = False) -> str:
        """In what is `sent` to the engine, a field with a default may be left out. The engine's answers have all."""
        return self._spell(inspect.type_info(annotation), sent)

    def _spell(self, info: inspect.Type, sent: bool) -> str:
        match info:
            case inspect.LiteralType():
                return " | ".join(map(json.dumps, info.values))
            case inspect.UnionType():
                return " | ".join(self._spell(each, sent) for each in info.types)
            case inspect.CollectionType():
                item = self._spell(info.item_type, sent)
                return f"({item})[]" if "|" in item else f"{item}[]"
            case inspect.TupleType():
                return f"[{', '.join(self._spell(each, sent) for each in info.item_types)}]"
            case inspect.DictType():
                return f"Record<string, {self._spell(info.value_type, sent)}>"
            case inspect.StructType() | inspect.TypedDictType():
                return "Request" if info.cls is Request else self._declare(info, sent)
        return PLAIN[type(info)]

    def _declare(self, info: inspect.StructType | inspect.TypedDictType, sent: bool) -> str:
        name = info.cls.__name__.removesuffix("Document")
        if self._classes.setdefault(name, info.cls) is not info.cls:
            sys.exit(f"{info.cls} and {self._classes[name]} would both be named {name}")
        if name not in self.interfaces:
            is_struct = isinstance(info, inspect.StructType)
            members = [f'{info.tag_field}: "{info.tag}"'] if isinstance(info, inspect.StructType) and info.tag else []
            for field in info.fields:
                optional = not field.required and (sent or not is_struct)
                # The server takes a request as a dict, and parses it once it knows the verb.
                is_request = issubclass(info.cls, Planning) and field.name == "request"
                spelled = "Request" if is_request else self._spell(field.type, sent)
                members.append(f"{field.encode_name}{'?' * optional}: {spelled}")
            self.interfaces[name] = f"/** {info.cls.__module__} */\nexport interface {name} {block(members)}"
        return name


def block(members: list[str], end: str = ";", indent: str = "") -> str:
    return "{\n" + "".join(f"{indent}  {member}{end}\n" for member in members) + indent + "}"


def settings() -> list[str]:
    info = inspect.type_info(Settings)
    assert isinstance(info, inspect.StructType)
    members = []
    for field in info.fields:
        least = f", min: {field.type.ge}" if isinstance(field.type, inspect.FloatType) else ""
        declared = f'type: "{PLAIN[type(field.type)]}", default: {json.dumps(field.default)}{least}'
        members.append(f"{field.encode_name}: {{ {declared} }}")
    return members


def source() -> str:
    types, hints = Types(), {name: get_type_hints(method) for name, method in METHODS.items()}
    # What is sent comes first, so that a class which travels both ways keeps its optional fields.
    verbs = [f"{name}: {' | '.join(types.of(each, sent=True) for each in VERBS[name])}" for name in VERBS]
    params = {name: types.of(hint["params"], sent=True) for name, hint in hints.items() if "params" in hint}
    methods = defaultdict(list)
    for name, hint in hints.items():
        component, method = name.split(".")
        methods[component].append(f"{method}: Method<{params.get(name, 'Nothing')}, {types.of(hint['return'])}>")
    types.of(Settings)
    components = [f"{component}: {block(each, indent='  ')}" for component, each in methods.items()]
    parts = [
        "// Written by scripts/generate. To change a type, change the class in the Python module named above it.",
        "export type Method<Params, Value> = { params: Params; value: Value };",
        "export type Nothing = Record<string, never>;",
        f"export interface EngineMethods {block(components)}",
        f"export interface Verbs {block(verbs)}",
        "export type Request = Verbs[keyof Verbs];",
        *(types.interfaces[name] for name in sorted(types.interfaces)),
        f"export const SETTINGS = {block(settings(), ',')} as const;",
        f'export const SCRATCH_MARKER = "{MARKER}";\nexport const SCRATCH_PARENT = "{PARENT}";',
        f'export const TRANSFERS = "{TRANSFERS}";\nexport const TRANSFER_FILE = "{TRANSFER_FILE}";',
        f"export const NOT_THE_USERS = /{NOT_THE_USERS}/;",
    ]
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    if "--check" not in sys.argv:
        OUTPUT.write_bytes(source().encode())
    elif OUTPUT.read_bytes() != source().encode():
        sys.exit("plugin/shared/documents.ts is out of date: run scripts/generate")
