"""A `_pb2` module builds its classes from a descriptor, which it holds as a bytes literal."""

import re


def is_in_descriptor(source: str, name: str) -> bool:
    return bool(re.search(rf"\bb[\"'].*{name}", source))
