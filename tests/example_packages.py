"""Small packages, each built the way that some family of real ones is."""

TIDES = """
import warnings
from .gauge import Gauge, Station, Table, fetch, request
from .units import *

def height(port, *, datum="chart"): ...

def old_height(port):
    warnings.warn("old_height is deprecated; use height instead.", DeprecationWarning)
    return height(port)

def _copy_docs_and_deprecators(source):
    return lambda function: function

@_copy_docs_and_deprecators(height)
def level(port): ...

def _secret(): ...
"""

GAUGE = """
class Gauge:
    def __init__(self, name, *, depth=0):
        self.name = name
        self._cache = {}
    def read(self, unit="m") -> float:
        return self.send(unit)
    def send(self, unit): ...
    def extend(self, **attributes):
        for key, value in attributes.items():
            setattr(self, key, value)

class Station(Gauge):
    def radio(self, channel): ...

class Batch(Gauge):
    def send(self, unit):
        return self

class Table:
    def __getattr__(self, name):
        if name in self.columns:
            return self[name]
        return object.__getattribute__(self, name)
    def __getitem__(self, name): ...
    def join(self, other, how="left") -> "Table": ...
    {table}

def request(url, timeout=None, retries=0): ...

def fetch(url, **options):
    options.setdefault("retries", 2)
    return request(url, **options)

def install_alarm(gauge):
    gauge.extend(
        silence=print,
    )

def nearest() -> Gauge: ...

class Record:
    def save(self):
        raise NotImplementedError

class Declarative(type): ...
class Model(metaclass=Declarative): ...
class Column: ...

class Proxy:
    def unwrap(self): ...

current: Gauge = Proxy()
read = current.read

class Readings:
    def __init__(self, **values):
        put = super().__setattr__
        for name in values:
            put(name, values[name])
    def count(self): ...

class Form:
    def __new__(cls, **options):
        return cls.several(**options) if options.pop("many", False) else super().__new__(cls)
    def __init__(self, data=None): ...
"""

APPEND = '''def append(self, row):
        """Add a row.

        .. deprecated:: 1.1
            Use `Table.join` instead.
        """
'''

GENERATED = """
import enum, sys

class Phase(enum.Enum):
    EBB = 1

for member in Phase:
    setattr(sys.modules[__name__], member.name, member.value)

class Codes:
    OK = 200

for code in ("OK",):
    setattr(Codes, code.lower(), 200)

def aliases(table):
    def decorate(cls):
        for name, others in table.items():
            for prefix in ("get_", "set_"):
                setattr(cls, prefix + others[0], getattr(cls, prefix + name))
        return cls
    return decorate

@aliases({"linewidth": ["lw"]})
class Line:
    def set_linewidth(self, width): ...
"""

LAZY = """
import importlib

_HOMES = {"Chart": "example_tides.gauge"}

def __getattr__(name):
    if name == "Plot":
        raise AttributeError("Plot was removed; use Chart instead.")
    if name in _HOMES:
        return getattr(importlib.import_module(_HOMES[name]), name)
    raise AttributeError(name)
"""


PROGRAMS = """
import example_tides

def __getattr__(name):
    try:
        return example_tides.machine[name]
    except KeyError:
        raise AttributeError(name) from None
"""

STAND_INS = """
class RemovedError(Exception): ...

class StandIn:
    def __call__(self):
        raise RemovedError()

for symbol in ["Almanac"]:
    locals()[symbol] = StandIn()
"""


def tides(table="", more=""):
    return {
        "example_tides/__init__.py": TIDES + more,
        "example_tides/gauge.py": GAUGE.replace("{table}", table),
        "example_tides/units/__init__.py": "from .metric import *",
        "example_tides/units/metric.py": "def metres(feet): ...",
        "example_tides/generated.py": GENERATED,
        "example_tides/lazy.py": LAZY,
        "example_tides/programs.py": PROGRAMS,
        "example_tides/deferred.py": LAZY,
        "example_tides/deferred.pyi": "from .gauge import Gauge as Chart\n__all__ = ['Chart']",
        "example_tides/packed.py": "from .gauge import request\nrequest(b'\\x04Buoy', globals())",
        "example_tides/_stand_ins.py": STAND_INS,
        "example_tides/books.py": "class Almanac: ..." if table else "from ._stand_ins import *",
    }


def publish(registry):
    old_height = '\ndef height(port, *, datum="chart", feet=False): ...'
    registry.add("example-tides", "1.1", tides(APPEND, old_height))
    registry.add("example-tides", "2.0", tides())
    registry.add("example-tides", "2.1", tides(more="\ndef surge(port): ..."))
    registry.add(
        "example-native",
        "1.0",
        {
            "example_native/__init__.py": "from ._core import *",
            "example_native/_core.abi3.so": b"\x7fELF",
            "example_native/compute.py": "from ._core import names\n"
            "globals().update(dict.fromkeys(names()))",
        },
    )
    compiler = {
        "example_jit/__init__.py": "from .kinds import *\nfrom ._core import run\n",
        "example_jit/kinds.py": "globals().update({f'int{bits}': bits for bits in (8, 16)})",
        "example_jit/_core.abi3.so": b"\x7fELF",
    }
    with_legacy = compiler["example_jit/__init__.py"] + "def legacy(): ..."
    registry.add("example-jit", "0.9", compiler | {"example_jit/__init__.py": with_legacy})
    registry.add("example-jit", "1.0", compiler)
    registry.add(
        "example-typed",
        "1.0",
        {
            "example_typed/__init__.py": "from ._core import *",
            "example_typed/__init__.pyi": "def pack(value, *, level: int = 0) -> bytes: ...",
            "example_typed/loaded/__init__.py": "globals().update(__import__('x').__dict__)",
            "example_typed/loaded/__init__.pyi": "def draw() -> None: ...",
            "example_typed/_core.abi3.so": b"\x7fELF",
        },
    )
