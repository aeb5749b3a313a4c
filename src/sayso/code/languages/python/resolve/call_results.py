"""The results of one call and of its keywords."""

import ast
from typing import NamedTuple

from sayso.core.claims import Unknown
from .context import Fault, Result


class CallResults(NamedTuple):
    call: Result | None
    """None beside a misnamed keyword, which also leaves an argument missing: that is one fault."""
    keywords: dict[str, Result]

    @classmethod
    def all(cls, node: ast.Call, result: Unknown) -> "CallResults":
        return cls(result, {each.arg: result for each in node.keywords if each.arg})

    @property
    def has_fault(self) -> bool:
        return any(isinstance(each, Fault) for each in (self.call, *self.keywords.values()))

    def exempted(self, exemption: Unknown) -> "CallResults":
        """Return the results with the exemption in place of each fault."""
        return CallResults(
            exemption if self.call is None or isinstance(self.call, Fault) else self.call,
            {name: exemption if isinstance(x, Fault) else x for name, x in self.keywords.items()},
        )
