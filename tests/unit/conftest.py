import json
import subprocess
import sys

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture
def cli(made):
    """Runs the real command on `made`. With --json, the result has `.document`."""

    def run(*arguments, typed="", **environment):
        command = [sys.executable, "-m", "dshkeep", *map(str, arguments)]
        env = made.environment(**environment)
        result = subprocess.run(command, env=env, capture_output=True, encoding="utf-8", input=typed)
        assert "Traceback" not in result.stderr
        result.document = json.loads(result.stdout) if "--json" in arguments else None
        return result

    return run
