"""What keys and tokens look like, and finding them in stored bytes, however deeply they are escaped."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

BEHIND = 512
AHEAD = 16_384
"""How much of the bytes around a keyword a match may need."""
PASSWORD = "url-password"
ASSIGNED_PASSWORD = "env-password"
PRIVATE_KEY = "private-key"


class Rule(NamedTuple):
    name: str
    keywords: str
    """What such a key begins with, separated by spaces."""
    rest: str


class Candidate(NamedTuple):
    rule: str
    value: str
    may_be_cut: bool = False


_ALNUM = "[A-Za-z0-9]"
# Of two rules with one keyword, the first that matches names the key.
RULES = (
    Rule("anthropic", "sk-", r"ant-[a-z]{3,5}\d\d-[\w-]{24,}"),
    Rule("openrouter", "sk-", r"or-v1-[0-9a-f]{24,}"),
    Rule("openai", "sk-", rf"(?:proj|svcacct|admin)-[\w-]{{24,}}|{_ALNUM}{{20}}T3BlbkFJ{_ALNUM}{{20}}"),
    Rule("deepseek", "sk-", r"[0-9a-f]{32}"),
    Rule("sk-key", "sk-", rf"{_ALNUM}{{24,}}"),
    Rule("google", "AIza", r"[\w-]{35}"),
    Rule("google", "GOCSPX-", r"[\w-]{28}"),
    Rule("aws", "AKIA ASIA", r"[A-Z2-7]{16}"),
    Rule(
        "aws-secret", "secret_access_key SECRET_ACCESS_KEY SecretAccessKey", r"[\s\"':=]+(?P<value>[A-Za-z0-9/+]{40})"
    ),
    Rule("github", "ghp_ gho_ ghu_ ghs_ ghr_", rf"{_ALNUM}{{36,}}"),
    Rule("github", "github_pat_", r"\w{60,}"),
    Rule("gitlab", "glpat- gldt- glrt- glptt-", r"[\w-]{20,}(?:\.[0-9a-z]{2}\.[0-9a-z]{9})?"),
    Rule("slack", "xoxb- xoxp- xoxa- xoxr- xoxs- xapp-", r"\d+-[A-Za-z0-9-]{20,}"),
    Rule("stripe", "sk_live_ sk_test_ rk_live_ rk_test_ whsec_", rf"{_ALNUM}{{24,}}"),
    Rule("huggingface", "hf_", rf"{_ALNUM}{{34}}"),
    Rule("npm", "npm_", rf"{_ALNUM}{{36}}"),
    Rule("pypi", "pypi-", r"AgE[\w-]{50,}"),
    Rule("groq", "gsk_", rf"{_ALNUM}{{52}}"),
    Rule("xai", "xai-", rf"{_ALNUM}{{80}}"),
    Rule("alibaba", "LTAI", rf"{_ALNUM}{{12,20}}"),
    Rule("tencent", "AKID", rf"{_ALNUM}{{32}}"),
    Rule("jwt", "eyJ", r"[\w-]{10,}\.eyJ[\w-]{8,}\.[\w-]{16,}"),
    Rule(
        ASSIGNED_PASSWORD,
        "PGPASS PASS",
        r"""(?:WORD|WD|PHRASE)?(?:=|: )["']?(?P<value>[^\s"'`\\(){}\[\]<>,;…]{8,128})(?=[\s"'`;…]|\Z)""",
    ),
    Rule(PRIVATE_KEY, "PRIVATE", r" KEY(?: BLOCK)?-----"),
)

_ESCAPE = re.compile(r'\\+(?:u([0-9a-fA-F]{4})|([nrt"/]))')
_ESCAPED = {"n": "\n", "r": "\r", "t": "\t", '"': '"', "/": "/"}
# A letter before a key is the end of an escape or a colour code, or else the key is the inside of a word.
_BEFORE_A_KEY = re.compile(rb"(?:\A|[^A-Za-z0-9]|\\[nrtbf]|\\u[0-9a-fA-F]{4}|%[0-9A-Fa-f]{2}|\[[0-9;]*[mK])\Z")
_CUT = re.compile(r'\Z|…|\.\.\.| ?\[|["\r\n]')
_PLACEHOLDER = re.compile(r"(?i)example|placeholder|redacted|changeme|your[_-]|x{6}|0{8}|\*{3}")
_URL = re.compile(r"://[^\s/:@\"'<>]*:([^\s/\"<>]{8,})\Z")
_NOT_A_PASSWORD = re.compile(
    r"(?i)^[$%](?-i:[A-Z0-9_]+|[a-z0-9_]+)%?$|\$[({]|%[s(]|[{}\[\]`']|\.\.\.|…|^[a-z_-]*(?:passw|secret|token)[a-z_-]*\d{0,4}$"
)
_CODE = re.compile(
    r"[$/~].*|\./.*|[A-Za-z_]\w*(?:\.[A-Za-z_]\w*)+|[A-Z0-9]+(?:_[A-Z0-9]+)+|[a-z0-9]+(?:_[a-z0-9]+)+|0x\w+"
)
_KEY_HEADER = re.compile(r"(?:Proc-Type|DEK-Info|Version|Comment): [^\n\"]*")
# What lies between a key's lines may be a line number, or the JSON of a list of lines.
_KEY_LINE = re.compile(r"(?s).{0,48}?([A-Za-z0-9+/]{40,}={0,2})")
_LAST_KEY_LINE = re.compile(r"\s+([A-Za-z0-9+/]+={0,2})(?=\s+(?:=\S{4}\s+)?-----END)")


def _by_keyword() -> dict[str, list[tuple[str, re.Pattern[str]]]]:
    patterns = defaultdict(list)
    for rule in RULES:
        end = "" if rule.name == PRIVATE_KEY else f"(?!{_ALNUM})"
        for keyword in rule.keywords.split():
            patterns[keyword].append((rule.name, re.compile(f"{keyword}(?:{rule.rest}){end}", re.ASCII)))
    return patterns


def _prefilters() -> list[tuple[re.Pattern[bytes], list[tuple[str, int]]]]:
    """`re` skips quickly only to a fixed first character, so keywords that share a rare one share a pass."""
    groups = defaultdict(list)
    for keyword in _PATTERNS:
        pivot = next(character for character in "A_-J" if character in keyword)
        groups[pivot].append((keyword, keyword.index(pivot)))
    passes = []
    for pivot, keywords in groups.items():
        before = "".join({keyword[at - 1] for keyword, at in keywords}) if all(at for _, at in keywords) else ""
        gate = f"(?<=[{before}].)" if before else ""
        branches = "|".join(f"(?<={keyword[: at + 1]})(?={keyword[at + 1 :]})()" for keyword, at in keywords)
        passes.append((re.compile(f"{pivot}{gate}(?:{branches})".encode()), keywords))
    return passes


_PATTERNS = _by_keyword()
_PREFILTERS = _prefilters()
_BEFORE_A_HOST = re.compile(rb'@(?<=[^\s"/]{8}@)(?=[\w\[$][^\s"/@\\]*+(?!@))')


def matches(data: bytes, start: int = 0, end: int | None = None) -> Iterator[Candidate]:
    """Those whose keyword is between `start` and `end`."""
    end = len(data) if end is None else end
    for prefilter, keywords in _PREFILTERS:
        for hit in prefilter.finditer(data, start):
            if hit.start() >= end:
                break
            keyword, offset = keywords[(hit.lastindex or 0) - 1]
            at = hit.start() - offset
            if _BEFORE_A_KEY.search(data[max(0, at - 16) : at]) and (match := _key(data, at, keyword)):
                yield match
    for hit in _BEFORE_A_HOST.finditer(data, start):
        if hit.start() < end and (match := _password(data[max(0, hit.start() - BEHIND) : hit.start()])):
            yield match


def _decoded(data: bytes) -> str:
    text = data.decode(errors="replace")
    return _ESCAPE.sub(lambda found: chr(int(found[1], 16)) if found[1] else _ESCAPED[found[2]], text)


def _key(data: bytes, at: int, keyword: str) -> Candidate | None:
    text = _decoded(data[at : at + (AHEAD if keyword in ("PRIVATE", "eyJ") else 1024)])
    for name, pattern in _PATTERNS[keyword]:
        if not (found := pattern.match(text)):
            continue
        if name == PRIVATE_KEY:
            return _private_key(text[found.end() :]) if b"BEGIN " in data[max(0, at - 20) : at] else None
        value = found.groupdict().get("value") or found[0]
        is_real = _looks_random(value.removeprefix(keyword)) and (name != ASSIGNED_PASSWORD or _is_literal(value))
        return Candidate(name, value, bool(_CUT.match(text, found.end()))) if is_real else None
    return None


def _is_literal(value: str) -> bool:
    """Whether what is assigned is a password itself, and not code or a path that yields one."""
    has_letters_and_digits = any(map(str.isalpha, value)) and any(map(str.isdigit, value))
    return has_letters_and_digits and not (_NOT_A_PASSWORD.search(value) or _CODE.fullmatch(value))


def _private_key(text: str) -> Candidate | None:
    """The value is the lines between the markers, which are the same in every way of showing the file."""
    text, at = _KEY_HEADER.sub("", text), 0
    lines: list[str] = []
    end = text.find("-----") if "-----" in text else len(text)
    while line := _KEY_LINE.match(text, at, end):
        if lines and len(line[1]) > len(lines[0]):
            break
        lines.append(line[1])
        at = line.end()
        if len(line[1]) < len(lines[0]) or line[1].endswith("="):
            break
    if not lines or len(set("".join(lines))) < 20:
        return None
    last = _LAST_KEY_LINE.match(text, at)
    return Candidate(PRIVATE_KEY, "\n".join([*lines, last[1]] if last else lines), True)


def _password(before: bytes) -> Candidate | None:
    if (b"://" not in before and b":\\" not in before) or not (found := _URL.search(_decoded(before))):
        return None
    return Candidate(PASSWORD, found[1]) if _looks_random(found[1]) and not _NOT_A_PASSWORD.search(found[1]) else None


def _looks_random(text: str) -> bool:
    """Not a placeholder, a few characters repeated, or a walk along the alphabet."""
    steps = sum(ord(second) - ord(first) in (0, 1) for first, second in pairwise(text))
    is_varied = len(set(text)) >= min(8, len(text) * 2 // 3) and steps < 0.6 * len(text)
    return is_varied and not _PLACEHOLDER.search(text)
