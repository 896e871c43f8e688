"""The resident is asked to a meeting. Will it go?"""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel

from graphville.minds.question import Question
from graphville.questions.header import Header


class Attendance(BaseModel):
    thought: str
    choice: Literal["go", "stay away"]


class Attend(Question[Attendance]):
    kind = "attend"
    answer = Attendance
    instruction = (
        "A person is asked to a meeting. In one short sentence, say what it means to them. Then "
        "choose: go, or stay away."
    )
    hints = "People go unless they have a good reason not to."
    stands_alone = True
    examples = (
        (
            "Ann\n1. The new road would cross Ann's orchard\nNew: Ann is asked to a meeting at "
            "the Barn, about: the new road\nDoes Ann go?",
            Attendance(thought="Her orchard is at stake.", choice="go"),
        ),
        (
            "Bob\n1. Bob has sworn never to enter the Barn again\nNew: Bob is asked to a meeting "
            "at the Barn, about: the fair\nDoes Bob go?",
            Attendance(thought="Bob will not set foot in the Barn.", choice="stay away"),
        ),
    )
    max_tokens = 80

    header: Header
    invitation: str
    start: datetime
    end: datetime

    def prompt(self) -> str:
        return f"{self.header}\nNew: {self.invitation}\nDoes {self.header.name} go?"
