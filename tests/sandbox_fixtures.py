"""Checkers that run code, for tests."""

import sys

import pytest
from optional_dependencies import require_that
from pypi_registry import build_wheel

import sayso
from sayso.sandbox.interface import SandboxError
from sayso.sandbox.runner import open_sandbox

OWN_PYTHON = "{}.{}".format(*sys.version_info)


def require_sandbox():
    try:
        return open_sandbox()
    except SandboxError as error:
        return require_that(str(error), "a sandbox")


def running_checker(folder, registry=None, **settings):
    """It uses the loopback registry if one is given, and none of the developer's settings."""
    require_sandbox()
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CONFIG_HOME", str(folder))
        if registry:
            registry.use(patch)
        defaults = {"home": str(folder / "home"), "run": True, "python_version": OWN_PYTHON}
        return sayso.Checker(**defaults | settings)


def publish(registry, name, files, version="1.0", age_days=1000, **fields):
    """A wheel with all that an installer asks of one."""
    info = f"{name.replace('-', '_')}-{version}.dist-info"
    wheel = "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
    whole = {**files, f"{info}/WHEEL": wheel, f"{info}/RECORD": ""}
    content = build_wheel(name, version, whole, **fields)
    registry.add(name, version, content=content, age_days=age_days)


def check_code(checker, code=None, files=(), **fields):
    main = {"main.py": code} if code else {}
    return checker.check(sayso.Case(files=main | dict(files), **fields))


def serious(report):
    return [each for each in report.findings if each.severity not in ("low", "info")]


def reasons(report):
    return " | ".join(item.reason for item in report.unchecked)
