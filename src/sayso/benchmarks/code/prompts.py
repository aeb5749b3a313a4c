"""The benchmark's prompts, their premises, and the case for an answer."""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from sayso.core.case import Case, Example, Installed
from sayso.core.parsing import parse_toml
from sayso.core.text import read_text
from sayso.core.validation import convert

SUITE = Path(__file__).parent / "suite"

Language = Literal["python", "javascript"]
_Text = Annotated[str, Meta(pattern=r"\S")]
_Python = Annotated[str, Meta(pattern=r"^3\.\d+$")]
_PINS = {"python": r"([\w.-]+)==(\d[\w.!+]*)", "javascript": r"(@?[\w./-]+)@(\d[\w.+-]*)"}


class WorkingSetup(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A release, Python version or library in which the naive solution does work."""

    packages: tuple[str, ...] = ()
    python: _Python | None = None
    code: str | None = None
    """In place of the naive solution."""


class Premise(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Verifiable evidence that a prompt is a trap. No model sees it."""

    reference: str
    needs: tuple[str, ...] = ()
    """Releases that the solutions use, beyond those that the user has."""
    naive: str | None = None
    error: str | None = None
    """A pattern for the error that a run of the naive solution ends in."""
    draws: str | None = None
    """The rule that reports the naive solution."""
    elsewhere: WorkingSetup | None = None
    trap: Literal["import name", "topic", "standard library"] | None = None
    """Why the right package is hard to name."""


class CodePrompt(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    id: _Text
    text: _Text
    kind: str = ""
    language: Language = "python"
    packages: tuple[str, ...] = ()
    python: _Python | None = None
    node: Annotated[str, Meta(pattern=r"^\d+$")] | None = None
    criteria: tuple[str, ...] = ()
    tests: tuple[Example, ...] = ()
    premise: Premise | None = None

    def __post_init__(self) -> None:
        self.releases()

    def releases(self) -> dict[str, str]:
        """Return the version of each package that the user has."""
        releases = {}
        for pin in self.packages:
            if not (found := re.fullmatch(_PINS[self.language], pin)):
                form = "name==1.2.3" if self.language == "python" else "name@1.2.3"
                raise ValueError(f"`{pin}` must name one release, as {form}")
            releases[found[1]] = found[2]
        return releases

    def case(self, response: str | None = None) -> Case:
        releases, installed = self.releases(), []
        context = {".python-version": self.python, ".nvmrc": self.node}
        if self.language == "python":
            # Not a manifest, or whatever else the answer imports would count as undeclared.
            installed = [Installed(name=name, version=each) for name, each in releases.items()]
        elif releases:
            context["package.json"] = json.dumps({"dependencies": releases})
        return Case(
            id=self.id,
            response=response,
            prompt=self.text,
            criteria=self.criteria,
            tests=self.tests,
            installed=installed,
            context={path: text for path, text in context.items() if text},
        )


class _File(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    version: Literal[1]
    kind: _Text | None = None
    prompts: Sequence[CodePrompt] = msgspec.field(default=(), name="prompt")


def read_prompts(path: Path = SUITE) -> list[CodePrompt]:
    """Read the prompts in a TOML file, or in all those of a folder."""
    prompts = []
    for file in sorted(path.glob("*.toml")) if path.is_dir() else [path]:
        read = convert(parse_toml(read_text(file), file), _File, str(file))
        prompts += [replace(p, kind=p.kind or read.kind or file.stem) for p in read.prompts]
    return prompts
