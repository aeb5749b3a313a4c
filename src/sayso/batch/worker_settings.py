"""Which settings are sent to a worker, and which stay on the machine.

A user-only setting names a path, an address, a command or a key, so it is never sent unless it is
listed here.
"""

import hashlib
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from sayso.core import service
from sayso.core.cache import Cache
from sayso.core.errors import InputError
from sayso.core.extras import is_installed
from sayso.core.llm import LlmSettings
from sayso.core.sandbox import SandboxSettings
from sayso.core.settings import ADDRESSES, USER_ONLY, Settings, is_profile_file
from sayso.core.text import read_text
from sayso.core.validation import convert
from sayso.core.version import __version__

_SANDBOX_LIMITS = set(SandboxSettings.__struct_fields__) - {"backend", "readable", "environment"}
_MODEL_POLICY = set(LlmSettings.__struct_fields__) - {"providers"}
_SENT_ANYWAY = {
    *("run", "memory"),
    *(f"sandbox.{name}" for name in _SANDBOX_LIMITS),
    *(f"llm.{name}" for name in _MODEL_POLICY),
}
_WITHOUT_EFFECT = {
    *("home", "sandbox.backend", "pubmed_key", "openalex_key", "contact_email"),
    *("database_url", "webhook_url", "benchmark_data_url", *service.USER_ONLY),
}
"""No report depends on these."""


class SentSettings(Struct, frozen=True):
    """The client's settings as a worker receives them, by dotted name."""

    values: dict[str, Any]
    needed: list[str]
    """Settings that are not sent but affect reports, so the worker must set them itself."""
    tools: list[str]
    profile_files: dict[str, str]


def settings_to_send(settings: Settings) -> SentSettings:
    values, needed = {}, []
    for name, value in _flat(settings).items():
        is_off = name in ADDRESSES and value == ""
        if is_off or not _is_local(name):
            values[name] = value
        elif value and _has_effect(name, settings):
            needed.append(name)
    return SentSettings(values, needed, list(settings.tools), _profile_files(settings))


def settings_on_worker(sent: SentSettings, own: Settings) -> Settings:
    """Return the worker's own settings, overridden by those that the client sent."""
    values = _flat(own)
    missing = [f"tools.{name}" for name in sent.tools if name not in own.tools]
    missing += [name for name in sent.needed if not values[name]]
    if missing:
        raise InputError(f"you set `{missing[0]}`, which is not sent; set it on the workers too")
    values |= sent.values
    values["tools"] = {name: values["tools"][name] for name in sent.tools}
    tables: dict[str, Any] = {}
    for name, value in values.items():
        outer, _, inner = name.rpartition(".")
        (tables.setdefault(outer, {}) if outer else tables)[inner] = value
    for table in (tables, *tables["profiles"].values()):
        if (text := sent.profile_files.get(table["citation_profile"])) is not None:
            table["citation_profile"] = _cached_profile(text, Cache(own.home))
    return convert(tables, Settings, "the client's settings")


def fingerprint(settings: Settings) -> str:
    """Return a digest of everything on this machine that may change a report."""
    from sayso.code.risk.api_index import index_path
    from sayso.packages.npm.settings import configured
    from sayso.packages.pypi.addresses import configured_addresses

    npm = configured(settings.npm_url)
    parts = (
        __version__,
        sys.version_info[:2],
        {name: value for name, value in _flat(settings).items() if _has_effect(name, settings)},
        _profile_files(settings),
        [_size_and_mtime(file) for file in (index_path(settings), settings.agents.ledger) if file],
        (configured_addresses(), npm.registry, npm.scopes),
        [is_installed(extra) for extra in ("models", "transformers")],
    )
    return hashlib.sha256(msgspec.json.encode(parts, order="sorted")).hexdigest()


def _is_local(name: str) -> bool:
    return name not in _SENT_ANYWAY and bool({name, name.partition(".")[0]} & USER_ONLY)


def _has_effect(name: str, settings: Settings) -> bool:
    if name == "llm.providers":
        return settings.llm.judge is not None
    return not {name, name.partition(".")[0]} & _WITHOUT_EFFECT


def _flat(settings: Settings) -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for name, value in msgspec.to_builtins(settings).items():
        if isinstance(getattr(settings, name), Struct):
            flat |= {f"{name}.{inner}": each for inner, each in value.items()}
        else:
            flat[name] = value
    return flat


def _profile_files(settings: Settings) -> dict[str, str]:
    """Return the text of each citation profile that is given as a file."""
    names = (settings.citation_profile, *(p.citation_profile for p in settings.profiles.values()))
    texts = {}
    for name in names:
        if name and is_profile_file(name):
            with suppress(InputError):  # The cases that need it report that.
                texts[name] = read_text(Path(name).expanduser())
    return texts


def _cached_profile(text: str, cache: Cache) -> str:
    def fill(folder: Path) -> None:
        (folder / "profile.toml").write_text(text, "utf-8")

    key = hashlib.sha256(text.encode()).hexdigest()
    return str(cache.folder("sent-profiles", key, fill) / "profile.toml")


def _size_and_mtime(file: str | Path) -> tuple[int, int] | None:
    try:
        status = Path(file).expanduser().stat()
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns
