"""Rust as a `Language`."""

import re

from sayso.code.dependencies.collect import Collector
from sayso.code.dependencies.language import PackagesOnly
from sayso.code.dependencies.model import Collected, DependencyList, Ecosystem, FileFormat
from sayso.input.blocks import Block

_FORMATS = (
    FileFormat(
        "Cargo.toml",
        ("/Cargo.toml",),
        ("toml", "ini", "cargo", "rust"),
        r"^\[(?:[^\]\n]+\.|dev-|build-)?dependencies[\].]",
    ),
    FileFormat("Cargo.lock", ("/Cargo.lock",)),
    FileFormat("cargo config", ("/.cargo/config.toml", "/.cargo/config")),
    FileFormat("Rust", (".rs",), ("rust", "rs"), r"^(?:async )?fn main\(\)", is_source=True),
)
# These tools have a `[dependencies]` table as well.
_NOT_CARGO = (
    r"(?i)\b(?:pixi|gleam|scarb|soldeer|foundry|fpm|wally|nargo|forc|move\.toml|conda-forge)\b"
    r"|\[(?:tool|project)[\].]"
)
_PINNED_CRATE = r'(?!version|edition|rust-|resolver)[\w-]+ = (?:"[\^~=]?\d|\{ *version)'


class _CargoCollector(Collector):
    def format_of_block(self, block: Block, answer: str) -> str | None:
        found = super().format_of_block(block, answer)
        if found == "Cargo.toml" and "cargo.toml" not in block.info.lower():
            is_named = "Cargo" in f"{block.lead} {block.text[:80]}"
            return None if re.search(_NOT_CARGO, block.text if is_named else answer) else found
        is_excerpt = block.tag in ("toml", "") and "Cargo.toml" in block.lead
        return "Cargo.toml" if is_excerpt and re.match(_PINNED_CRATE, block.text) else found


class Rust(PackagesOnly):
    names = ("Rust",)
    collector = _CargoCollector(
        _FORMATS,
        command=r"\b(?:cargo (?:\+\S+ )?(?:add|b?install|new|init)|CARGO_REGISTRY)",
        block_sign=r"(?i:```\s*+(?:rust|rs)\b)|dependencies[\].]|Cargo\.toml",
        in_prose="cargo (?:add|install)",
    )
    context_files = ("Cargo.toml", "Cargo.lock", ".cargo/config.toml", ".cargo/config")

    def read(self, material: Collected) -> DependencyList:
        from sayso.code.languages.rust.cargo import read_cargo

        return read_cargo(material)

    def ecosystem(self) -> Ecosystem:
        from sayso.packages import mirrors
        from sayso.packages.crates import Crates

        return Ecosystem("crates", "crates_url", mirrors.crates_addresses, Crates)
