import pytest


@pytest.fixture(autouse=True)
def _always_repeatable(repeatable):
    pass
