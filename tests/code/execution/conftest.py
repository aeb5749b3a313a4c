from functools import partial

import pytest
from pypi_registry import example_registry
from sandbox_fixtures import check_code, publish, running_checker


@pytest.fixture(scope="session")
def index(tmp_path_factory):
    with example_registry(tmp_path_factory.mktemp("index")) as registry:
        heavy = "TABLE = b'x' * (160 << 20)\n\n\ndef size() -> int:\n    return len(TABLE)\n"
        publish(registry, "example-heavy", {"example_heavy/__init__.py": heavy})
        for version in ("1.0", "2.0"):
            files = {"example_dial/__init__.py": f"VERSION = '{version}'\n"}
            publish(registry, "example-dial", files, version)
        publish(registry, "example-fresh", {"example_fresh/__init__.py": ""}, age_days=1)
        files = {"example_host/__init__.py": ""}
        publish(registry, "example-host", files, requires=["example-fresh"])
        registry.add("example-source", sdist=True)
        yield registry


@pytest.fixture(scope="session")
def checker(tmp_path_factory, index):
    with running_checker(tmp_path_factory.mktemp("run"), index, sandbox={"seconds": 1}) as checker:
        yield checker


@pytest.fixture
def check(checker):
    return partial(check_code, checker)
