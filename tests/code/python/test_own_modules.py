"""Imports of modules that the project's own packages lack."""

import pytest

import sayso

SHOP = {"shop/__init__.py": "", "shop/cart.py": "", "shop/tax/__init__.py": ""}


def check(checker, files):
    return checker.check(sayso.Case(files=SHOP | files))


@pytest.mark.parametrize(
    ("file", "code", "missing"),
    [
        ("main.py", "import shop.carts", "shop.carts"),
        ("main.py", "from shop.tax.rates.eu import VAT", "shop.tax.rates"),
        ("shop/till.py", "from .basket import Basket", "shop.basket"),
        ("shop/tax/sums.py", "from ..basket import Basket", "shop.basket"),
    ],
)
def test_a_missing_module(checker, file, code, missing):
    [finding] = (each for each in check(checker, {file: code}).findings if each.severity != "low")
    assert finding.message == f"{missing} does not exist in this project"


@pytest.mark.parametrize(
    "files",
    [
        {"main.py": "import shop.cart, shop.tax"},
        {"main.py": "try:\n    import shop.fast\nexcept ImportError:\n    fast = None"},
        {"main.py": "import shop.plugin", "shop/__init__.py": "__path__.append('plugins')"},
        {"main.py": "import loose.other", "loose/one.py": ""},
        {"main.py": "from .sibling import name"},
        {"answer.md": "Add it, and then:\n\n```python\nimport shop.refunds\n```"},
    ],
)
def test_a_module_that_may_be_there(checker, files):
    report = check(checker, files)
    assert report.score < 5 and report.complete


@pytest.mark.parametrize(
    ("name", "more"),
    [
        ("_version", {}),
        ("orders_pb2", {}),
        ("engine", {"setup.py": "dict(ext_modules=[])"}),
    ],
)
def test_a_module_that_a_build_may_make_is_unchecked(checker, name, more):
    report = check(checker, {"main.py": f"import shop.{name}"} | more)
    assert report.score < 5
    assert "built-module" in [each.code for each in report.unchecked]
