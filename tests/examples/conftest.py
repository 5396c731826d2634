import pytest
from harness import Daemon


@pytest.fixture(scope="session", autouse=True)
def daemon(tmp_path_factory):
    """The examples find it by KRIGD_URL, and leave their plots beside its database."""
    folder = tmp_path_factory.mktemp("examples")
    running = Daemon(folder / "krigd.db")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("KRIGD_URL", running.url)
        patch.setenv("no_proxy", "127.0.0.1")
        patch.chdir(folder)
        yield running
    running.stop()
