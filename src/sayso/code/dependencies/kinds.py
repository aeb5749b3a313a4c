"""Which files and answers concern these ecosystems. This loads on every check, so it is small."""

import re
from typing import Literal

Ecosystem = Literal["crates", "rubygems", "maven", "go"]
Format = Literal[
    "Cargo.toml",
    "Cargo.lock",
    "cargo config",
    "Rust",
    "Gemfile",
    "pom.xml",
    "Gradle",
    "gradle.properties",
    "version catalog",
    "go.mod",
    "Go",
]

_BY_NAME: dict[str, Format] = {
    "Cargo.toml": "Cargo.toml",
    "Cargo.lock": "Cargo.lock",
    **dict.fromkeys(("Gemfile", "gems.rb"), "Gemfile"),
    "pom.xml": "pom.xml",
    "gradle.properties": "gradle.properties",
    "go.mod": "go.mod",
}
_BY_ENDING: dict[tuple[str, ...], Format] = {
    ("/.cargo/config.toml", "/.cargo/config"): "cargo config",
    (".rs",): "Rust",
    (".gemspec", ".gemfile"): "Gemfile",
    (".gradle", ".gradle.kts"): "Gradle",
    (".versions.toml",): "version catalog",
    (".go",): "Go",
}
SOURCE_FORMATS = ("Rust", "Go")
COMMAND = re.compile(
    r"\b(?:cargo (?:\+\S+ )?(?:add|b?install|new|init)|gem (?:install|sources)|bundler? add"
    r"|go (?:get|install|run|mod|env)|mvnw? |GO(?:PRIVATE|PROXY|NOPROXY|NOSUMDB)|CARGO_REGISTRY)"
)
BLOCK = re.compile(
    r"(?i:```\s*+(?:go|golang|rust|rs)\b)|artifactId|dependencies[\].]|Cargo\.toml|\[libraries\]"
    r"|\bgem[ (][\"']|add_\w*dependency|require\s++(?:\(|\S++ v\d)|[\"'][\w.-]++:[\w.-]++[:\"']"
    r"|\bgroup\s*+[:=]"
)


def format_of(path: str) -> Format | None:
    rooted = f"/{path}"
    return _BY_NAME.get(path.rpartition("/")[2]) or next(
        (kind for endings, kind in _BY_ENDING.items() if rooted.endswith(endings)), None
    )


def is_manifest(path: str) -> bool:
    return format_of(path) not in (None, *SOURCE_FORMATS)
