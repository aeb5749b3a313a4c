"""The reasons why the hook could not check part of an install command."""

from sayso.core.claims import Unknown

COMMAND_INDEX = Unknown("command-index", "the command names an index")
SHELL_EXPANSION = Unknown("shell-expansion", "no command is run", "Write the names out.")
MISSING_LIST = Unknown(
    "missing-list",
    "the project has no such file",
    "Write the file inside the project first, and install from it in a command of its own.",
)
