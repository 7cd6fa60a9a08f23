import pytest


@pytest.fixture
def x16(boot_x16):
    return boot_x16("")
