"""Whether a part of someone's name means them where it stands, as 'Will' may not."""

import re

from graphville.text.times import MONTHS, WEEKDAYS

_TITLES = frozenset(
    """mr mrs ms mx miss master dr doctor prof professor sir dame lord lady rev reverend father
    mother sister brother aunt auntie uncle granny grandma grandpa old judge captain officer
    sergeant nurse coach pastor rabbi imam sheikh herr frau fräulein monsieur madame mademoiselle
    mme mlle señor señora señorita sr sra srta doña senhor senhora dona signor signore signora
    meneer mevrouw pan pani fru bay bayan pak ibu shri sri smt""".split()
)
# First names that can open an order or a question.
_VERBS = frozenset(
    """bill bob chase chuck don drew frank grace grant harry hope jack mark may nick pat
    pierce rob rose sue wade ward will""".split()
)
_TITLE = re.compile(rf"\b(?:{'|'.join(sorted(map(str.title, _TITLES)))})\.? $")
_TIMES = frozenset([*MONTHS, *WEEKDAYS])
_DETERMINER = re.compile(r"(?i)\b(?:the|an?|my|your|his|our|their|every|last|next) $")
_OPENING = re.compile(r"""(?:^|[.!?;:] |["“(])$""")
_OBJECT = re.compile(
    r" (?:I|you|he|she|it|we|they|there|me|him|her|us|them|the|an?|this|that|these|those|my|your"
    r"|his|our|their|any\w*|some\w*|every\w*|not|so|to)\b"
)
_QUESTION = re.compile(r" [^.!?]*\?")
_ADDRESSING = re.compile(r"\b(?:said to|with|Hello,?|Hi,?) $")


def is_a_title(word: str) -> bool:
    return word.lower().rstrip(".") in _TITLES


def opens_a_sentence(before: str) -> bool:
    return bool(_OPENING.search(before))


def may_mean_them(word: str, before: str, after: str, next_is_a_name: bool) -> bool:
    """True unless the words around it show a thing, a verb, a month or somebody else."""
    if _DETERMINER.search(before):
        return False
    if word in MONTHS and (re.match(r" \d", after) or re.search(r"(?i)(?:\d\w*|\bin) $", before)):
        return False
    if _OPENING.search(before):
        is_asking = word in ("Will", "May") and _QUESTION.match(after)
        if is_asking or (word.lower() in _VERBS and _OBJECT.match(after)):
            return False
    # As in 'at Lake Victoria', 'Will Shakespeare' and 'Leonardo da Vinci'.
    earlier = re.search(r"[a-z,] ([A-Z][a-z]+) $", before)
    if earlier and earlier[1] not in _TIMES and not is_a_title(earlier[1]):
        return False
    later = re.match(r" ([A-Z][a-z]+|(?:d[aeiu]|del|v[ao]n)\b)", after)
    return next_is_a_name or not later or later[1] in _TIMES


def surely_means_them(is_first_name: bool, before: str, after: str) -> bool:
    """For a last name, or a word with another meaning in the town, only grammar that takes a
    person will do."""
    if _TITLE.search(before):
        return True
    is_subject = _OPENING.search(before) and re.match(r" [a-z]", after)
    return is_first_name and bool(is_subject or after[:2] == "'s" or _ADDRESSING.search(before))
