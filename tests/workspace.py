"""Fixtures for tests that use sayso as a user does, in a folder of their own."""

import pytest
from pypi_registry import example_registry


@pytest.fixture(autouse=True)
def registry(tmp_path_factory, monkeypatch):
    with example_registry(tmp_path_factory.mktemp("index")) as registry:
        registry.use(monkeypatch)
        yield registry


@pytest.fixture(autouse=True)
def write(tmp_path, monkeypatch):
    """Writes a file in the working directory, which is an empty project."""
    (tmp_path / ".git").mkdir()
    monkeypatch.chdir(tmp_path)

    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    return write
