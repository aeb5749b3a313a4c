"""The pre-commit entry point: runs `sayso check` on the files that it can check.

`sayso check` reads any file that is named, but pre-commit passes files that nobody chose.
"""

import argparse
import os
import subprocess
import sys
from pathlib import Path

from sayso.code.project.gather import is_read, may_be_data
from sayso.core.config import load_settings
from sayso.core.errors import InputError
from sayso.core.policy import decision_for_automatic_check
from sayso.core.text import read_text
from sayso.input.walk import filter_walkable

_UNVERIFIED = 4


def main(arguments: list[str]) -> int:
    """Run the check. The user's flags come first, each as one word, and then the files."""
    files = [Path(name).absolute() for name in arguments if os.path.lexists(name)]
    flags = [name for name in arguments if not os.path.lexists(name)]
    try:
        exclude = load_settings({}).exclude
    except InputError:
        exclude = ()  # The check says what is wrong.
    top = Path.cwd()
    names = [path.relative_to(top).as_posix() for path in filter_walkable(files, top, top, exclude)]
    if not (wanted := list(filter(_is_wanted, names))):
        return 0
    if Path(os.environ.get("VIRTUAL_ENV", "")).name.startswith("py_env-"):
        del os.environ["VIRTUAL_ENV"]  # pre-commit's own, whose versions are not the project's.
    status = subprocess.call([sys.executable, "-P", "-m", "sayso", "check", *flags, "--", *wanted])
    return 0 if status == _UNVERIFIED and not _fails_unverified(flags) else status


def _fails_unverified(flags: list[str]) -> bool:
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--min-coverage", type=float)
    parser.add_argument("--diff")
    given, _ = parser.parse_known_args(flags)
    if given.diff:  # The check already applied this, with the settings of that commit.
        return True
    settings = load_settings({"min_coverage": given.min_coverage})
    return decision_for_automatic_check("unverified", settings) == "unverified"


def _is_wanted(name: str) -> bool:
    try:
        return is_read(name) and bool(read_text(Path(name)).strip())
    except InputError:
        return not may_be_data(name)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
