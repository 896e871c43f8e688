"""An intention's time is over. What came of it?"""

from typing import Annotated, Final, Literal

from pydantic import BaseModel

from graphville.minds.grammar import FACT, Case
from graphville.minds.question import Unusable
from graphville.questions.header import Intention
from graphville.questions.informed import Informed

STILL_TO_DO: Final = "still to do"
Fate = Literal["done", "still to do", "given up", "missed"]


class Result(BaseModel):
    """With the sentence first, a small model makes a story of it, in which something goes wrong."""

    fate: Fate
    happened: Annotated[str, FACT]


class Outcome(Informed[Result]):
    """The fields after the intention are what the books have. None is for what does not apply."""

    kind = "outcome"
    answer = Result
    instruction = (
        "The time for something that a person meant to do is over. Going by the record, it is "
        "done, still to do, given up, or missed if the chance is gone. Then, in a sentence or two, "
        "with their name and in the past tense, say what happened, as they will remember it. You "
        "may fill in what they themselves did and how they found it, but nothing that anyone else "
        "said or did."
    )
    hints = (
        "One who was at the place did what they went there for, unless it needed a talk that they "
        "did not have. Such a talk is still to do."
    )
    stands_alone = True
    examples = (
        (
            "Yara\nMonday, May 5, 23:00.\nMeant: film night, Hangar, "
            "today, 9pm\nRecord: Yara went to Hangar for it. Yara saw Zeb, Quin there.\n"
            "What came of it?",
            Result(
                happened="Yara was at the film night in the Hangar with Zeb and Quin, and loved it",
                fate="done",
            ),
        ),
        (
            "Zeb\nMonday, May 5, 16:00.\nMeant: asking Odo for leave, with Odo, Lab, today, 3pm\n"
            "Record: Zeb went to Lab for it. Zeb saw nobody there. Zeb had no talk with Odo.\n"
            "What came of it?",
            Result(
                happened="Zeb waited in the Lab to ask for leave, but did not see Odo",
                fate=STILL_TO_DO,
            ),
        ),
        (
            "Quin\nMonday, May 5, 13:00.\nMeant: watching the launch, Jetty, today, 12pm\n"
            "Record: Quin did not get to Jetty.\nWhat came of it?",
            Result(happened="Quin did not get to the Jetty for the launch", fate="missed"),
        ),
    )
    max_tokens = 110

    intention: Intention
    was_there: bool | None = None
    saw: list[str] | None = []
    # Why it was not let in.
    refusal: str = ""
    talked: bool | None = None
    # Not if the resident has too much on its mind already.
    may_stay_open: bool = True

    def prompt(self) -> str:
        name, meant, record = self.header.name, self.intention, []
        if self.was_there:
            record += [f"went to {meant.place} for it" if meant.place else "spent some time on it"]
            if self.saw is not None:
                record += [f"saw {', '.join(self.saw) or 'nobody'} there"]
        elif self.was_there is not None:
            record += [f"did not get to {meant.place}" + f" ({self.refusal})" * bool(self.refusal)]
        if self.talked is not None:
            record += [f"had {'a' if self.talked else 'no'} talk with {meant.person}"]
        return "\n".join(
            [
                *self.known(),
                f"Meant: {meant.shown(self.header.now.date())}",
                f"Record: {' '.join(f'{name} {each}.' for each in record) or 'nothing of it.'}",
                "What came of it?",
            ]
        )

    def fates(self) -> list[Fate]:
        """It is not done if the resident met neither its place nor its person."""
        known = [each for each in (self.was_there, self.talked) if each is not None]
        ruled_out = {"done": known and not any(known), STILL_TO_DO: not self.may_stay_open}
        every: list[Fate] = ["done", STILL_TO_DO, "given up", "missed"]
        return [fate for fate in every if not ruled_out.get(fate)]

    def cases(self) -> list[Case]:
        """Free to, a small model has one who went there for it give it up."""
        went = ["done", STILL_TO_DO] if self.was_there and self.talked is not False else []
        return [{"fate": [fate for fate in self.fates() if fate in went or not went]}]

    def check(self, answer: Result) -> Result:
        if answer.fate not in self.fates():
            raise Unusable(f"by the record, its fate is one of: {', '.join(self.fates())}")
        return answer
