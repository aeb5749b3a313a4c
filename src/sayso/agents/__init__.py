"""Audits an agent's report against its own tool calls.

`formats/` reads a log into `events`. `record` indexes the steps, `claims` splits a report into
sentences, `verification/` checks each against the steps, and `rules/` writes the findings.
"""
