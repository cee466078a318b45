"""The command's JSON documents."""


def run(cli, *arguments, status=0):
    result = cli(*arguments, "--json", *["--yes"] * (arguments[0] not in ("ls", "search", "show")))
    assert result.returncode == status, result.stdout
    return result.document


def codes(remarks):
    return [remark["code"] for remark in remarks]
