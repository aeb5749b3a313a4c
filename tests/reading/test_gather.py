from pathlib import Path

import pytest

from sayso.code.languages.python.reader import read_python
from sayso.code.project.gather import gather
from sayso.core.errors import InputError
from sayso.input.document import Input


@pytest.fixture
def write(tmp_path, monkeypatch):
    (tmp_path / "project" / ".git").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "project")
    monkeypatch.delenv("VIRTUAL_ENV", raising=False)

    def write(files):
        for name, content in files.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())

    return write


def case_of(*paths, exclude=()):
    return gather([Path(path) for path in paths], exclude).case


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encodings_keep_columns(write, encoding):
    write({"m.py": "# é\r\nx = 'é'; import a\r\n".encode(encoding)})
    (program,) = read_python(Input(case_of("m.py")), None).units[0].programs
    place = program.locate(program.tree.body[1])
    assert (place.line, place.column, place.snippet) == (2, 10, "x = 'é'; import a")


def test_a_folder_gives_only_the_projects_own_files(write):
    skipped = ["out/a.py", "p/gen.py", ".x/a.py", "env/a.py", "node_modules/a.js", "old/a.py"]
    write(dict.fromkeys([*skipped, "p/a.py", "p/keep.md", "a.c", "b.c", "env/pyvenv.cfg"], ""))
    write({".gitignore": "out/\n*.md\n!\n", "p/.gitignore": "gen.py\n!keep.md", "a.png": b"\0"})
    assert set(case_of(".", exclude=["old"]).files) == {"p/a.py", "p/keep.md", "a.c", "b.c"}
    assert set(case_of("out").files) == {"out/a.py"}


def test_a_folder_gives_its_scripts_without_a_suffix(write):
    write({"bin/tool": "#!/usr/bin/env python\nprint(1)", "LICENSE": "MIT", "a.rst": "Title"})
    assert set(case_of(".").files) == {"bin/tool", "a.rst"}


def test_a_bad_file_is_named(write):
    write({"p/bad.py": bytes(range(256))})
    assert case_of("p").unreadable == {"p/bad.py": "it is a binary file, not text"}
    with pytest.raises(InputError, match=r"bad\.py is a binary file"):
        case_of("p/bad.py")


def test_one_file_brings_its_manifests_and_what_it_imports(write):
    needed = {
        "requirements.txt": "-r pins/base.txt",
        "pins/base.txt": "a",
        ".python-version": "3.12",
        "src/lib/__init__.py": "",
        "src/lib/one.py": "from . import (  # (why)\n two)",
        "src/lib/two.py": "",
    }
    write({**needed, "app/m.py": "from lib.one import x", "src/lib/other.py": "", "app/n.py": ""})
    case = case_of("app/m.py")
    assert (list(case.files), case.context) == (["app/m.py"], needed)


def test_nothing_outside_the_project_is_read(write, tmp_path):
    outside = tmp_path / "outside"
    write({outside / "a.py": "SECRET", outside / "r.txt": "SECRET", ".env": "SECRET"})
    includes = f"-r ../outside/r.txt\n-r {outside}/r.txt\n-r link/r.txt\n-r .env"
    write({"m.py": "import a, link.a\nfrom ..outside import a", "requirements.txt": includes})
    Path("link").symlink_to(outside)
    Path("a.py").symlink_to(outside / "a.py")
    Path("constraints.txt").symlink_to(outside / "r.txt")
    case = case_of(".")
    assert set(case.files) == {"m.py", "requirements.txt"}
    assert "SECRET" not in repr(case)


def test_the_environment(write):
    site = ".venv/lib/python3.12/site-packages"
    write(
        {
            "m.py": "import yaml",
            ".venv/pyvenv.cfg": "version_info = 3.12.1\n",
            f"{site}/PyYAML-6.0.dist-info/top_level.txt": "yaml\n",
            f"{site}/our_lib-1.dist-info/RECORD": "ours/a/b.py,,\nfast.abi3.so,,\n../bin/x.py,,\n",
            f"{site}/our_lib-1.dist-info/direct_url.json": "{}",
        }
    )
    (unit,) = read_python(Input(case_of("m.py")), None).units
    assert unit.python == (3, 12)
    assert [(item.name, item.version, item.modules, item.private) for item in unit.installed] == [
        ("PyYAML", "6.0", ["yaml"], False),
        ("our-lib", "1", ["fast", "ours"], True),
    ]


def test_unrelated_projects_stay_apart(write):
    write({"m.py": "import a", "requirements.txt": "a==1"})
    write({"../other/m.py": "import a", "../other/requirements.txt": "a==2"})
    gathered = gather([Path("m.py"), Path("../other/m.py")], ())
    pins = {
        gathered.shown[unit.programs[0].file]: [item.specifier for item in unit.requirements]
        for unit in read_python(Input(gathered.case), None).units
    }
    assert pins == {"m.py": ["==1"], str(Path("../other/m.py")): ["==2"]}
