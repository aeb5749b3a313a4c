"""A checker that many tests share, whose only index is a loopback one."""

from contextlib import contextmanager

import pytest

import sayso


@contextmanager
def checker_on(registry, folder):
    """Closes the registry too. Settings are read once, so the variables need not stay set."""
    with registry:
        with pytest.MonkeyPatch.context() as patch:
            registry.use(patch)
            patch.chdir(folder)
            checker = sayso.Checker(home=str(folder / "home"))
        with checker:
            yield checker
