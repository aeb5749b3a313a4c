"""Fixtures that run a test once on each database. Import both."""

import pytest
from optional_dependencies import require, require_that
from postgres import Postgres, programs


@pytest.fixture(scope="session")
def postgres():
    require("psycopg")
    require_that(None if programs() else "its server is not installed", "PostgreSQL")
    with Postgres("fsync=off") as server:
        yield server


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request, tmp_path):
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path}/history é.sqlite"
    return request.getfixturevalue("postgres").new_database()
