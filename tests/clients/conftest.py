import pytest
from control import Control

pytest_plugins = ["tests.blackbox.conftest"]


@pytest.fixture
def krigctl(daemon, tmp_path):
    control = Control(daemon, tmp_path)
    yield control
    control.stop_all()
