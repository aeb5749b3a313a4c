"""The ledger's format: JSON Lines in which each entry's hash covers the one before.

The guard writes it and the audit reads it. docs/guard.md describes the fields.
"""

import hashlib
import hmac
import json
from collections.abc import Mapping, Sequence
from typing import Any

from sayso.agents.events import ChainBreak

VERSION = 1
ALGORITHMS = ("sha256", "sha512")

Entry = Mapping[str, Any]


def digest(content: str | bytes, algorithm: str) -> str:
    data = content.encode(errors="replace") if isinstance(content, str) else content
    return f"{algorithm}:{hashlib.new(algorithm, data).hexdigest()}"


def algorithm_of(entry: Entry) -> str:
    return "sha512" if len(str(entry.get("hash"))) > 64 else "sha256"


def hash_of(entry: Entry, algorithm: str, key: bytes | None) -> str:
    """Hash the entry's canonical JSON, so that spacing and key order do not matter."""
    fields = {name: value for name, value in entry.items() if name != "hash"}
    data = json.dumps(fields, sort_keys=True, separators=(",", ":")).encode()
    return (hmac.new(key, data, algorithm) if key else hashlib.new(algorithm, data)).hexdigest()


def breaks_in(entries: Sequence[tuple[int, Entry]], key: bytes | None) -> list[ChainBreak]:
    """Find where the chain is broken. Entries come with their line numbers.

    Without the key of a keyed chain, only the order of its entries can be tested.
    """
    first_line, first = entries[0]
    algorithm = algorithm_of(first)
    keyed = [bool(entry.get("keyed")) for _, entry in entries]
    if key and not any(keyed):
        return [ChainBreak(first_line, "a key was given, but the ledger was not written with one")]
    testable = entries if key or not all(keyed) else []
    edited = {line for line, each in testable if each.get("hash") != hash_of(each, algorithm, key)}
    if key and len(edited) == len(entries):
        return [ChainBreak(first_line, "the key is wrong, or every entry was rewritten")]
    present = {entry.get("seq") for _, entry in entries if isinstance(entry.get("seq"), int)}
    breaks, expected, previous = [], 0, None
    for line, entry in entries:
        number = entry.get("seq")
        if line in edited or not isinstance(number, int):
            number = expected
            breaks.append(ChainBreak(line, f"entry {number} was edited"))
        elif number != expected:
            breaks.append(ChainBreak(line, _misplaced(number, expected, expected in present)))
        elif entry.get("previous") != previous and not (breaks and breaks[-1].line >= line - 1):
            cause = f"entry {number} does not follow from the one before it"
            breaks.append(ChainBreak(line, cause))
        expected, previous = max(expected, number + 1), entry.get("hash")
    return breaks


def _misplaced(number: int, expected: int, is_elsewhere: bool) -> str:
    if number < expected or is_elsewhere:
        return f"entry {number} is out of order"
    if number == expected + 1:
        return f"entry {expected} was removed"
    return f"entries {expected} to {number - 1} were removed"
