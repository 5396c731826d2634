pytest_plugins = ["tests.blackbox.conftest"]
