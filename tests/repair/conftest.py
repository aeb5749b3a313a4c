import pytest
from almanac_package import publish
from citation_fixtures import check, services  # noqa: F401
from provider_server import Provider
from pypi_registry import Registry
from shared_checker import checker_on
from workspace import write  # noqa: F401


@pytest.fixture(scope="package")
def index(tmp_path_factory):
    """An index that holds only the almanac, with a warm checker and its cache."""
    folder = tmp_path_factory.mktemp("repair")
    registry = Registry(folder)
    publish(registry)
    with checker_on(registry, folder) as checker:
        yield registry, checker, folder / "home"


@pytest.fixture
def checker(index):
    return index[1]


@pytest.fixture
def almanac(index, monkeypatch):
    """Points the command at the same index and cache."""
    registry, _, home = index
    registry.use(monkeypatch)
    monkeypatch.setenv("SAYSO_HOME", str(home))
    return registry


@pytest.fixture
def server(monkeypatch):
    with Provider() as provider:
        yield provider.use(monkeypatch)
