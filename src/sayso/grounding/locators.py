"""Citation locators, which point into a source: "(p. 3)", "[report.pdf]", "in Table 2"."""

import re

_NUMBER = r"(?:(?-i:[A-Z]\.?)?\d{1,4}(?:\.\d{1,3}){0,4}[a-z]?|[ivx]{1,5}|(?-i:[A-H]))(?![\w%])"
_MORE = rf"(?:\s?[-–—&]\s?|,\s?|,?\s(?:and|to)\s){_NUMBER}(?![.,]\d|\s(?!of\b|and\b|to\b)\w)"
_NUMBERS = rf"{_NUMBER}(?:{_MORE}){{0,6}}(?:\s?ff?\b\.?)?"
_PAGE = rf"\b(?:pages?\s|(?:pp?|pgs?)(?:\.\s?|\s)){_NUMBERS}(?:\sof\s\d{{1,4}}\b)?"
_PART = (
    r"(?:\b(?:sections?|tables?|figures?|appendix|annex|exhibit|slides?|paragraphs?|footnote)\s"
    rf"|\b(?:sect?|figs?|tab|paras?)(?:\.\s?|\s)|[§¶]{{1,2}}\s?){_NUMBERS}"
)
_CHAPTER = rf"\b(?:chapters?\s|ch(?:ap)?\.\s?|lines?\s(?=\d+[-–]\d)){_NUMBERS}"
_FILE = (
    r"(?:(?-i:[A-Z])[\w-]{0,30}\s){0,5}[\w./\\-]{1,120}"
    r"\.(?:pdf|docx?|txt|md|html?|csv|tsv|xlsx?|pptx?)\b(?:(?:#page=|:)\d{1,5})?"
)
_DOCUMENT = (
    r"(?:the\s)?(?:(?-i:[A-Z\d])[\w-]{0,30}\s){0,5}"
    r"(?:report|document|handbook|manual|guide|spec(?:ification)?|paper|pdf|source|policy|ibid\.?)"
    r"(?:\s\d{4})?"
)
_PLACE = rf"(?:{_PAGE}|{_PART}|{_CHAPTER}|{_FILE})"
_PLACES = rf"{_PLACE}(?:(?:[,;:]?\s(?:and\s)?|\s(?:of|in|on)\s){_PLACE}){{0,5}}"
_OF_DOCUMENT = rf"(?:\s(?:of|in)\s(?:{_FILE}|{_DOCUMENT}\b))?"
_POINTER = r"(?:see(?:\salso)?|cf\.|sources?:|ref:|from|per|(?:as\s)?(?:\w{3,9}(?:ed|wn)\s)?[io]n)"

_BRACKETS = re.compile(r"\([^()]{2,200}\)|\[[^\[\]]{2,200}\]")
_IN_BRACKETS = re.compile(
    rf"(?:(?<=[(\[])|[,;]\s)[*_]?(?:{_POINTER}\s)?(?:{_DOCUMENT}[*_]?,?\s)?{_PLACES}{_OF_DOCUMENT}"
    r"(?:\s(?:above|below))?[*_.]?(?=[)\]]|[,;]\s)",
    re.IGNORECASE,
)
_IN_PROSE = re.compile(
    r"【[^【】]{0,200}】"
    # "Page 3 of The Sun" and "in Section 8 housing" are about the world, and are claimed.
    rf"|\b(?:as\s\w{{3,12}}\s)?(?:on|at)\s(?>{_PAGE}{_OF_DOCUMENT})(?!\sof\b)"
    rf"|\b(?:see(?:\salso)?|according\sto|(?:as\s)?per|(?:as\s\w{{3,12}}\s)?in|sources?:)"
    rf"\s(?>(?!chapter){_PLACES}{_OF_DOCUMENT})(?=[ \t]*(?:[,.;:)*_\r\n]|$))"
    rf"|(?:{_PAGE}|{_PART}){_OF_DOCUMENT}\s(?:also\s)?"
    r"(?:shows?|says?|states?|notes?|lists?|reports?|gives?|indicates?|explains?)\b(?:\sthat\b)?"
    rf"|(?:,|\s[-–—])\s(?:{_FILE},?\s)?{_PAGE}(?=\.?[ \t]*(?:[\r\n]|$))",
    re.IGNORECASE,
)
_MAY_POINT = re.compile(
    r"[【§¶]|\.(?:pdf|doc|txt|md|htm|[ct]sv|xls|ppt)"
    r"|\b(?:pp?|pgs?|pages?|sect?|sections?|tab|tables?|figs?|figures?|paras?|paragraphs?|appendix"
    r"|annex|exhibit|slides?|footnote|ch|chap|chapters?|lines?)[.\s]\s?(?:[a-z]?\.?\d|[a-hivx]+\b)"
)
"""Each form holds one of these. Looking for them first saves much time."""


def without_locators(text: str) -> str:
    """Blank out the locators. Offsets and line ends stay as they are."""
    if not _MAY_POINT.search(text.lower()):
        return text
    return _IN_PROSE.sub(_blank, _BRACKETS.sub(_emptied, text))


def _emptied(brackets: re.Match[str]) -> str:
    if brackets.string.endswith("]", 0, brackets.start()) and brackets[0][0] == "(":
        return brackets[0]  # A link's target.
    left = _IN_BRACKETS.sub(_blank, brackets[0])
    is_link = brackets.string.startswith("(", brackets.end())
    return left if left[1:-1].strip(" ,;") or is_link else _blank(brackets)


def _blank(found: re.Match[str]) -> str:
    return re.sub(r"[^\r\n]", " ", found[0])
