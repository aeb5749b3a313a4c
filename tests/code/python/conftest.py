import pytest
from example_packages import publish
from pypi_registry import Registry
from shared_checker import checker_on


@pytest.fixture(scope="package")
def checker(tmp_path_factory):
    """One warm checker, whose index holds only the example packages."""
    folder = tmp_path_factory.mktemp("apis")
    registry = Registry(folder)
    publish(registry)
    with checker_on(registry, folder) as checker:
        yield checker
