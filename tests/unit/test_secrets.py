"""Finding secrets. The sample keys are put together here, so that none is committed."""

import base64
import json
import random
import shutil
import string
import textwrap

import pytest

from dshkeep.errors import Problem
from dshkeep.operations.secrets.rules import RULES, matches
from dshkeep.operations.secrets.scan import find_secrets, values_of
from tests.support.made import frame, row
from tests.support.places import HOMES
from tests.support.secrets import transcript

HEX = "0123456789abcdef"


def noise(length, alphabet=string.ascii_letters + string.digits):
    return "".join(random.Random(length).choices(alphabet, k=length))


KEYS = {
    "anthropic": "sk-ant-api03-" + noise(95),
    "openrouter": "sk-or-v1-" + noise(64, HEX),
    "openai": "sk-proj-" + noise(120),
    "deepseek": "sk-" + noise(32, HEX),
    "sk-key": "sk-" + noise(48),
    "google": "AIza" + noise(35),
    "aws": "AKIA" + noise(16, string.ascii_uppercase + "234567"),
    "github": "ghp_" + noise(36),
    "gitlab": "glpat-" + noise(20),
    "slack": "xoxb-" + noise(12, string.digits) + "-" + noise(24),
    "stripe": "sk_live_" + noise(24),
    "huggingface": "hf_" + noise(34),
    "npm": "npm_" + noise(36),
    "pypi": "pypi-AgE" + noise(90),
    "groq": "gsk_" + noise(52),
    "xai": "xai-" + noise(80),
    "alibaba": "LTAI" + noise(20),
    "tencent": "AKID" + noise(32),
    "jwt": ".".join(["eyJ" + noise(17), "eyJ" + noise(40), noise(43)]),
}
KEY = KEYS["deepseek"]
BODY = "\n".join(textwrap.wrap(base64.b64encode(random.Random(0).randbytes(301)).decode(), 64))
PEM = "-----BEGIN RSA {0}-----\n{1}\n-----END RSA {0}-----".format("PRIVATE KEY", BODY)
SAMPLES = {rule: (key, key) for rule, key in KEYS.items()} | {
    "aws-secret": (f'AWS_SECRET_ACCESS_KEY="{noise(40)}"', noise(40)),
    "env-password": (f"DB_PASSWORD={noise(7)}-4{noise(6)}", f"{noise(7)}-4{noise(6)}"),
    "private-key": (PEM, BODY),
    "url-password": (f"postgres://app:{noise(9)}@é{noise(5)}@db.internal/app", f"{noise(9)}@é{noise(5)}"),
}


def test_every_rule_has_a_sample():
    assert {rule.name for rule in RULES} <= SAMPLES.keys()


@pytest.mark.parametrize("rule", SAMPLES)
@pytest.mark.parametrize("before", ["", "key:\n", "密钥是", "\x1b[32m"])
def test_a_key_is_found_at_any_depth_of_escaping(rule, before):
    written, value = SAMPLES[rule]
    text = f"{before}{written}\nnext"
    for _ in range(3):
        assert [match[:2] for match in matches(text.encode())] == [(rule, value)]
        text = json.dumps({"text": text})


@pytest.mark.parametrize(
    "text",
    [
        "sk-" + "x" * 32,
        "sk-" + HEX * 2,
        "ta" + KEY,
        "AKIA" + "IOSFODNN7EXAMPLE",
        "sk-proj-" + "your-key-goes-right-here-please",
        PEM.replace(BODY, "..."),
        *(f"mysql://root:{each}@db/" for each in ("password", "${DB_PASS}", "$DB_PASS_1", "<hidden-1>", "[erased]")),
        *(f"DB_PASSWORD={each}" for each in ("$DB_PASS_1", "os.environ['P1']", "settings.db2_pass", "password123")),
        *(f"PASSWORD: {each}" for each in ("str = field(2)", "DB2_PASSWORD_KEY", "/run/secrets/db1", "string")),
        "https://host:8080/people/somebody@mail.test",
    ],
)
def test_placeholders_and_lookalikes_are_not_findings(text):
    assert not list(matches(json.dumps(text).encode()))


@pytest.mark.parametrize("version", sorted(path.name for path in HOMES.glob("0.*")))
def test_the_recorded_homes_have_no_findings(made, cli, version):
    shutil.copytree(HOMES / version, made.root, dirs_exist_ok=True)
    assert made.ids()
    result = cli("secrets", "--json")
    assert (result.returncode, result.document, result.stderr) == (0, [], "")


def test_a_key_is_one_finding_wherever_it_is_and_is_never_shown(made, cli):
    made.session("cut", f"use {KEY[:30]}", text=f"use {KEY}")
    made.session("cut", version=3, cached=False, text=KEY)
    made.session("gone", f"use {KEY[:14]}…", text=KEY, plain=True)
    made.session("clean")
    made.spill("cut").write_text(KEY)
    assert cli("rm", "gone", "--yes").returncode == 0
    as_json, as_text = cli("secrets", "--json"), cli("secrets")
    (finding,) = as_json.document
    assert (finding["rule"], finding["count"]) == ("deepseek", 6)
    where = {(each["id"], each["kind"]) for each in finding["where"]}
    assert where == {("cut", "log"), ("cut", "cache"), ("cut", "spill"), ("gone", "trash")}
    assert "dshkeep erase --finding ID" in as_text.stdout
    for result in (as_json, as_text):
        assert result.returncode == 1
        assert finding["id"] in result.stdout
        assert KEY[3:9] not in result.stdout + result.stderr
    assert values_of(made.store(), [finding["id"]]) == [KEY]


def test_a_private_key_shown_with_line_numbers_is_the_same_finding(made):
    made.session("pasted", text=PEM)
    made.session("read", text="\n".join(f"{number}: {line}" for number, line in enumerate(PEM.splitlines(), 1)))
    (finding,) = find_secrets(made.store())
    assert {where.id for where in finding.where} == {"pasted", "read"}
    assert values_of(made.store(), [finding.id]) == [BODY]


@pytest.mark.parametrize("offset", [(1 << 20) - 10, *range((1 << 20) - 16_384 - 3, (1 << 20) - 16_384 + 1)])
def test_a_key_at_the_edge_of_a_block_counts_once(made, offset):
    made.session("long")
    made.spill("long").write_text(" " * offset + KEY + " " * 40_000)
    assert [finding.count for finding in find_secrets(made.store())] == [1]


@pytest.mark.parametrize("offset", range(30, 64, 3))
def test_a_key_is_found_across_the_lines_of_a_mentioned_session(made, offset):
    made.session("mentions")
    made.spill("mentions").write_text(transcript(f"{' ' * offset}{KEY} and more"))
    (finding,) = find_secrets(made.store())
    assert values_of(made.store(), [finding.id]) == [KEY]


def test_a_key_in_a_scratch_folder_is_found_and_one_in_dsh_s_credentials_is_not(made):
    made.session("worker")
    made.scratch("worker", **{"run.sh": KEY})
    (made.root / ".credentials.yaml").write_text(KEYS["github"])
    (finding,) = find_secrets(made.store())
    assert [(where.kind, where.id) for where in finding.where] == [("scratch", "worker")]


def test_a_damaged_log_is_named_and_what_can_be_read_is_scanned(made):
    log = made.session("torn", text=KEY)
    log.write_bytes(log.read_bytes() + b"not a frame" + frame(row("turn/start", 4, turn=2)))
    assert len(find_secrets(made.store())) == 1
    assert [told.details["path"] for told in made.told if told.code == "secrets-unreadable"] == [str(log)]


def test_findings_survive_the_trip_from_other_processes(made):
    for number in range(120):
        made.session(f"s{number}", text=KEY)
    assert [finding.count for finding in find_secrets(made.store())] == [120]


@pytest.mark.parametrize(("id", "code"), [("0" * 8, "unknown-finding"), (KEY, "bad-finding")], ids=["id", "key"])
def test_an_unknown_finding_is_refused_without_repeating_a_key(made, id, code):
    made.session("one", text=KEY)
    with pytest.raises(Problem) as refusal:
        values_of(made.store(), [id])
    assert refusal.value.code == code
    assert KEY not in repr(refusal.value.details)


def test_every_kind_of_finding_can_be_erased(made, cli):
    for rule, (written, _) in SAMPLES.items():
        made.session(rule, f"use {written}"[:48], text=f"use {written}")
    findings = cli("secrets", "--json").document
    assert sorted(finding["rule"] for finding in findings) == sorted(SAMPLES)
    erased = cli("erase", "--yes", *(f"--finding={finding['id']}" for finding in findings))
    assert erased.returncode == 0, erased.stderr
    assert cli("secrets", "--json").document == []
    assert [rule for rule, (_, value) in SAMPLES.items() if value[:16] in erased.stdout + erased.stderr] == []
