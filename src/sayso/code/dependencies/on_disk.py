"""The manifests above the checked files. They say which names are private, or the project's own."""

from collections.abc import Mapping
from pathlib import Path
from posixpath import dirname, join

from sayso.code.dependencies.kinds import BLOCK, COMMAND, format_of
from sayso.input.file_kinds import upwards
from sayso.input.walk import optional_text

_NAMES = """Cargo.toml Cargo.lock .cargo/config.toml .cargo/config Gemfile gems.rb pom.xml go.mod
    settings.gradle settings.gradle.kts build.gradle build.gradle.kts gradle.properties
    """.split()
_WHERE_GO_IS_SET_UP = ("Makefile", "Dockerfile", ".gitlab-ci.yml")


def surroundings(root: Path, checked: Mapping[str, str]) -> dict[str, str]:
    folders = {
        above
        for path, text in checked.items()
        if format_of(path) or COMMAND.search(text) or BLOCK.search(text)
        for above in upwards(dirname(path))
    }
    paths = [join(folder, name) for folder in sorted(folders) for name in _NAMES]
    if any(format_of(path) in ("go.mod", "Go") for path in checked):
        workflows = sorted(root.glob(".github/workflows/*.y*ml"))
        paths += [*_WHERE_GO_IS_SET_UP, *(each.relative_to(root).as_posix() for each in workflows)]
    texts = {path: optional_text(root / path, root) for path in paths if path not in checked}
    return {path: text for path, text in texts.items() if text}
