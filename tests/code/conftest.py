from functools import partial

import pytest
from pypi_registry import example_registry
from sandbox_fixtures import check_code
from shared_checker import checker_on


@pytest.fixture(scope="session")
def checker(tmp_path_factory):
    folder = tmp_path_factory.mktemp("code")
    with checker_on(example_registry(folder), folder) as checker:
        yield checker


@pytest.fixture
def check(checker):
    return partial(check_code, checker)
