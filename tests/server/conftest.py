import threading

import pytest
from optional_dependencies import require
from pypi_registry import example_registry

require("fastapi")


@pytest.fixture(scope="session")
def index(tmp_path_factory):
    with example_registry(tmp_path_factory.mktemp("index")) as registry:
        yield registry


@pytest.fixture(scope="session")
def serve(tmp_path_factory, index):
    """Starts a server with a home of its own, whose only index is a loopback one."""
    from server_process import Server

    def serve(*arguments, index=index, **settings):
        folder = tmp_path_factory.mktemp("served")
        with pytest.MonkeyPatch.context() as patch:
            index.use(patch)
            patch.setenv("XDG_CONFIG_HOME", str(folder / "config"))
            settings = {"home": folder, "detector": "fast", **settings}
            server = Server(*arguments, **settings)
        server.home = settings["home"]
        return server

    return serve


@pytest.fixture
def stalled_index(tmp_path):
    """It answers nothing until `resume` is called, which holds up every check that needs it."""
    resumed = threading.Event()

    def wait(handler):
        resumed.wait(120)
        registry.recover()
        handler.do_GET()

    with example_registry(tmp_path) as registry:
        registry.fail(wait)
        registry.resume = resumed.set
        yield registry
        resumed.set()
