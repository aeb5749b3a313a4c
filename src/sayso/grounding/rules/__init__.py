"""The grounding rules, one per file. At most one fires on a claim."""

from sayso.grounding.rules.altered_quote import altered_quote
from sayso.grounding.rules.changed_number import changed_number
from sayso.grounding.rules.contradicted_field import contradicted_field
from sayso.grounding.rules.contradicted_sentence import contradicted_sentence
from sayso.grounding.rules.reversed_word import reversed_word
from sayso.grounding.rules.unsupported_sentence import unsupported_sentence

RULES = (
    altered_quote,
    changed_number,
    contradicted_field,
    contradicted_sentence,
    reversed_word,
    unsupported_sentence,
)
