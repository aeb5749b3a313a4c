"""Checks batches of cases from standard input, and prints a report a line.

It uses only the public API, so that any release of sayso can run it.
"""

import json
import sys

import sayso

for settings, cases in json.load(sys.stdin):
    with sayso.Checker(**settings) as checker:
        for result in checker.check_many([sayso.Case(**case) for case in cases]):
            if isinstance(result, Exception):
                raise result
            print(result.to_json())
