"""What the look-ups of one program share: the scene, other releases, and the results so far."""

from sayso.code.facts import Change
from sayso.code.python import stdlib
from sayso.code.python.apis.history import History, Query
from sayso.code.python.apis.scene import Scene
from sayso.code.python.symbols.entities import ModuleRef
from sayso.core.errors import UnavailableError
from sayso.core.report import Unchecked
from sayso.core.unknowns import unchecked_after


class Inquiry:
    def __init__(self, scene: Scene, history: History) -> None:
        self.scene = scene
        self.usage = scene.usage
        self.world = scene.world
        self.facts: list[object] = []
        self.unchecked: list[Unchecked] = []
        self._history = history

    def change(
        self, owner: ModuleRef, query: Query, needed_for: str | None = None
    ) -> Change | None:
        """What other releases say. An outage counts only if the verdict on something needs them."""
        try:
            return self._history.search(self.world, owner, query)
        except UnavailableError as error:
            if needed_for:
                self.unchecked.append(unchecked_after(error, f"whether {needed_for} was removed"))
            return None

    def predates_stubs(self, owner: ModuleRef, what: str) -> bool:
        """Whether the target Python may have had what is missing, unknown to typeshed."""
        if owner.shelf.role != "stdlib" or self.world.python >= stdlib.OLDEST_DESCRIBED:
            return False
        oldest = stdlib.show_version(stdlib.OLDEST_DESCRIBED)
        reason = f"it is not in Python {oldest}, the oldest version whose library is described"
        self.unchecked.append(Unchecked(what, reason))
        return True
