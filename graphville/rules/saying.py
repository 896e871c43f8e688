"""Whether an answer says a phrase, as the rules mind reads it."""

import re

from graphville.text.words import is_chinese, stems, words

_CLAUSE_END = re.compile(r"[.!?;,:，。！？；：\u2014]| - |\b(?:but|and|though|because)\b|但是?")
_DENIAL = re.compile(
    r"\b(?:no|not|never|nobody|nothing|none|neither|nor|cannot)\b|n't\b|[不没](?![错少])"
)
_YES = {"yes", "yeah", "yep", "是", "是的", "对", "有"}
_NO = {"no", "nope", "不", "不是", "没有"}


def says(answer: str, phrase: str) -> bool:
    """Its words stand together in a clause that does not deny them. A yes or a no stands alone."""
    phrase = phrase.lower().strip(" .,!。，")
    clauses = [part.strip(' "“”') for part in _CLAUSE_END.split(answer.lower())]
    for replies in (_YES, _NO):
        if phrase in replies:
            return any(re.split(r" i\b", clause)[0] in replies for clause in clauses)
    if _CLAUSE_END.search(phrase):
        clauses = [answer.lower()]
    wanted = _terms(phrase)
    for clause in clauses:
        terms = _terms(clause)
        has_it = any(terms[at : at + len(wanted)] == wanted for at in range(len(terms)))
        if has_it and (_DENIAL.search(phrase) or not _DENIAL.search(clause)):
            return True
    return False


def _terms(text: str) -> list[str]:
    """'Closing' is 'closed', and a sign is part of its number."""
    signed = words(re.sub(r"(?<!\w)-(?=\d)", "minus", text))
    return [word if is_chinese(word) else "".join(stems(word)) or word for word in signed]
