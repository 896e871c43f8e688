"""At bedtime: what was the day, what is over, what follows from it, and who is what to one now?"""

from typing import Annotated

from pydantic import BaseModel

from graphville.minds.grammar import ENDS, FACT, TEXT, Case, Rows, optional
from graphville.minds.question import Unusable
from graphville.questions.changes import ITEMS, NEW, Change, Resolving, changes
from graphville.questions.ties import ATTITUDES, Attitude
from graphville.text.times import WEEKDAYS, english_date
from graphville.text.words import unstopped

MOST_RETIRED = 4
_APART = "The other facts are open to anyone, so their new wordings must give none of that away."


class Retired(BaseModel):
    """`now` is what holds in its place, if anything does."""

    number: int
    now: Annotated[str | None, optional(FACT)] = None


class Reckoning(BaseModel):
    day: Annotated[str | None, TEXT]
    over: list[Retired] = []
    intentions: list[Change] = []
    ties: list[Attitude] = []


class Review(Resolving[Reckoning]):
    """`doubtful` are the numbers of the facts that the day has touched, which are all that a small
    model may retire."""

    kind = "review"
    answer = Reckoning
    instruction = (
        "A person looks back at bedtime. Day: what happened to them, in two or three sentences, "
        "with their name and from the record alone. Over: each numbered fact that will not read "
        "true tomorrow, because its time has passed or it has changed. Give its number and its new "
        "wording, with the day by name and all that still holds of it. Intentions: what their "
        f"insights or the day now move them to do, if anything. {ITEMS} Ties: for anyone with whom "
        f"they now stand otherwise, {ATTITUDES}"
    )
    hints = "Work and habits go on, and are never over."
    stands_alone = True
    examples = (
        (
            "Places: Lab, Hangar\nYara\n1. Yara works in the Lab\n2. She is showing her slides "
            "tonight (since then: Yara showed her slides to Zeb)\nMonday, May 5, 11pm.\n"
            "Yara remembers:\n3. Zeb is homesick (today 9pm, from Zeb)\n4. Zeb needs company "
            "(today 10pm)\nDid today: counting plankton, showing slides\nHow was Yara's day?",
            Reckoning(
                day="Yara counted plankton and showed her slides. Zeb told her he is homesick.",
                over=[Retired(number=2, now="Yara showed her slides to Zeb (as of Monday, May 5)")],
                intentions=changes((NEW, "keeping Zeb company")),
            ),
        ),
        (
            "Places: Galley\nZeb\n1. Zeb cooks in the Galley\nMonday, May 5, 10pm.\n"
            "Did today: cooking, reading\nHow was Zeb's day?",
            Reckoning(day="Zeb cooked, and then read. Nothing else happened."),
        ),
    )
    max_tokens = 420

    doings: list[str] = []
    doubtful: list[int] = []

    def prompt(self) -> str:
        done = f"Did today: {', '.join(self.doings) or 'nothing'}"
        secrets = [f"{line}. {_APART}" for line in self.header.secrets(self.memories)]
        return "\n".join([*self.known(), *secrets, done, f"How was {self.header.name}'s day?"])

    def cases(self) -> list[Case]:
        """Given a time to fill in, a small model plans the day that it has just had. Free to word
        what holds now, it may put another fact there, so it only reads out what came of the old."""
        day = f"{WEEKDAYS[self.header.now.weekday()]}, {english_date(self.header.now)}"
        since = {n: self.numbered[n].since.replace("|", " ") for n in self.doubtful[-MOST_RETIRED:]}
        over = [
            Rows(
                [{"number": [n], "now": [f"{unstopped(now)} (as of {day})"] if now else None}], 0, 1
            )
            for n, now in since.items()
        ]
        has_insights = any(memo.kind == "reflection" for memo in self.memories)
        plain: Case = {"change": [NEW], "person": ENDS}
        return [{"over": over, "intentions": [Rows([plain], 0, 1)] * has_insights, "ties": []}]

    def check(self, answer: Reckoning) -> Reckoning:
        if any(each.number not in self.numbered for each in answer.over):
            raise Unusable("it retires a fact that does not exist")
        return super().check(answer)
