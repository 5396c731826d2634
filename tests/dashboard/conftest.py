import pytest
from harness import Daemon
from page import Page, start_chromium


@pytest.fixture(scope="session")
def chromium(tmp_path_factory):
    driver = start_chromium(tmp_path_factory.mktemp("profile"))
    yield driver
    driver.quit()


@pytest.fixture
def daemon(request, tmp_path):
    """An indirect parameter is its environment."""
    running = Daemon(tmp_path / "krigd.db", env=getattr(request, "param", None))
    yield running
    running.stop()


@pytest.fixture
def page(chromium, daemon, tmp_path):
    """Fails the test if the console shows a warning or an error, such as a breach of the policy."""
    downloads = {"behavior": "allow", "downloadPath": str(tmp_path)}
    chromium.execute_cdp_cmd("Browser.setDownloadBehavior", downloads)
    opened = Page(chromium)
    opened.resize(1280, 900)
    yield opened
    chromium.get("about:blank")
    assert opened.console() == []
