"""The reasons why a reference could not be checked."""

from sayso.core.claims import Unknown

# References.
WEB_REFERENCE = Unknown(
    "web-reference",
    "an address in an answer is never fetched",
    "Give the page's text as a source, with its `url`.",
)
NOT_INDEXED = Unknown(
    "not-indexed",
    "the indexes that were searched lack it, and they hold only some works",
    "Cite it with its DOI or another id, or give it as a source.",
)
VAGUE_REFERENCE = Unknown(
    "vague-reference",
    "too little is said of it to look it up",
    "Cite it with its DOI, or with its authors, title and year.",
)
EVIDENCE_UNREAD = Unknown(
    "evidence-unread",
    "it is not in the sources that were read, and one that was not read may hold it",
    "Give the text of every source.",
)
BARE_RECORD = Unknown(
    "bare-record", "its id is known, but not what it names", "Give its record as a source."
)

# Sentences that cite.
CITED_WITHOUT_TEXT = Unknown(
    "cited-without-text",
    "a work that is cited has no text to read",
    "Give the work's abstract or full text as a source.",
)
ABSTRACT_ONLY = Unknown(
    "abstract-only",
    "only the abstract was at hand, and it does not say",
    "Give the work's full text as a source.",
)

# Limits of the check.
RETRACTION_UNKNOWN = Unknown(
    "retraction-unknown", "it is in the evidence, but no service knows its id"
)
NO_PROMPT = Unknown("no-prompt", "no prompt was given", "Give the question, with --prompt.")
TOPIC_UNKNOWN = Unknown(
    "topic-unknown", "the question or the source gives too few English words to go on"
)
