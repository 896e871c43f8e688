"""What sort of thing was just said? It is asked only of a small model, before it replies.

Told on every line to admit what it does not know, a small model disbelieves news and refuses
requests. Told on none, it makes up what other people said and did.
"""

from typing import Final, Literal

from pydantic import BaseModel

from graphville.minds.question import Question
from graphville.questions.header import transcript

ASKS_OF_OTHERS: Final = "asks what someone else said or did"
REMARKS: Final = "tells or remarks"
Sort = Literal[
    "asks what someone else said or did",
    "asks about the listener",
    "asks for information",
    "asks a favour or invites",
    "tells or remarks",
]


class Point(BaseModel):
    sort: Sort


def _example(line: str, sort: Sort) -> tuple[str, Point]:
    return line, Point(sort=sort)


class Gist(Question[Point]):
    kind = "gist"
    also_routed_as = "speak"
    answer = Point
    instruction = (
        "Say what the speaker of a line does: asks what someone else said or did, asks about the "
        "listener, asks for information, asks a favour or invites, or tells or remarks."
    )
    examples = (
        _example("Yara: The plane has been grounded.", "tells or remarks"),
        _example("Zeb: How did the new pilot take your joke?", ASKS_OF_OTHERS),
        _example("Quin: What is your daughter studying?", "asks about the listener"),
        _example("Odo: Will you help me count the stores?", "asks a favour or invites"),
        _example("Vesna: When does the sauna open?", "asks for information"),
        _example("Odo: Where did Quin sneak off to last night?", ASKS_OF_OTHERS),
        _example("Zeb: This rota is a disgrace, isn't it?", "tells or remarks"),
    )
    max_tokens = 24

    line: tuple[str, str]

    def prompt(self) -> str:
        return transcript([self.line])[0]
