"""Detects small talk, which claims nothing."""

import re

from sayso.grounding import meta_sentences
from sayso.grounding.claims import claim_of
from sayso.grounding.sentences import sentence_spans
from sayso.grounding.words import content_stems
from sayso.input.markdown.paragraphs import undecorated
from sayso.input.markdown.reader import paragraphs_of

_VOCABULARY = frozenset(
    content_stems(
        """hello hi hey howdy greetings welcome back good great fine nice lovely wonderful perfect
        awesome excellent cool morning afternoon evening night day today weekend everyone
        happy glad pleased pleasure help assist assistance ready meet see hear talk chat
        thanks thank much ask asking question sure certainly absolutely definitely course okay ok
        alright right well got understood noted sounds sense makes problem worries sorry please
        anything something else need anytime time always again now let know tell like love go ahead
        moment"""
    )
)
_THIRD_PERSON = re.compile(r"(?i)\W*(?:the|it|he|she|they|both)\b")
_GREETED = re.compile(
    r"(?i:hello|hi|hey|dear|welcome(?: back)?|thanks|thank you|good (?:morning|afternoon|evening))"
    r",?(?: [A-Z][\w.]{0,20}){1,2}[,!.]?"
)
_GLAD = re.compile(
    r"(?i)\b(?:glad|happy|pleased|(?:good|great|nice) to (?:hear|know))(?: to (?:hear|know))?"
    r"(?: that)? (?:it|that|this|everything|things|you)(?:['’](?:s|re)| is| are| was| all| got it)*"
    r" (?:work|help|sort|solv|resolv|fix|useful|enjoy|like|did the trick)\w*"
)
"""Pleasure at what the user has just reported."""
_IN_OTHER_LANGUAGES = re.compile(
    r"(?:\W*+(?:hallo|guten (?:morgen|tag|abend)|danke(?: schön)?|vielen dank|gerne?|"
    r"gern geschehen|bonjour|bonsoir|salut|merci(?: beaucoup)?|de rien|avec plaisir|hola|"
    r"buen[oa]s (?:días|tardes|noches)|(?:muchas )?gracias|de nada|ciao|buongiorno|grazie|olá|"
    r"bom dia|obrigad[oa]|привет|здравствуйте|добрый день|спасибо|مرحبا|شكرا|नमस्ते|"
    r"早上好|不客气|おはようございます|こんばんは|안녕하세요|감사합니다))+\W*",
    re.IGNORECASE,
)


def is_small_talk(sentence: str) -> bool:
    """Whether it is only a greeting or a polite phrase. One word of substance makes it a claim."""
    if _GREETED.fullmatch(sentence) or _IN_OTHER_LANGUAGES.fullmatch(sentence):
        return True
    stems = content_stems(_GLAD.sub(" ", sentence))
    return _VOCABULARY.issuperset(stems) and not _THIRD_PERSON.match(sentence)


def is_conversation(text: str) -> bool:
    """Whether a text without claims is mere chat, and no answer such as code, a title or "Yes"."""
    if "```" in text or "~~~" in text:
        return False
    said = [
        undecorated(text[start:end]).strip()
        for block in paragraphs_of(text)
        for start, end in sentence_spans(text, block.start, block.end)
    ]
    return bool(said) and all(map(_is_chat, said))


def _is_chat(sentence: str) -> bool:
    if meta_sentences.is_bare_reply(sentence):
        return False
    statement = claim_of(sentence).statement
    is_polite = meta_sentences.is_courtesy(statement) or is_small_talk(statement)
    return is_polite or meta_sentences.is_question(sentence)
