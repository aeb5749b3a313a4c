"""Any result as JSON that a person can read too."""

import msgspec

from sayso.core.control_characters import escaped_json


def render_json(value: object) -> str:
    return escaped_json(msgspec.json.format(msgspec.json.encode(value))).decode()
