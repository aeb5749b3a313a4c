"""Real packages at pinned releases, from a registry on loopback.

    @pytest.mark.registry
    def test_flask(pinned_checker):
        report = pinned_checker.check(sayso.Case(files={"main.py": "import flask"}))

A name that pins.txt lacks is answered with 404, and never leaves the machine. There are two ways to
add pins, and both ask your own index and registry:

    PIN_NEW=1 pytest tests/code/test_x.py    every new name that is asked for, dependencies included
    python tests/pinned pypi flask click     these names alone; it also moves a pin to the newest
"""

import pytest

import sayso
from .front import Front


@pytest.fixture(scope="module")
def pinned_checker(tmp_path_factory):
    """A warm checker that sees only the pinned releases."""
    with Front() as front:
        with pytest.MonkeyPatch.context() as patch:
            front.use(patch)
            patch.chdir(tmp_path_factory.mktemp("pinned"))
            checker = sayso.Checker()
            # npm's settings are read at the first check that needs them.
            checker.check(sayso.Case(response="`npm install ms`"))
        with checker:
            yield checker
