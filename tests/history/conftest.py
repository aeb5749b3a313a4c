import time

import pytest
from databases import database_url, postgres
from msgspec.structs import replace
from optional_dependencies import require
from pypi_registry import example_registry
from shared_checker import checker_on

import sayso
from sayso.core.config import load_settings
from sayso.core.ids import new_id

require("sqlalchemy")
__all__ = ["database_url", "postgres"]


@pytest.fixture(scope="session")
def entry(tmp_path_factory):
    """Makes an entry from a real report on an answer, as if it were checked some days ago."""
    from sayso.history.entry import entry_for

    folder, reports = tmp_path_factory.mktemp("history"), {}
    with checker_on(example_registry(folder), folder) as checker:

        def entry(response, *sources, days_ago=0, version=sayso.__version__, **fields):
            options = {"detector": "fast"}
            case = sayso.Case(response=response, sources=sources or None, options=options, **fields)
            key = (response, sources, repr(fields.get("logprobs")))
            report = reports[key] = reports.get(key) or checker.check(case)
            findings = tuple(replace(each, id=new_id()) for each in report.findings)
            made = new_id(time.time() - days_ago * 24 * 3600)
            report = replace(report, id=made, findings=findings, version=version)
            time.sleep(0.001)  # Ids are in order only from one millisecond to the next.
            return entry_for(replace(case, options=sayso.Case().options), "api", report)

        yield entry


@pytest.fixture
def open_history(database_url):
    from sayso.history.database import HistoryStore

    opened = []

    def open_history(**settings):
        opened.append(HistoryStore(load_settings({"database_url": database_url, **settings})))
        return opened[-1]

    yield open_history
    for history in opened:
        history.close()


@pytest.fixture
def history(open_history):
    return open_history()
