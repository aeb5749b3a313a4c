"""A name that a project does not declare stays on the machine."""

import pytest

import sayso

TORCH = "--extra-index-url https://download.pytorch.org/whl/cpu\n"


@pytest.fixture
def check(registry):
    registry.add("example-tides", files={"example_tides.py": ""})

    def check(**files):
        files = {name.replace("_", "."): text for name, text in files.items()}
        with sayso.Checker() as checker:
            report = checker.check(sayso.Case(files=files))
        found = [(each.rule, each.severity) for each in report.findings]
        return found, any("acme" in str(each) for each in registry.requests)

    return check


def test_an_undeclared_import_is_checked_from_the_project(check):
    found = check(requirements_txt="example-tides", a_py="import acme_payroll")
    assert found == ([("unresolved-import", "high")], False)


def test_it_is_unknown_where_the_manifest_is_not_whole(check):
    assert check(requirements_txt="-r base.txt\nexample-tides", a_py="import acme_payroll") == (
        [],
        False,
    )


def test_the_projects_manual_keeps_its_names_too(check):
    page = "```python\nimport acme_payroll\n```"
    assert check(requirements_txt="example-tides", README_md=page) == ([], False)


@pytest.mark.parametrize(
    "files",
    [
        {"a_py": "import acme_payroll"},
        {"requirements_txt": "example-tides", "a_md": "```python\nimport acme_payroll\n```"},
    ],
)
def test_an_answer_or_a_lone_file_is_looked_up(check, files):
    assert check(**files) == ([("non-existent-package", "critical")], True)


def test_a_vendors_index_covers_only_its_own_packages(check):
    vendors = f"{TORCH}torch-example==1.0+cpu\nexample-tides\n"
    assert check(requirements_txt=vendors) == ([], False)
    assert check(requirements_txt=vendors, a_py="import acme_payroll")[0] == [
        ("unresolved-import", "high")
    ]
    assert check(requirements_txt=f"{TORCH}example-absent\n")[0] == [
        ("non-existent-package", "critical")
    ]
