"""Pins packages at the newest releases that your own index or registry has."""

import argparse
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

from pinned.pins import Pins
from pinned.upstream import upstreams
from sayso.core.cache import Cache


def main():
    parser = argparse.ArgumentParser(prog="python tests/pinned", description=__doc__)
    parser.add_argument("registry", choices=("pypi", "npm"))
    parser.add_argument("names", nargs="+")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        upstream = upstreams(Cache(home))[arguments.registry]
        for name in arguments.names:
            pin = upstream.newest(name)
            if not pin.version:
                sys.exit(f"{arguments.registry} has no release of {name}")
            Pins().add(pin)
            print(pin)


main()
