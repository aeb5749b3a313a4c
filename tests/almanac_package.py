"""A package whose second release renames, moves and removes things in the usual ways."""

OLD = '''
import warnings
from .tables import Table, Chart
from ._helpers import deprecated, renamed_keyword

def height(port, datum="chart", feet=False):
    """The height of the tide."""

def altitude(port, datum="chart"):
    warnings.warn("altitude is deprecated; use `height` instead.", DeprecationWarning)
    return height(port, datum)

@deprecated("`level` was renamed to `example_almanac.tables.lookup`.")
def level(port): ...

@deprecated("Use height or forecast instead.")
def depth(port): ...

@deprecated("Use `height(port, feet=True)` instead.")
def height_in_feet(port): ...

@deprecated("Use `vanished` instead.")
def range_of(port): ...

@deprecated("Use `forecast` instead.")
def outlook(days, port): ...

@deprecated("Do not use `height` for this.")
def swell(port): ...

@renamed_keyword("span", "days")
def forecast(port, days=1): ...

def surge(port, wind=0, gusts=0): ...

def slack(port): ...

def ebb(port): ...
low_water = ebb
DATUM = 0
'''

NEW = '''
import warnings
from .tables import Table
from ._helpers import deprecated

def height(port: str, datum: str = "chart", *, feet: bool = False) -> float:
    """The height of the tide. It is in metres.

    Examples
    --------
    >>> height("Brest")
    4.2
    """
    return 4.2

def forecast(port, days=1):
    """The heights for the coming days."""
    return [4.2] * days

def surge(port, *, wind=0, gusts=0):
    return wind + gusts

def ebb(port):
    return 0.5

@deprecated("Use `ebb` instead.")
def slack(port):
    return 0.4

_REMOVED = {
    "DATUM": "Use `CHART_DATUM` "
    "instead.",
}
CHART_DATUM = 0

def __getattr__(name):
    raise AttributeError(_REMOVED.get(name, name))

'''

HELPERS = """
def deprecated(message):
    return lambda function: function

def renamed_keyword(old, new):
    return lambda function: function
"""

OLD_TABLES = '''
import warnings
from ._helpers import deprecated

def lookup(port): ...

class Chart: ...

class Table:
    def __init__(self, port, metric=None, measure=None):
        """
        Parameters
        ----------
        measure : str
            The unit.

            .. deprecated:: 1.1
                `measure` was deprecated in 1.1 and will be renamed to `metric` in 2.0.
        """
    def rows(self, limit=None): ...
    @deprecated("Use Table.rows instead.")
    def entries(self, limit=None): ...
    @deprecated("Use `size` instead.")
    def count(self): ...
    @property
    @deprecated("Use `rows` instead.")
    def lines(self): ...
    @deprecated("Use example_almanac.forecast instead.")
    def append(self, port): ...
'''

NEW_TABLES = '''
def lookup(port):
    """Look a port up."""
    return 1.0

class Chart:
    """A drawing of a table."""

class Table:
    """A table of tides."""
    def __init__(self, port, metric=None): ...
    def rows(self, limit=None):
        """The rows, oldest first.\\x1b[2J"""
        return []
    @property
    def size(self):
        """How many rows there are."""
    def _load(self): ...
'''


def publish(registry):
    for version, top, tables in (("1.1", OLD, OLD_TABLES), ("2.0", NEW, NEW_TABLES)):
        files = {"__init__.py": top, "tables.py": tables, "_helpers.py": HELPERS}
        files = {f"example_almanac/{name}": text for name, text in files.items()}
        registry.add("example-almanac", version, files)
