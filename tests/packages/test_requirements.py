import pytest

from sayso.code.facts import packages, python_packages
from sayso.core.case import Installed


@pytest.fixture(autouse=True)
def tides(registry):
    registry.add("example-tides", "1.0", extras=["Plot_Kit"])
    registry.add("example-tides", "1.1", yanked="broken")
    registry.add("example-tides", "1.4", tag="cp39-cp39-win_amd64")
    registry.add("example-tides", "2.0", tag="cp39-abi3-linux_x86_64", extras=["plot-kit"])
    registry.add("example-tides", "3.0", requires_python=">=3.12,<3.14")
    registry.add("example-tides", "4.0b1")


@pytest.mark.parametrize(
    ("requirement", "expected"),
    [
        ("example-tides", None),
        ("Example_Tides==1.0.0", None),
        ("example-tides>=1.2", None),
        ("example-tides==4.0b1", None),
        ("example-tides==1.0 example-tides==3.0;python_version>'3.11'", None),
        ("example-tides==3.0@tool", None),
        ("example-tides[plot.kit]==1.0", None),
        (
            "example-tides==1.9",
            packages.AbsentVersion("example-tides", "==1.9", ("1.0", "2.0"), "3.0"),
        ),
        ("example-tides>=9", packages.AbsentVersion("example-tides", ">=9", ("2.0",), "3.0")),
        (
            "example-tides==1.1",
            packages.Yanked("example-tides", "1.1", "broken", True, ("1.0", "2.0")),
        ),
        (
            "example-tides~=1.1.0",
            packages.Yanked("example-tides", "1.1", "broken", False, ("1.0", "2.0")),
        ),
        (
            "example-tides==3.0",
            python_packages.WrongPython(
                "example-tides", "==3.0", "3.11", "3.0", ">=3.12,<3.14", ("2.0",)
            ),
        ),
        (
            "example-tides==1.4",
            python_packages.WrongPython(
                "example-tides", "==1.4", "3.11", "1.4", None, ("1.0", "2.0")
            ),
        ),
        (
            "example-tides[x]",
            python_packages.AbsentExtra("example-tides", "2.0", "x", ("plot-kit",)),
        ),
        ("sqlite3", python_packages.StandardName("sqlite3", "3.11")),
    ],
)
def test_what_a_requirement_claims(session, requirement, expected):
    assert session.facts(requirement, python=(3, 11)) == ([expected] if expected else [])


@pytest.mark.parametrize(
    ("requirements", "python", "installed", "version", "chosen_by"),
    [
        ("", None, None, "3.0", "newest"),
        ("", (3, 11), None, "2.0", "newest"),
        ("", (3, 8), None, "1.0", "newest"),
        ("example-tides<2", (3, 11), None, "1.0", "newest"),
        ("example-tides==1.4", None, "2.0", "1.4", "pin"),
        ("example-tides==1.1", None, None, "1.1", "pin"),
        ("example-tides==2.0.5", None, None, "2.0", "pin"),
        ("example-tides>=1 example-tides==1.0@lock", None, None, "1.0", "pin"),
        ("example-tides<3@constraint", None, None, "2.0", "newest"),
        ("example-tides==1.0@tool", None, None, "3.0", "newest"),
        ("example-tides>=1", None, "2.0+local", "2.0", "environment"),
        (
            "example-tides==1.0;os_name=='nt' example-tides==2.0;os_name!='nt'",
            None,
            None,
            "2.0",
            "pin",
        ),
    ],
)
def test_which_version_is_read(session, requirements, python, installed, version, chosen_by):
    present = [Installed(name="example-tides", version=installed)] if installed else []
    resolution = session.resolve(requirements, "example_tides", python=python, installed=present)
    assert [(p.version, p.chosen_by) for p in resolution.packages] == [(version, chosen_by)]


def test_a_pin_bounds_what_is_left_open(registry, session):
    registry.add("example-charts", requires=["example-tides<2.5"])
    found = session.versions("example-tides example-charts==1.0", "example_tides")
    assert found == {"example-tides": "2.0"}


@pytest.mark.parametrize(
    ("name", "meant"),
    [("cv2", "opencv-python"), ("reqeusts", "requests"), ("example-absent", None)],
)
def test_an_absent_name_and_what_it_meant(session, name, meant):
    [fact] = session.facts(name)
    assert (type(fact), fact.meant) == (packages.AbsentPackage, meant)


@pytest.mark.parametrize("provenance", ["path", "url", "private_index", "extra_index"])
def test_private_names_stay_private(registry, session, provenance):
    registry.add(
        "example-charts",
        files={"example_charts.py": "import example_ledger"},
        requires=["example-ledger"],
    )
    resolution = session.resolve(
        f"example-ledger@{provenance} example-charts",
        "example_ledger example_books example_charts",
        declares=True,
    )
    assert resolution.facts == []
    assert {(each.what, each.failed) for each in resolution.unchecked} == {
        ("package example-ledger", False),
        ("module example_books", False),
    }
    assert not registry.asked_about("ledger")
    assert not registry.asked_about("books")


def test_a_build_from_an_extra_index_is_not_accused(registry, session):
    registry.add("torch", "2.1.0")
    resolution = session.resolve("torch==2.1.0+cpu@extra_index", "torch")
    assert (resolution.facts, resolution.packages[0].version) == ([], "2.1.0")


@pytest.mark.parametrize(
    ("name", "age_days", "code", "fields", "suspect"),
    [
        ("reqeusts", 2, 5000, {}, True),
        ("reqeusts", 900, 0, {}, True),
        ("example-new", 2, 0, {}, True),
        ("example-old", 900, 0, {"summary": "Benign slopsquatting research"}, True),
        ("reqeusts", 900, 5000, {}, False),
        ("reqeusts", 900, 0, {"requires": ["requests"]}, False),
        ("example-new", 2, 5000, {}, False),
        ("example-old", 900, 0, {}, False),
        ("requests", 2, 0, {}, False),
    ],
)
def test_a_squat_takes_two_signs(registry, session, name, age_days, code, fields, suspect):
    registry.add(name, files={"code.py": "#" * code}, age_days=age_days, **fields)
    assert [type(fact) for fact in session.facts(name)] == [packages.Typosquat] * suspect


def test_installing_an_import_name(registry, session):
    registry.add("hydra", summary="A bloom filter")
    registry.add("hydra-core", files={"hydra/__init__.py": ""})
    registry.add("bs4", files={}, requires=["beautifulsoup4"])
    registry.add("sklearn", files={}, sdist=True)
    resolution = session.resolve("hydra", "hydra", declares=True)
    assert [each.fact for each in resolution.facts] == [
        python_packages.Namesake("hydra", "hydra-core", "A bloom filter")
    ]
    assert [package.name for package in resolution.packages] == ["hydra-core"]
    assert session.facts("hydra bs4") == []
    assert session.facts("sklearn") == [python_packages.Namesake("sklearn", "scikit-learn", "")]
