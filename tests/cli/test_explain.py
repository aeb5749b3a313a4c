import pytest
from command import run

PROGRAM = "import json\n\ndef load(row):\n    return json.loads(row.text), json.parse\n"


def test_each_claim_on_the_line_is_shown_with_its_reason(write):
    result = run("check", write("a.py", PROGRAM), "--explain", "4", "--python-version", "3.13")
    assert result.out == (
        "confirmed: member json.loads\n"
        "  --> a.py:4:17\n"
        "  = loads is declared in json/__init__.pyi (Python 3.13)\n"
        "\n"
        "confirmed: call json.loads(…)\n"
        "  --> a.py:4:22\n"
        "  = the number of arguments fits the signature of loads (Python 3.13)\n"
        "\n"
        "unknown[unknown-receiver]: member row.text\n"
        "  --> a.py:4:27\n"
        "  = the type of `row` is not known\n"
        "  = to have it checked: Annotate the variable or parameter, or the function that"
        " returns it.\n"
        "\n"
        "refuted: member json.parse\n"
        "  --> a.py:4:39\n"
        "  = json.parse does not exist in Python 3.13; it belongs to JavaScript\n"
    )
    assert result.status == 1


def test_a_file_of_a_folder_as_json(write):
    write("b.py", "print(1)\n")
    write("src/a.py", PROGRAM)
    [claim] = run("check", ".", "--explain", "src/a.py:1", "--format", "json").report
    assert (claim["kind"], claim["status"]) == ("import", "confirmed")
    assert claim["location"]["file"] == "src/a.py"


def test_prose_is_advised_to_give_a_source():
    result = run("check", "--explain", "1", stdin="The roof cost $4 million.\n")
    assert (result.status, "--source" in result.out) == (4, True)


def test_a_line_without_a_claim(write):
    result = run("check", write("a.py", PROGRAM), "--explain", "2")
    assert result.out == "There is no claim at a.py:2.\n"


@pytest.mark.parametrize(
    ("target", "said"),
    [
        ("x", "FILE:LINE, such as"),
        ("0", "such as"),
        ("1", "several files"),
        ("c.py:1", "not among"),
        ("a.py:99", "ends at line"),
    ],
)
def test_a_target_that_cannot_be_meant(write, target, said):
    paths = write("a.py", PROGRAM), write("b.py", PROGRAM)
    assert said in run("check", *paths, "--explain", target).refusal()
