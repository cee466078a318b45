"""The two homes of the contract, each with the projects and the temp folder that lie beside it."""

import json
import re
import shutil
from pathlib import Path

import zstandard

ALL_KINDS = Path(__file__).parents[1] / "homes/dshkeep-format-1-all-kinds"
RECORDED = "/home/user/demo"
# A path that dshkeep recorded. DSH's JSON has a space after each colon, and a `cwd` must match its log's header.
_OUR_PATH = re.compile(rf'(?<=[:\[]")(?<!"cwd":"){RECORDED}')
TOKEN = "ghp_" + "q7Lm2Xv9Rt4Bn8Kc3Wz6Hd1Fy5Js0PgAeUoT"


def with_every_kind_in_the_trash(site):
    shutil.copytree(ALL_KINDS, site / "home", ignore=shutil.ignore_patterns("beside"))
    shutil.copytree(ALL_KINDS / "beside", site, dirs_exist_ok=True, ignore=shutil.ignore_patterns("before.json"))
    (site / "shop").mkdir()
    (site / "home/sessions/--home-user-old--").mkdir()
    (site / "home/dshkeep").chmod(0o700)
    for path in site.glob("home/dshkeep/**/*.json"):
        path.write_text(_OUR_PATH.sub(str(site), path.read_text()))


def make_untidy(site):
    """Once every operation is undone, the home has work for every verb. Give it no past, and projects that exist."""
    for name in ("history", "trash"):
        shutil.rmtree(site / "home/dshkeep" / name, ignore_errors=True)
    for name in ("proj", "new"):
        (site / name).mkdir()

    def moved(data):
        return re.sub(rb"/home/user(/demo)?", bytes(site), data)

    for path in site.glob("home/storages/**/*.json"):
        path.write_bytes(moved(path.read_bytes()))
    for path in site.glob("home/sessions/*/*/*.zstd"):
        frames, rest = _frames(path.read_bytes())
        path.write_bytes(b"".join(_frame(moved(each)) for each in frames) + rest)
    for folder in list(site.glob("home/sessions/*")):
        folder.rename(folder.with_name(re.sub("home-user(-demo)?", folder_name(site), folder.name)))
    _add_session(site, "leaky", f"my token is {TOKEN}")
    _add_session(site, "forked", "hello", parentSession="leaky", isSeeded=True)
    _add_session(site, "orphan", "hello", parentSession="gone", origin="subagent", delegationDepth=1)


def folder_name(path):
    return "-".join(path.parts[1:])


def _frames(data):
    """What the whole frames hold, and the torn one after them."""
    frames = []
    while data:
        reader = zstandard.ZstdDecompressor().decompressobj()
        text = reader.decompress(data)
        if not reader.eof:
            break
        frames.append(text)
        data = reader.unused_data
    return frames, data


def _frame(text):
    return zstandard.ZstdCompressor(write_checksum=True).compress(text)


def _add_session(site, id, text, **header):
    when = 1798914000000 + 60_000 * len(list(site.glob("home/sessions/*/*")))
    usual = {"type": "session", "version": 4, "id": id, "createdAt": when, "cwd": str(site / "proj")}
    header = usual | {"isSeeded": False, "delegationDepth": 0} | header
    said = {"id": "said", "role": "user", "content": [{"type": "text", "text": text}], "source": {"kind": "user"}}
    rows = [
        {"type": "turn/start", "data": {"turn": 1}},
        {"type": "user/message", "data": said, "surfaceOp": "append"},
        {"type": "session/title", "data": {"title": f"标题 {id}", "messageSeqs": [1], "source": {"kind": "fallback"}}},
        {"type": "turn/end", "data": {"turn": 1, "reason": {"kind": "completed"}}},
    ]
    rows = [{"type": row["type"], "seq": seq, "time": when} | row for seq, row in enumerate(rows)]
    lines = [json.dumps(row, separators=(",", ":"), ensure_ascii=False).encode() + b"\n" for row in (header, *rows)]
    (folder := site / f"home/sessions/--{folder_name(Path(header['cwd']))}--" / id).mkdir(parents=True)
    (folder / "session.lock").touch()
    (folder / f"session.v{header['version']}.jsonl.zstd").write_bytes(_frame(lines[0]) + _frame(b"".join(lines[1:])))
