"""The commands that install Python packages, and how each takes its arguments."""

import re
from collections.abc import Sequence

from msgspec import Struct

from sayso.input.shell.reader import Word
from .requirement import Role

_PIP = """-r --requirement --requirements -c --constraint --constraints -e --editable -t --target
    -i --index-url --extra-index-url -f --find-links --platform --python-version --implementation
    --abi --root --prefix --src --upgrade-strategy -C --config-settings --config-setting
    --global-option --install-option --build-option --no-binary --only-binary --progress-bar
    --root-user-action --report --group --python --log --log-file --keyring-provider --proxy
    --retries --resume-retries --timeout --default-timeout --exists-action --trusted-host --cert
    --client-cert --cache-dir --use-feature --use-deprecated -d --dest -w --wheel-dir -b --build
    --build-constraint --uploaded-prior-to --requirements-from-script --all-releases --only-final"""
_UV = """-p --index --default-index --index-strategy --extra --optional --package --script --rev
    --tag --branch -m --marker --bounds -P --upgrade-package --reinstall-package --refresh-package
    --resolution --prerelease --fork-strategy --exclude-newer --exclude-newer-package --link-mode
    --override --overrides --excludes --build-constraints --python-platform --torch-backend
    --no-build-isolation-package --no-build-package --no-binary-package --config-settings-package
    --color --directory --project --config-file --allow-insecure-host --env-file --from --with
    --with-editable --with-requirements --with-executables-from --only-group --no-group
    --no-extra --python-preference --no-install-package"""
_PIPX = "--spec --python --pip-args -i --index-url --suffix --preinstall -r --requirement --with"
_POETRY = (
    "-G --group -E --extras --python --platform --source --markers -C --directory -P --project"
)
_PDM = "-G --group -dG -e --editable -p --project -L --lockfile --venv -k --skip -C --override"
_PIPENV = """-r --requirements -e --editable --python -i --index --categories --extra-pip-args
    --pypi-mirror --extra-index-url"""


class Installer(Struct, frozen=True):
    valued: frozenset[str]
    """The options that take a value."""
    role: Role = "install"
    names: slice | None = None
    """Which of its plain arguments are requirements, when not all are."""
    runs: bool = False
    """Its first plain argument is a program, and the rest belong to that program."""


def _options(*lists: str) -> frozenset[str]:
    return frozenset(" ".join(lists).split())


_UV_OPTIONS = _options(_PIP, _UV)
_UV_PROJECT_OPTIONS = _UV_OPTIONS - {"--editable", "--no-binary"}
_UV_TOOL = Installer(_UV_PROJECT_OPTIONS, "tool", runs=True)
_INSTALLERS = {
    "pip install": Installer(_options(_PIP)),
    "pip download": Installer(_options(_PIP)),
    "uv pip install": Installer(_UV_OPTIONS),
    "uv add": Installer(_UV_PROJECT_OPTIONS),
    "uv run": Installer(_UV_PROJECT_OPTIONS - {"-m", "--script"}, names=slice(0), runs=True),
    "uvx": _UV_TOOL,
    "uv tool run": _UV_TOOL,
    "uv tool install": Installer(_UV_PROJECT_OPTIONS, "tool"),
    "pipx install": Installer(_options(_PIPX), "tool"),
    "pipx run": Installer(_options(_PIPX), "tool", runs=True),
    "pipx inject": Installer(_options(_PIPX), "tool", names=slice(1, None)),
    "poetry add": Installer(_options(_POETRY)),
    "pdm add": Installer(_options(_PDM)),
    "pipenv install": Installer(_options(_PIPENV)),
}
_PYTHON = re.compile(r"py|python|pypy|\{sys\.executable\}|\$\{?PYTHON\w*\}?")
_RUNNERS = ("poetry", "pdm", "pipenv", "uv")


def program_name(word: Word) -> str:
    """`pip` for `.venv/bin/pip3.12` and `pip.exe` alike."""
    return re.split(r"[/\\]", word.text)[-1].removesuffix(".exe").rstrip("0123456789.")


def find_installer(words: Sequence[Word]) -> tuple[Installer, Sequence[Word]] | None:
    """The installer that a command runs, and its arguments."""
    texts = [word.text for word in words[:8]]
    runs_pip = "pip" in texts[2:5] and "install" in texts
    if runs_pip and texts[1] == "run" and texts[0] in _RUNNERS:
        words = words[texts.index("pip") :]
    elif words and _PYTHON.fullmatch(program_name(words[0])) and "-m" in texts[:4]:
        words = words[texts.index("-m") + 1 :]
    if not words:
        return None
    name, at = program_name(words[0]), 1
    options: list[Word] = []
    while name not in _INSTALLERS:
        if at >= len(words) or not any(known.startswith(name + " ") for known in _INSTALLERS):
            return None
        if words[at].text.startswith("-"):
            width = 2 if words[at].text in _UV_OPTIONS else 1
            options += words[at : at + width]
            at += width
        else:
            name, at = f"{name} {words[at].text}", at + 1
    return _INSTALLERS[name], [*options, *words[at:]]
