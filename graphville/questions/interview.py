"""An interviewer's question, answered from memory."""

from pydantic import BaseModel

from graphville.questions.informed import Citations, Informed
from graphville.text.words import capitalised

MOST_EARLIER = 4
_ANSWERS = 'answers, as "I":'


class Testimony(BaseModel):
    answer: str
    knows: bool = True
    because: Citations


class Interview(Informed[Testimony]):
    """`recalled` are the numbers of what retrieval found, the best first. Some may be the
    header's facts."""

    kind = "interview"
    answer = Testimony
    instruction = (
        "A person is interviewed in confidence. Answer as that person would, in the first person "
        "and their own voice, in a sentence or two. For an opinion, or for what they would do, go "
        "by their character. They may fill in small details of their own life. Of other people and "
        "of what happened they know only their numbered facts and memories, and they say who told "
        "them any hearsay. What someone claimed to them is not thereby what they believe. Then "
        "give `knows`: no if they have not heard of it or deny that it happened, and else yes. "
        "Then give the numbers that you used."
    )
    hints = (
        "Mind when each memory was, and what day it is now. Answer just what was asked, and begin "
        "with the facts."
    )
    stands_alone = True
    examples = (
        (
            "Yara\n1. Yara works in the Lab\nTuesday, May 6, 10:00.\nYara remembers:\n2. Quin said "
            'to Yara: "I fly out tomorrow." (Sunday, May 4, 2 days ago)\nA friend asks: "Is Quin '
            f'leaving soon?"\nYara {_ANSWERS}',
            Testimony(answer="He left yesterday. He told me himself on Sunday.", because=[2]),
        ),
        (
            "Zeb\n1. Zeb is a cook\nZeb remembers:\n2. The mast is down (today 8am)\n"
            f'A friend asks: "Do you know who won the race?"\nZeb {_ANSWERS}',
            Testimony(answer="No, I haven't heard who won.", knows=False, because=[]),
        ),
        (
            'Vesna (calm)\n1. Vesna is a doctor\nA friend asks: "What if the power failed?"\n'
            f"Vesna {_ANSWERS}",
            Testimony(answer="I'd find a torch, and see to my patients first.", because=[1]),
        ),
        (
            'Odo\n1. Odo is a mechanic\nOdo remembers:\n2. Zeb said to Odo: "You promised me your '
            'bunk."\n3. Odo said to Zeb: "I never did."\nA friend asks: "Is Zeb getting your '
            f'bunk, as you promised?"\nOdo {_ANSWERS}',
            Testimony(answer="Zeb says I promised, but I didn't.", knows=False, because=[2, 3]),
        ),
    )
    max_tokens = 130

    recalled: list[int] = []
    role: str
    question: str
    earlier: list[tuple[str, str]] = []

    def prompt(self) -> str:
        return "\n".join(
            [
                *self.known(),
                *(f"Asked: {q}\nAnswered: {a}" for q, a in self.earlier[-MOST_EARLIER:]),
                f'{capitalised(self.role)} asks: "{self.question}"',
                f"{self.header.name} {_ANSWERS}",
            ]
        )
