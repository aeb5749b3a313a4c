import pytest
from provider_server import Provider


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def server(monkeypatch):
    with Provider() as provider:
        yield provider.use(monkeypatch)
