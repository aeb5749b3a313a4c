"""Whether a command may install a package. It runs on every command, so it imports little."""

import re

_NODE = "install i ci add dlx exec x create init"
_VERBS = {
    "pip": "install download",
    "pipx": "install run inject",
    "uv": "install add sync tool --with -w",
    **dict.fromkeys(("poetry", "pdm", "pipenv"), "install add sync"),
    **dict.fromkeys(("conda", "mamba", "micromamba", "gem"), "install"),
    **dict.fromkeys(("npm", "pnpm", "yarn", "bun"), _NODE),
    "cargo": "add install binstall",
    **dict.fromkeys(("bundle", "bundler"), "add install"),
    "go": "get install",
}
_FETCH_AND_RUN = {"uvx", "npx", "pnpx", "bunx"}
_BY_ADDRESS = re.compile(r"\bgo run [^\n@]{1,300}@|\bmvnw? [^\n]{0,300}?\w:[\w.-]{1,200}[: ]")


def may_install(command: str) -> bool:
    """Whether the command may install a package. A false positive only costs time."""
    for part in re.split(r"[;&|\n]", command.replace("\\\n", " ")):
        words = set(re.findall(r"[\w-]+", part))
        programs = {word.rstrip("0123456789") for word in words}
        if programs & _FETCH_AND_RUN or part.strip() == "yarn" or _BY_ADDRESS.search(part):
            return True
        if any(words.intersection(_VERBS[name].split()) for name in programs & _VERBS.keys()):
            return True
    return False
