import pytest

from sayso.code.languages.python.reader import read_python
from sayso.core.case import Case
from sayso.input.document import Input
from sayso.packages.pypi.addresses import public_address


def claimed(text):
    units = read_python(Input(Case(response=text)), None).units
    return [item for unit in units for item in unit.claimed]


def shell(command):
    return claimed(f"```bash\n{command}\n```")


@pytest.mark.parametrize(
    ("command", "wanted"),
    [
        ("(venv) $ sudo -H pip3 install -U aa b==1.0 # c", "aa b==1.0"),
        ("PS C:\\p> py -3 -m pip install “aa>=2”", "aa>=2"),
        ("me@box:~/p$ A=1 .venv/bin/pip install aa>=1.2 > log 2>&1", "aa>=1.2"),
        ("cd x && pip install aa; pip -q install b | tee c", "aa b"),
        ("pip install \\\n  aa \\\n  # why\n  b", "aa b"),
        ("pip install -qr reqs.txt -t lib --only-binary=:all: -c pins aa", "aa"),
        ("pip install aa == 2", "aa==2"),
        ("timeout 600 pip install aa==9", "aa==9"),
        ("uv pip install --python 3.12 aa", "aa"),
        ("uv add --group lint aa --dev b", "aa b"),
        ("uv run --with aa,b==1 script.py --with c", "aa b==1"),
        ("uvx aa@0.5 check", "aa==0.5"),
        ("uv tool run --from aa b", "aa"),
        ("poetry add aa@^1.2 b@latest c@~1.2.3 -G dev", "aa>=1.2,<2 b c>=1.2.3,<1.3"),
        ("pipx run --spec aa b c", "aa"),
        ("pipx inject aa b", "b"),
        ("pdm add -dG test aa", "aa"),
        ("pipenv install --dev aa", "aa"),
        ("pip install <package> package_name your-package $PKG ...", ""),
        ("pip install aa==<version> b==X.Y.Z", "aa b"),
        ("echo pip install aa; pip uninstall b; npm install c", ""),
    ],
)
def test_commands(command, wanted):
    assert " ".join(item.name + item.specifier for item in shell(command)) == wanted


@pytest.mark.parametrize(
    ("command", "name", "provenance"),
    [
        ("pip install aa -i https://example.org/simple", "aa", "private index"),
        ("PIP_INDEX_URL=https://example.org pip install aa", "aa", "private index"),
        ("export UV_DEFAULT_INDEX=https://example.org\nuv add aa", "aa", "private index"),
        (
            "cat > pip.conf <<E\nindex-url = https://example.org\nE\npip install aa",
            "aa",
            "private index",
        ),
        ("pip install --extra-index-url=https://example.org aa", "aa", "extra index"),
        ("pip install --no-index -f wheels aa", "aa", "private index"),
        ("pip install 'aa @ https://example.org/aa.zip'", "aa", "url"),
        ("pip install git+https://example.org/b.git@v1#egg=aa", "aa", "url"),
        ("pip install aa-1.0-py3-none-any.whl", "aa", "path"),
        ("pip install -e '.[dev]'", "", "path"),
    ],
)
def test_provenance(command, name, provenance):
    assert [(item.name, item.provenance) for item in shell(command)] == [(name, provenance)]


def test_the_public_index_by_name_is_still_public():
    from pip._internal.models.index import PyPI

    assert public_address() == f"{PyPI.simple_url}/"
    (item,) = shell(f"pip install -i {PyPI.simple_url} aa")
    assert item.provenance == "index"


@pytest.mark.parametrize(
    ("text", "covered"),
    [
        ('Voilà: `pip install "aa[x,y]>=1" b`.', ["aa[x,y]>=1", "b"]),
        ("Use `aa`, so run pip install aa and then restart.", ["aa"]),
        ("1. pip install aa.\r\n2. pip install b (optional)", ["aa", "b"]),
        ("If pip install fails, ask. The pip install command is slow.", []),
        ("Don't run `pip install aa`; run `pip install b`.", ["b"]),
        ("> ```\n> $ pip install aa\n> Collecting b\n> ```", ["aa"]),
        ("requirements.txt:\n```\naa\nb>=2  # why\n```", ["aa", "b>=2"]),
        ('```toml\n[project]\ndependencies = [\n  "aa>=1",\n  ...\n]\n```', ["aa>=1"]),
        ("See requirements.txt:\n```\napp.py\nrequirements.txt\n```", []),
    ],
)
def test_a_location_covers_the_requirement(text, covered):
    places = [item.location for item in claimed(text)]
    lines = text.splitlines()
    assert [lines[at.line - 1][at.column - 1 : at.end_column - 1] for at in places] == covered


def test_conda_is_unchecked_and_commands_declare_nothing():
    text = "```sh\nconda install aa\npipx install b\n```"
    reading = read_python(Input(Case(response=text)), None)
    (unit,) = reading.units
    assert ([(item.name, item.role) for item in unit.claimed], unit.declares) == (
        [("b", "tool")],
        False,
    )
    assert [item.what for item in reading.unchecked] == ["packages installed with conda"]
