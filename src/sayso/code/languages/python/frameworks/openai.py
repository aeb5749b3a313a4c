"""OpenAI's client keeps its names from before 1.0 as proxies that raise `APIRemovedInV1`."""

import re


def raises_removed(source: str) -> bool:
    return bool(re.search(r"raise \w*Removed\w*\(", source))
