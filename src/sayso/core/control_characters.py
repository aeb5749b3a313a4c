"""Escapes or removes control characters, which a terminal would act on."""

import re

_OUTSIDE_C0 = "\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069"


def escaped_json(encoded: bytes) -> bytes:
    """The same JSON, with escapes for the control characters that its grammar allows raw."""
    if encoded.isascii() and b"\x7f" not in encoded:
        return encoded
    text = re.sub(f"[{_OUTSIDE_C0}]", lambda found: f"\\u{ord(found[0]):04x}", encoded.decode())
    return text.encode()


def without_controls(text: str) -> str:
    """Replace each control character but tabs and line feeds with U+FFFD."""
    return re.sub(f"[\x00-\x08\x0b-\x1f{_OUTSIDE_C0}]", "\ufffd", text)
