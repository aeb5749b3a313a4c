"""A project's own uv.toml or pip.conf, which may send its requirements to another index."""

import re
from functools import reduce

from sayso.code.dependencies.toml import Toml
from sayso.input.lines import lines_of, text_of
from .indexes import INDEX_OPTIONS, stricter, unless_public
from .manifest import Manifest
from .pyproject import indexes_in
from .requirement import Provenance

_PIP_OPTION = re.compile(r"(?m)^([\w-]++)[ \t]*+[=:](.*+(?:\n[ \t].*+)*+)")


def read_installer_settings(text: str, path: str) -> Manifest:
    if path.lower().endswith(".toml"):
        toml = Toml(lines_of(text), path)
        if toml.error:
            return Manifest(bad_syntax=[toml.error], index="extra index")
        tables = (toml.data, toml.data.get("pip"))
        indexes = [each for uv in tables for each in indexes_in({"tool": {"uv": uv}})]
    else:
        indexes = [
            (address, INDEX_OPTIONS[option])
            for name, value in _PIP_OPTION.findall(text_of(lines_of(text)))
            if (option := f"--{name.replace('_', '-')}") in INDEX_OPTIONS
            for address in value.split()
        ]
    public: Provenance = "index"
    return Manifest(index=reduce(stricter, (unless_public(*each) for each in indexes), public))
