import pytest
from hypothesis import HealthCheck, settings
from pypi_registry import example_registry
from shared_checker import checker_on

# The same examples on every run, and none of them timed.
settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=[*HealthCheck]
)
settings.load_profile("seeded")


@pytest.fixture(scope="package")
def checker(tmp_path_factory):
    folder = tmp_path_factory.mktemp("properties")
    with checker_on(example_registry(folder), folder) as checker:
        yield checker
