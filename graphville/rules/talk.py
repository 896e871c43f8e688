"""Takes speech apart: what it asserts, what it asks, and the news at its heart."""

import re

from graphville.rules.chinese import talk as chinese
from graphville.text.segmenting import sentences
from graphville.text.words import capitalised, is_chinese, unstopped

_OPENER = re.compile(
    r"(?i)^(?:(?:oh|well|so|and|but|hey|hi|hello|listen|anyway|also|by the way|actually|yes|wow"
    r"|guess what|apparently|you know|good (?:morning|afternoon|evening))\b[,:!]? *)+"
)
_REPORTED = re.compile(
    r"(?i)^(?:(?:did|have|do) you (?:hear|heard|know)|I (?:have |'ve )?(?:just )?(?:heard|hear)"
    r"|I(?:'ve| have) heard|word is|they say|I (?:just )?wanted to (?:tell you|let you know))"
    r"(?: the news)?(?: from \w+)?(?: that|[,:])? +(?!about|of |what|how|where|who|any)"
)
_PASSED_ON = re.compile(
    r"(?i)^(?:\S+ ){0,4}?(?:heard|overheard|learn\w+|found out|knows|says?|said|told|word|rumou?r)"
    r"(?: \S+){0,5}? that |^apparently,? |,? or so .*$"
)
_EAGER_TAIL = re.compile(
    r",? (?:and|so|but) (?:(?:s?he|[A-Z]\w+) )?(?:is |wants? |means |plans |keeps |will )?"
    r"(?:eager |keen |going )?(?:to )?(?:tell\w* (?:every|people|the|any|all)|warn\w* |invit\w+ "
    r"|(?:everyone|everybody|people|the \w+(?: \w+)?) to (?:know|come|hear)).*$"
)
_ASKED_OF_ONE = re.compile(r"\bAre you (?:still)?([^.!?]*)\?$|你(?:还|是不是)?在([^。！？]*)吗？$")


def claims(utterance: str, listener: list[str]) -> list[tuple[str, bool]]:
    """What an utterance asserts, without its greetings, and whether each is offered as news."""
    if is_chinese(utterance):
        return chinese.claims(sentences(utterance), listener)
    names = "|".join(map(re.escape, listener))
    found = []
    for sentence in sentences(utterance):
        sentence = _OPENER.sub("", sentence)
        sentence = re.sub(rf"^(?:{names})[,!.] *|, (?:{names})(?=[,.!?])", "", sentence)
        sentence, reported = _REPORTED.subn("", _OPENER.sub("", sentence))
        if sentence and (reported or not sentence.endswith("?")):
            found.append((sentence.rstrip(".!? "), bool(reported)))
    return found


def gist(statement: str) -> str:
    """The news itself, without how it was come by or the wish to spread it."""
    if is_chinese(statement):
        return unstopped(chinese.gist(statement))
    return capitalised(_EAGER_TAIL.sub("", _PASSED_ON.sub("", statement)).rstrip(". "))


def pursuit(statement: str, name: str) -> str | None:
    """What a statement says that someone is busy with."""
    doing = r" is (?:\w+ly )?(\w+ing [^,]+)|(?:最近|目前|也|还|正)+(?:在|忙着)([^，。]+)"
    match = re.match(rf"{re.escape(name)}(?:{doing})", statement)
    return match[1] or match[2] if match else None


def asked_of_one(utterance: str) -> str | None:
    """The 'building a boat' of 'Are you still building a boat?'."""
    match = _ASKED_OF_ONE.search(utterance)
    return "".join(match.groups("")) if match else None
