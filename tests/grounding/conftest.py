import pytest
from optional_dependencies import require
from workspace import write  # noqa: F401

import sayso


def asking(checker):
    def ask(answer, *sources, prompt=None):
        return checker.check(sayso.Case(response=answer, sources=sources, prompt=prompt))

    return ask


@pytest.fixture
def fast():
    """Checks an answer against sources with the detector that needs no model."""
    with sayso.Checker(detector="fast") as checker:
        yield asking(checker)


@pytest.fixture(scope="session")
def model_home(tmp_path_factory):
    """A cache that outlives one test, so that the NLI graph is built once."""
    require("onnxruntime")
    return tmp_path_factory.mktemp("models")


@pytest.fixture(scope="session")
def full(model_home):
    with sayso.Checker(detector="full", home=model_home) as checker:
        yield asking(checker)
