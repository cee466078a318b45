"""Running dshkeep on a fixed clock, and writing down what it answers without what varies from run to run."""

import json
import os
import re
import shlex
import sys
from importlib.metadata import version

from tests.contract.homes import folder_name

_RECORDED_AT = 1798914612  # When the home was recorded, on 2027-01-02.
_TODAY = 1799755200  # 2027-01-12 12:00 UTC
_VARYING = {
    r"2027-01-12[ T][\d:.]+(Z|\+00:00)?": "<now>",
    r"(?<=: )179975\d{7}\b": '"<now>"',
    r'(?<="digest": ")[^"]+': "<digest>",
    r'(?<="(?:crea|upda)tedAt": ")[^"]+': "<time>",
}
# A compressed log's size depends on the paths in it, and on the version of zstd.
_SIZES = {r'("(?:bytes|size)": )[1-9]\d*': r'\1"<size>"', r"\b[1-9][\d.]* (B|KiB|MiB)\b": "<size>"}
_WIDTH = 200
_WORTH_REFERRING_TO = 120


class Transcript:
    def __init__(self, site, forking):
        self.site, self.steps, self.exact_sizes = site, {}, False
        self._forking, self._now, self._told = forking, _TODAY, {}
        self._stored = self._records()

    def run(self, command, typed=""):
        """Unrecorded. Returns the exit code, the output and the notes."""
        self._date_new_files()
        self._now += 1
        result = self._forking(shlex.split(command.replace("<site>", str(self.site))), typed=typed, now=self._now)
        assert "Traceback" not in result.stderr, result.stderr
        return result.returncode, result.stdout, result.stderr

    def command(self, command, typed=""):
        status, out, err = self.run(command, typed)
        said = {"json": json.loads(out)} if "--json" in command else {"out": out.splitlines()}
        self.note(f"dshkeep {command}", {"exit": status} | said | ({"err": err.splitlines()} if err else {}))
        return said.get("json")

    def both(self, *commands, typed=""):
        for command in commands:
            self.command(command, typed)
            self.command(f"{command} --json", typed)

    def replies(self, method, all_params, language="en", **settings):
        """Unrecorded. The server answers these requests side by side."""
        context = {"roots": {"home": "<site>/home"}, "settings": settings, "language": language}
        requests = [
            json.dumps({"jsonrpc": "2.0", "id": id, "method": method, "params": context | {"params": params}}) + "\n"
            for id, params in enumerate(all_params)
        ]
        status, out, _ = self.run("serve", "".join(requests).replace("<site>", str(self.site)))
        messages = list(map(json.loads, out.splitlines()))
        assert (status, {each["jsonrpc"] for each in messages}) == (0, {"2.0"})
        results = {each["id"]: each["result"] for each in messages if each.get("method") != "progress"}
        return [results[id] for id in range(len(requests))]

    def call(self, method, params=None, **context):
        (reply,) = self.replies(method, [params], **context)
        self.note(" ".join([method, *(str(each) for each in (self._steady(params), context) if each)]), reply)
        return reply.get("value")

    def note_what_is_stored(self):
        """Our records that have changed since the last such note; null for one that has gone."""
        before, self._stored = self._stored, self._records()
        names = sorted(before.keys() | self._stored.keys())
        self.note(
            "stored", {name: self._stored.get(name) for name in names if self._stored.get(name) != before.get(name)}
        )

    def note(self, label, value):
        number = len(self.steps) + 1
        self.steps[f"{number}. {label}"] = self._without_repeats(self._steady(value), str(number))

    def text(self):
        return _laid_out(self.steps) + "\n"

    def _records(self):
        state = self.site / "home/dshkeep"
        patterns = ("trash/*/manifest.json", "history/*", "journal/*", "pending.json", "scratch/*")
        paths = (path for pattern in patterns for path in state.glob(pattern))
        return {str(path.relative_to(state)): json.loads(path.read_bytes()) for path in paths}

    def _date_new_files(self):
        """The system dates files by the real clock. Ours gives whole seconds, which tells the two apart."""
        when = _RECORDED_AT if self._now == _TODAY else self._now
        for folder, _, names in os.walk(self.site):
            for path in (folder, *(f"{folder}/{name}" for name in names)):
                if os.lstat(path).st_mtime_ns % 10**9 or self._now == _TODAY:
                    os.utime(path, (when, when))

    def _steady(self, value):
        text = json.dumps(value, ensure_ascii=False)
        text = text.replace(sys.executable, "<python>").replace(str(self.site), "<site>")
        text = text.replace(folder_name(self.site), "<site>").replace(version("dshkeep"), "<version>")
        for pattern, mask in (_VARYING | ({} if self.exact_sizes else _SIZES)).items():
            text = re.sub(pattern, mask, text)
        # Columns are as wide as the sizes in them.
        return json.loads(re.sub(r'(?<=[^" ]) {3,}| {3,}(?=<size>)', "  ", text))

    def _without_repeats(self, value, place):
        """A long value that the transcript already has is replaced by where it stands, such as `<as 2.json.plan>`."""
        if not isinstance(value, dict | list) or len(text := json.dumps(value, sort_keys=True)) < _WORTH_REFERRING_TO:
            return value
        if (first := self._told.setdefault(text, place)) != place:
            return f"<as {first}>"
        if isinstance(value, list):
            return [self._without_repeats(each, f"{place}.{index}") for index, each in enumerate(value)]
        return {key: self._without_repeats(each, f"{place}.{key}") for key, each in value.items()}


def _laid_out(value, indent=""):
    """JSON in which whatever fits shares a line."""
    flat, inner = json.dumps(value, ensure_ascii=False), indent + " "
    if not isinstance(value, dict | list) or len(flat) <= _WIDTH:
        return flat
    if isinstance(value, list):
        return "[\n" + ",\n".join(inner + _laid_out(each, inner) for each in value) + f"\n{indent}]"
    lines = []
    for key, each in value.items():
        pair = f"{json.dumps(key, ensure_ascii=False)}: {_laid_out(each, inner)}"
        if indent and lines and "\n" not in lines[-1] + pair and len(lines[-1] + pair) < _WIDTH:
            lines[-1] += f", {pair}"
        else:
            lines.append(inner + pair)
    return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
