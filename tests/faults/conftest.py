import json

import pytest
from optional_dependencies import require
from provider_server import Provider
from sample_answers import CLEAN
from workspace import registry, write  # noqa: F401

FIXABLE = "print(json.loads('[]'))\n"
# Two packages, so that they are looked up on threads.
IMPORTS = "import example_charts\nimport example_tides\n\nexample_tides.height('Dover')\n"
ARGUMENTS = {
    "check": "check clean.py",
    "audit": "audit log.json",
    "fix": "fix fixable.py",
    "generate": "generate Greet --model gpt-4o",
    "batch": "batch cases.jsonl",
    "benchmark": "benchmark evaluate cases --data cases.jsonl",
    "report": "report",
    "export": "export --format csv",
    "index": "index clean.py",
}


@pytest.fixture(autouse=True)
def desk(write):  # noqa: F811
    """Input on which every command ends well, unless a fault gets in its way."""
    write("clean.py", IMPORTS)
    write("fixable.py", IMPORTS + FIXABLE)
    turns = [{"role": "user", "content": "Hello."}, {"role": "assistant", "content": "Hello."}]
    write("log.json", json.dumps(turns))
    write("cases.jsonl", json.dumps({"files": {"a.py": IMPORTS}, "expect": {"faulty": False}}))


@pytest.fixture(autouse=True)
def model(monkeypatch):
    with Provider([CLEAN]) as provider:
        yield provider.use(monkeypatch)


@pytest.fixture
def arguments():
    def arguments(command):
        if command in ("report", "export"):
            require("sqlalchemy")
        return ARGUMENTS[command].split()

    return arguments
