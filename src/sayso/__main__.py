"""Where the `sayso` command starts."""

import os
import sys


def main() -> None:
    if sys.argv[1:] not in (["--help"], ["-h"]) or not _showed_help():
        from sayso.cli.main import main as run

        run()


def _showed_help() -> bool:
    """From a generated copy, since importing click takes twice as long as all the rest."""
    try:
        with open(os.path.join(os.path.dirname(__file__), "cli", "help.txt"), "rb") as copy:
            os.write(1, copy.read())
    except OSError:
        return False  # The usual way says what is wrong.
    return True


if __name__ == "__main__":
    main()
