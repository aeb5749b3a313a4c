"""The reasons why the proxy, which sees only a request and its reply, could not check a claim."""

from sayso.core.claims import Unknown

PARTIAL_EDIT = Unknown(
    "partial-edit",
    "the rest of its file was not seen",
    "Check the file after the edit, with `sayso check` or `sayso hook`.",
)
EARLIER_CELL = Unknown(
    "earlier-cell", "earlier cells may have defined them", "Check the whole notebook."
)
EARLIER_IMPORT = Unknown(
    "earlier-import", "earlier messages import them", "Ask for whole programs with their imports."
)
UNMARKED_SOURCES = Unknown(
    "unmarked-sources",
    "the request marks no source",
    "Put each source in the prompt in `<source>...</source>`.",
)
UNSEEN_SOURCE = Unknown(
    "unseen-source",
    "a source is not in the request, or could not be read",
    "Put the text of every source in the request.",
)
CALLS_A_TOOL = Unknown("calls-a-tool", "the answer calls a tool, and may speak of that")
