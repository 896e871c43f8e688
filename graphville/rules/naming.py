"""Whether a part of someone's name means them where it stands, as 'Will' may not."""

import re

from graphville.text.times import MONTHS

_WORDS = frozenset(
    """abbey bacon bailey baker ball banks barber bean bell berry best bird bishop black blue bond
    book booth bridge bridges bright brook brooks brown burns bush butcher butler carpenter carter
    castle chapel chase christian church cook cooper crane cross day dean drake east english farmer
    field fields fisher ford forest foster fox french frost gardener gates gold good gray green grey
    grove hall hand hill holiday hood hope house hunt hunter king knight lake lamb lane law light
    little long love low major mann march marsh mason may miller mills monk moon north page park
    parks pool pope porter post potter power price rice rich river rivers rose sharp shepherd short
    silver small smith snow spring stone storm street strong summer summers swift wall ward waters
    weeks wells west white wild winter wise wolf wood woods young""".split()
)
_TITLE = re.compile(r"\b(?:Mr|Mrs|Ms|Mx|Miss|Dr|Doctor|Prof|Professor|Sir|Dame|Reverend)\.? $")
_DETERMINER = re.compile(r"(?i)\b(?:the|an?|my|your|his|our|their|every|last|next) $")
_OPENING = re.compile(r"""(?:^|[.!?;:] |["“(])$""")
_OBJECT = re.compile(
    r" (?:I|you|he|she|it|we|they|there|me|him|her|us|them|the|an?|this|that|these|those|my|your"
    r"|his|our|their|any\w*|some\w*|every\w*|not|so|to)\b"
)
_QUESTION = re.compile(r" [^.!?]*\?")
_ADDRESSING = re.compile(r"\b(?:said to|with|Hello,?|Hi,?) $")


def is_ordinary_word(word: str) -> bool:
    return word.lower() in _WORDS


def may_mean_them(word: str, before: str, after: str, next_is_a_name: bool) -> bool:
    """True unless the words around it show a thing, a verb, a month or somebody else."""
    if _DETERMINER.search(before):
        return False
    if word in MONTHS and (re.match(r" \d", after) or re.search(r"(?i)(?:\d\w*|\bin) $", before)):
        return False
    if _OPENING.search(before):
        is_asking = word in ("Will", "May") and _QUESTION.match(after)
        if is_asking or _OBJECT.match(after):
            return False
    return next_is_a_name or not re.match(r" [A-Z][a-z]", after)


def surely_means_them(is_first_name: bool, before: str, after: str) -> bool:
    """For a word that has another meaning in the town, only grammar that takes a person will do."""
    if _TITLE.search(before):
        return True
    is_subject = _OPENING.search(before) and re.match(r" [a-z]", after)
    return is_first_name and bool(is_subject or after[:2] == "'s" or _ADDRESSING.search(before))
