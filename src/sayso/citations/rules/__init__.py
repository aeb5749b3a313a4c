"""The citation rules, one per file."""

from sayso.citations.rules.dangling_marker import dangling_marker
from sayso.citations.rules.false_absence import false_absence
from sayso.citations.rules.ignored_source import ignored_source
from sayso.citations.rules.impossible_reference import impossible_reference
from sayso.citations.rules.mismatched_reference import mismatched_reference
from sayso.citations.rules.non_existent_reference import non_existent_reference
from sayso.citations.rules.off_topic_reference import off_topic_reference
from sayso.citations.rules.outside_reference import outside_reference
from sayso.citations.rules.reference_mix import reference_mix
from sayso.citations.rules.reference_not_in_evidence import reference_not_in_evidence
from sayso.citations.rules.retracted_reference import retracted_reference
from sayso.citations.rules.search_link import search_link
from sayso.citations.rules.unsupported_citation import unsupported_citation

RULES = (
    dangling_marker,
    false_absence,
    ignored_source,
    impossible_reference,
    mismatched_reference,
    non_existent_reference,
    off_topic_reference,
    outside_reference,
    reference_mix,
    reference_not_in_evidence,
    retracted_reference,
    search_link,
    unsupported_citation,
)
