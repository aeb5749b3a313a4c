import pytest

from sayso.input.lines import lines_of
from sayso.input.shell.reader import commands


def read(text, **options):
    found = commands(lines_of(text), **options)
    return [" ".join(word.text for word in each.words) for each in found if each.words]


@pytest.mark.parametrize("literal", [False, True])
@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("timeout 600 pip install a", ["pip install a"]),
        ("timeout -k 5 -s KILL 10m nice -n 19 sudo -u app env -u B A=1 make", ["make"]),
        ("cat list | xargs -n 1 pip install", ["cat list", "pip install"]),
        ("if command -v uv; then uv sync; fi", ["command -v uv", "uv sync", "fi"]),
        ("set -o pipefail; export A=1 B", []),
        (
            'git commit -m "one\npip install a\n" && ls',
            ["git commit -m one\npip install a\n", "ls"],
        ),
        ("echo it's\npip install 'a'", ["echo it's", "pip install a"]),
        ("bash -lc 'cd a\nmake'", ["cd a", "make"]),
        ("cat <<EOF\npip install a\nEOF\nls", ["cat", "ls"]),
        ("cat <<'EOF'\npip install a", ["cat"]),
        ("bash <<EOF\npip install a\nEOF", ["bash", "pip install a"]),
        ("A=$(pip install a) ls", ["pip install a", "ls"]),
        ('A="$(pip install a)" B=`make`', ["pip install a", "make"]),
        ("A='$(pip install a)' B=\\`make\\`", []),
        (r"find . -exec rm {} \; && ls", [r"find . -exec rm {} \;", "ls"]),
    ],
)
def test_commands(text, wanted, literal):
    assert read(text, literal=literal) == wanted


def test_prompts_and_versions_are_read_only_in_written_shell():
    assert read("$ pip install a>=1 <name>") == ["pip install a>=1 <name>"]
    [command] = commands(lines_of("sort <in.txt >out.txt"), literal=True)
    assert ([word.text for word in command.words], command.targets) == (["sort"], ("out.txt",))


def test_a_command_knows_its_operator_subshell_and_here_document():
    first, second, third = commands(lines_of("(a | b) && c <<'END' > 'd e'\n$x\nEND"))
    assert (first.operator, first.subshells == second.subshells != third.subshells) == ("|", True)
    assert ([line.number for line in third.heredoc.lines], third.heredoc.expands) == ([2], False)
    assert third.targets == ("d e",)
