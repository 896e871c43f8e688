"""Moves a sentence between 'I', 'you' and a name, keeping its verbs in agreement."""

import re
from collections.abc import Sequence

from graphville.rules.chinese import person as chinese
from graphville.text.phrases import reads_as
from graphville.text.words import capitalised, is_chinese

_ADVERBS = r"(?:(?:also|always|often|never|still|just|now|sometimes|\w{3,}ly) )*"
_TO_THIRD = {"am": "is", "are": "is", "were": "was", "have": "has", "don't": "doesn't"}
_TO_THIRD |= {"haven't": "hasn't", "aren't": "isn't"}
_TO_FIRST = {"is": "am", "has": "have", "doesn't": "don't", "hasn't": "haven't", "was": "was"}
_TO_FIRST |= {"isn't": "am not"}
_TO_SECOND = _TO_FIRST | {"is": "are", "was": "were", "isn't": "aren't"}
_CONTRACTIONS = {"'m": " am", "'re": " are", "'ve": " have", "'ll": " will", "'d": " would"}
IRREGULAR_PAST = (
    "saw|heard|found|lost|won|met|got|went|came|made|took|gave|left|bought|sold|broke|stole|told"
    "|said|fell|caught|ran|had|did|knew|thought|felt|began|became|wrote|built|paid|spent|quit|put"
)
_UNCHANGING = re.compile(
    rf"(?:{IRREGULAR_PAST}|was|will|would|can|could|shall|should|may|might|must|cannot|and"
    r"|\w+n't|\w+[^e]ed)"
)
# After 'and', only these are surely verbs: 'sells bread and cakes' must keep its cakes.
_COMMON_VERBS = """be have want hope like love need know think believe go work live plan tell keep
    make wish feel enjoy spend take get mean say ask try worry""".split()


def third_person(verb: str) -> str:
    if verb in _TO_THIRD or _UNCHANGING.fullmatch(verb):
        return _TO_THIRD.get(verb, verb)
    if re.search(r"[^aeiou]y$", verb):
        return verb[:-1] + "ies"
    return verb + ("es" if re.search(r"(?:s|sh|ch|x|z|o)$", verb) else "s")


def base_form(verb: str) -> str:
    if verb in ("is", "has"):
        return {"is": "be", "has": "have"}[verb]
    if re.search(r"..ies$", verb):
        return verb[:-3] + "y"
    if re.search(r"(?:ss|sh|ch|x|zz|o)es$", verb):
        return verb[:-2]
    return verb[:-1] if re.search(r"[^s]s$", verb) else verb


def gerund(verb: str) -> str:
    if verb.endswith("ie"):
        return verb[:-2] + "ying"
    if re.search(r"..(?<![eo])e$", verb):
        return verb[:-1] + "ing"
    doubles = re.fullmatch(r"[^aeiou]*[aeiou][^aeiouwxy]", verb)
    return verb + (verb[-1] if doubles else "") + "ing"


def as_named(text: str, speaker: str | None, listener: str | None) -> str:
    """Replaces 'I' and 'you' with the names that they stand for."""
    if is_chinese(text):
        return chinese.as_named(text, speaker, listener)
    text = re.sub(r"\b(I|[Yy]ou)('m|'re|'ve|'ll|'d)\b", lambda m: m[1] + _CONTRACTIONS[m[2]], text)
    if speaker:
        text = _conjugate(text, r"(?<!and )\bI", speaker)
        text = re.sub(r"\b(?:[Mm]y|mine)\b", lambda _: f"{speaker}'s", text)
        text = re.sub(r"\b(?:I|me|myself)\b", lambda _: speaker, text)
    if listener:
        subject = r"(?:^|(?<=[,.;:-] )|(?<=that )|(?<=and )|(?<=but )|(?<=if ))[Yy]ou"
        text = _conjugate(text, subject, listener)
        text = re.sub(r"\b[Yy]ours?\b", lambda _: f"{listener}'s", text)
        text = re.sub(r"\b[Yy]ou(?:rself)?\b", lambda _: listener, text)
    return text


def in_third_person(statement: str, name: str) -> str:
    """Descriptions are written with 'I', 'you', 'she', or no subject at all."""
    if is_chinese(statement):
        return chinese.in_third_person(statement, name)
    statement = re.sub(r"^(?:[Ss]he|[Hh]e)\b", lambda _: name, statement)
    if name not in statement:
        statement = re.sub(
            r"^((?:[A-Z]\S* )+is) (?:his|her)\b", lambda m: f"{m[1]} {name}'s", statement
        )
    if re.match(r"(?:is|has|[a-z]{2,}[^s\W]s) (?!are |were |have )", statement):
        statement = f"{name} {statement}"
    return capitalised(as_named(statement, name, name))


def with_full_name(text: str, name: str) -> str:
    """Wherever the first name stands alone."""
    return re.sub(rf"\b{re.escape(name.split()[0])}\b(?! [A-Z])", lambda _: name, text)


def as_spoken(
    text: str, speaker: list[str], listener: list[str], others: bool, places: Sequence[str] = ()
) -> str:
    """A third-person statement as `speaker` would say it to `listener` (each a list of names).

    `others` says that the text names someone else too, whom 'she' or 'his' might mean.
    """
    if is_chinese(text):
        return chinese.as_spoken(text, speaker, listener, others, places)
    mine, yours = ("|".join(map(re.escape, names)) for names in (speaker, listener))
    alone = not others and not re.search(rf"\b(?:{yours})\b", text)
    if alone and re.match(rf"(?:{mine})\b", text):
        text = re.sub(r"\bs?he\b", lambda _: speaker[0], text)
        text = re.sub(r"\b(?:him|her)self\b", "myself", text)
        text = re.sub(r"\bhim\b|\bher(?=$|[,.]| (?:to|at|in|a|the|that)\b)", "me", text)
        text = re.sub(r"\b(?:his|her)\b", "my", text)
    text = re.sub(rf"^(?:{mine}) and ([A-Z]\w+(?: [A-Z]\w+)?)", r"\1 and I", text)
    text = _pronouns(text, mine, ("I", "me", "my"), _TO_FIRST)
    return capitalised(_pronouns(text, yours, ("you", "you", "your"), _TO_SECOND))


def doing_of(name: str, text: str) -> str | None:
    """What a text says that someone is doing, if it is in the form of an observation."""
    match = reads_as("{name} is {doing}", text)
    return match["doing"] if match and match["name"] == name else None


def in_the_past(observation: str) -> str:
    return observation.replace(" is ", " was ", 1).replace("正在", "当时在", 1)


def _conjugate(text: str, pronoun: str, name: str) -> str:
    text, swaps = re.subn(
        rf"{pronoun} ({_ADVERBS})([a-z']+)", lambda m: f"{name} {m[1]}{third_person(m[2])}", text
    )
    if swaps and text.startswith(name):
        joined = rf"\b(and|but) (am|{'|'.join(_COMMON_VERBS[1:])})\b(?! [a-z]*ing to)"
        text = re.sub(joined, lambda m: f"{m[1]} {third_person(m[2])}", text)
    return text


def _pronouns(text: str, names: str, forms: tuple[str, str, str], verbs: dict[str, str]) -> str:
    subject, object_, possessive = forms

    def agree(verb: str) -> str:
        return verbs.get(verb) or base_form(verb)

    if re.match(rf"(?:{names}) ", text):
        third = "|".join(["is", *(third_person(verb) for verb in _COMMON_VERBS[1:])])
        text = re.sub(rf"\b(and|but) ({third})\b", lambda m: f"{m[1]} {agree(m[2])}", text)
    # A capital after the possessive marks a place's name, such as "Ann's Bakery".
    text = re.sub(rf"\b(?:{names})'s(?! [A-Z])", possessive, text)
    opening = r"(?:^|(?<=, )|(?<=that )|(?<=and )|(?<=but )|(?<=because )|(?<=so )|(?<=when ))"
    text = re.sub(
        rf"{opening}(?:{names}) ({_ADVERBS})([a-z']+)",
        lambda m: f"{subject} {m[1]}{agree(m[2])}",
        text,
    )
    text = re.sub(
        rf"\b(?:{names}) (is|has|was|will|can)\b", lambda m: f"{subject} {agree(m[1])}", text
    )
    return re.sub(rf"\b(?:{names})\b(?!'s| [A-Z])", object_, text)
