"""Checks that references are real, correct, on topic, and say what is claimed.

`parse/` finds what an answer cites, and `formats/` and `package` read the evidence. `resolution`
matches each reference to a record, through `services/`. `rules/` writes the findings.
"""
