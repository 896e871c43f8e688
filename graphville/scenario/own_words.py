"""What a resident knows of itself from data: its attributes, and its answers to questions."""

from collections.abc import Iterator
from textwrap import wrap

from graphville.scenario.contact_details import MASK
from graphville.scenario.schema import Resident, Scenario
from graphville.scenario.tables.personal import is_personal
from graphville.scenario.values import LONGEST_STATEMENT
from graphville.text.phrases import worded
from graphville.text.segmenting import sentences
from graphville.text.words import clip, joined

# With a name, a question and a part of its answer fit in one statement.
LONGEST_EXCHANGE, LONGEST_PART = 880, 450


def known_attributes(scenario: Scenario, resident: Resident, short: str) -> Iterator[str]:
    """Statements of all but those that are held out. Call while `speaking` the town's language."""
    unknown = {*scenario.hold_out, *scenario.groups}
    for key, value in resident.attributes.items():
        if key in unknown:
            continue
        if _is_a_newcomers_detail(scenario, key, value):
            value = MASK
        if question := scenario.wording.get(key):
            yield from answered(short, question, value)
        else:
            for part in _parts(value, LONGEST_STATEMENT):
                yield worded("{name}'s {attribute}: {value}", name=short, attribute=key, value=part)


def _is_a_newcomers_detail(scenario: Scenario, key: str, value: str) -> bool:
    """The attributes of those who are there at the start were judged when the file was read."""
    is_new = not any(key in resident.attributes for resident in scenario.residents)
    wording = scenario.wording.get(key, "")
    return is_new and key not in scenario.include and is_personal(key, wording, [value])


def answered(short: str, question: str, answer: str) -> Iterator[str]:
    """A long answer is several memories, and each has the question."""
    room = LONGEST_EXCHANGE - min(len(answer), LONGEST_PART)
    if len(question) > room:
        # What is asked usually stands at the end, after its setting.
        half = room // 2
        question = f"{clip(question, half)} {question[-half:].split(' ', 1)[-1]}"
    phrase = 'Asked "{question}", {name} answered: "{answer}"'
    for part in _parts(answer, LONGEST_PART):
        yield worded(phrase, question=question, name=short, answer=part)


def _parts(text: str, longest: int) -> list[str]:
    """Cut between sentences, where it can be."""
    if len(text) <= longest:
        return [text]
    parts = [""]
    for piece in (piece for sentence in sentences(text) for piece in wrap(sentence, longest)):
        if len(longer := joined([parts[-1], piece])) <= longest:
            parts[-1] = longer
        else:
            parts.append(piece)
    return parts
