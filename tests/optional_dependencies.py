"""Parts that some tests need and that a machine may lack."""

import os
from importlib.util import find_spec

import pytest


def require(module):
    """Skip without the module, by name; under CI a missing part is a failure."""
    if find_spec(module) is not None:
        return
    if os.environ.get("CI") == "true":
        pytest.fail(f"{module} is not installed, and CI must run every test")
    pytest.skip(f"{module} is not installed", allow_module_level=True)


def require_that(obstacle, what):
    """The same, for a program or a feature of the kernel. `obstacle` is None when it is there."""
    if obstacle and os.environ.get("CI") == "true":
        pytest.fail(f"{what}: {obstacle}, and CI must run every test")
    if obstacle:
        pytest.skip(f"{what}: {obstacle}")
