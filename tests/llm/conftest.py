import pytest
from provider_server import Provider

from sayso.core.cache import Cache
from sayso.core.config import load_settings
from sayso.llm.models import open_model


@pytest.fixture
def server(monkeypatch):
    with Provider() as provider:
        yield provider.use(monkeypatch)


@pytest.fixture
def model(server):
    """Opens a model on the scripted server. `responses:NAME` speaks the Responses format."""
    opened = []

    def open_(name="gpt-4o", offline=False, **llm):
        providers = {"responses": {"url": server.url, "api": "openai-responses"}}
        settings = load_settings({"offline": offline, "llm": {"providers": providers, **llm}})
        opened.append(open_model(name, settings, Cache(settings.home)))
        return opened[-1]

    yield open_
    for each in opened:
        each.close()
