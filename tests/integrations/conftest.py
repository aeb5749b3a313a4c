import json

import pytest
from command import run
from ecosystem_registries import NpmMirror
from git_fixtures import commit, git
from workspace import registry, write

__all__ = ["commit", "git", "registry", "write"]


@pytest.fixture(autouse=True)
def npm(tmp_path_factory, monkeypatch):
    monkeypatch.delenv("npm_config_registry", raising=False)
    monkeypatch.delenv("SAYSO_NPM_URL")
    with NpmMirror(tmp_path_factory.mktemp("npm")) as npm:
        npm.publish("example-tides", "1.0.0")
        npm.publish("react", "19.0.0")
        npm.use(monkeypatch)
        yield npm


@pytest.fixture
def hook(tmp_path):
    """Sends an event to the real command, and gives its reply."""

    def hook(name, **fields):
        log = str(tmp_path / "session.jsonl")
        event = {"hook_event_name": name, "cwd": str(tmp_path), "transcript_path": log, **fields}
        done = run("hook", stdin=json.dumps(event))
        assert (done.status, done.err) == (0, "")
        return json.loads(done.out or "{}")

    return hook
