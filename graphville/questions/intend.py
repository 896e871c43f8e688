"""What does the resident now mean to do? Asked of its story, and of words that reach it alone."""

from collections.abc import Sequence
from dataclasses import replace
from typing import ClassVar

from pydantic import BaseModel

from graphville.minds.grammar import TEXT, Case, Shape
from graphville.questions.changes import (
    DONE,
    ITEMS,
    NEW,
    PAST,
    REFUSED,
    USUAL,
    AfterATalk,
    Change,
    Resolving,
    changes,
)
from graphville.questions.header import bullets, transcript
from graphville.text.calendar import NOW

_TO_DO = "Whom does it concern, and what must {} say or do?"


class Resolve(BaseModel):
    thought: str
    intentions: list[Change]


class Intend(Resolving[Resolve]):
    """With no `whisper`, it is asked of `story`, or else of the header."""

    kind = "intend"
    answer = Resolve
    instruction = (
        "Does what is written give a person an appointment, an errand, or something to ask or tell "
        "someone? Their usual work and habits do not count. Answer in one short sentence, with "
        "any time as it is written. Then "
        f"list those intentions. {ITEMS}"
    )
    hints = (
        "Likes, opinions and things that they merely know do not count. Mark daily work as usual. "
        "Invent no intention, and give no time that is not written."
    )
    stands_alone = True
    examples: ClassVar[Sequence[tuple[str, BaseModel]]] = (
        (
            "Places: Lab, Hangar\nYara\n1. Yara works in the Lab all day\n2. She is showing her "
            "slides in the Hangar on June 6th, 8 till 11\n3. Only Zeb can explain the odd readings "
            "that trouble her\nMonday, May 5, 8:20am.\nDoes it say that Yara has a special plan?",
            Resolve(
                thought='Yes, slides on "June 6th, 8 till 11", and to ask Zeb, at no set time.',
                intentions=changes(
                    (USUAL, "working in the Lab"),
                    (NEW, "showing slides", None, "Hangar", "8pm-11pm", "June 6"),
                    (NEW, "asking Zeb about the readings", "Zeb"),
                ),
            ),
        ),
        (
            "Places: Galley\nZeb\n1. Zeb cooks in the Galley from six to two\n2. He would go "
            "anywhere for a sauna\n3. He broke the radio, and hides it\n4. On Sundays he skis\n"
            "Monday, May 5, 10:40am.\nDoes it say that Zeb has a special plan?",
            Resolve(thought="No, only his work, likes, past and habits.", intentions=[]),
        ),
        (
            "Places: Dome, Jetty\nQuin\nMonday, May 5, 2:10pm.\nQuin's inner voice: Odo sails from "
            "the Jetty any minute, and you still have his passport.\n"
            f"{_TO_DO.format('Quin')}",
            Resolve(
                thought="It concerns Odo, so Quin must hurry to give him his passport.",
                intentions=changes((NEW, "giving Odo his passport", "Odo", "Jetty", NOW, "today")),
            ),
        ),
    )
    max_tokens = 260

    story: list[str] = []
    whisper: str = ""
    # Whether the whisper is no inner voice, but something announced or written.
    is_news: bool = False

    def prompt(self) -> str:
        name = self.header.name
        if not self.whisper:
            asked = f"Does it say that {name} has a special plan?"
            return "\n".join([*self.known(), *bullets(f"About {name}:", self.story), asked])
        voice = "New" if self.is_news else f"{name}'s inner voice"
        asked = _TO_DO.format(name)
        return "\n".join([*self.known(), f"{voice}: {self.whisper}", asked])

    def with_a_reminder(self, prompt: str) -> str:
        # Where the time belongs, it would begin to copy the number of a date.
        return prompt if self.whisper else f"{prompt} List its time before its day."

    def cases(self) -> list[Case]:
        # What is new comes straight after the thought, or a small model forgets it.
        rows = [self.new_rows(), *self.held_rows()]
        if self.whisper:
            return [{"intentions": rows}]
        # Having answered no, a small model would still fill a row.
        return [
            {"thought": Shape(f'"Yes, " {TEXT}'), "intentions": rows},
            {"thought": Shape(f'"No, " {TEXT}'), "intentions": self.held_rows()},
        ]


class IntendAfterTalk(Intend, AfterATalk[Resolve]):
    """Only for a small model. A capable one gives its intentions in its `Debrief`."""

    instruction = (
        "What came of a talk, for one of those in it? Say in one short sentence what they agreed "
        "to, turned down, or must now rush to, true to their character. Say what becomes of each "
        "intention that they had. Then list what they themselves will now do, and invent nothing. "
        "Daily work does not count. An item has: upcoming, refused or past, or else keep, move, "
        "done or cancel with the letter of an intention that they had; the activity; with whom; a "
        "listed place; the time (4pm, 5pm-7pm, in 20 minutes, now); and the day as it was said."
    )
    hints = "Leave out what was not said."
    examples = (
        (
            "Places: Galley, Hangar\nZeb\nMonday, May 5, 5:10pm.\nQuin: Table tennis in the "
            "Hangar, at half past seven?\nZeb: Why not!\nWhat came of it for Zeb?",
            Resolve(
                thought="Zeb agreed to table tennis in the Hangar at 7:30pm today.",
                intentions=changes(
                    (NEW, "playing table tennis", "Quin", "Hangar", "7:30pm", "today")
                ),
            ),
        ),
        (
            "Places: Lab, Jetty\nYara\nIntends:\nA. asking Odo about the generator, with Odo\n"
            "Monday, May 5, 9:50am.\nYara: Is the generator mended?\nOdo: Yes. Join our swim at "
            "the Jetty at noon!\nYara: No, thanks. But I'll return your gloves.\n"
            "What came of it for Yara?",
            Resolve(
                thought="Yara got her answer, turned the swim down, and will return some gloves.",
                intentions=changes(
                    (REFUSED, "the swim"), (NEW, "returning the gloves", "Odo"), ("done A",)
                ),
            ),
        ),
        (
            "Places: Dome, Hangar, Lab\nQuin\nIntends:\nA. fire drill, Dome, today, 6pm\nB. film "
            "night, Hangar, today, 9pm\nMonday, May 5, 3pm.\nOdo: The film is off. And the chief "
            "wants us to drill in the Lab.\nQuin: Fine.\nWhat came of it for Quin?",
            Resolve(
                thought="The drill is moved to the Lab, and the film is off.",
                intentions=changes(
                    ("move A", "fire drill", None, "Lab", "6pm", "today"), ("cancel B",)
                ),
            ),
        ),
        (
            "Places: Lab\nYara\nMonday, May 5, 11:30am.\nYara: Book me a radio call at nine.\n"
            "Odo: Next Thursday, then?\nYara: Yes.\nWhat came of it for Yara?",
            Resolve(
                thought="Yara has a radio call at 9am next Thursday.",
                intentions=changes((NEW, "making a call", None, None, "9am", "next Thursday")),
            ),
        ),
        (
            "Places: Dome, Lab\nOdo\nIntends:\nA. stargazing, Dome, today, 8pm\nMonday, May 5, "
            "1:10pm.\nYara: The freezer in the Lab has failed.\nOdo: Oh no, my ice cores!\n"
            "What came of it for Odo?",
            Resolve(
                thought="Odo must rush to the Lab.",
                intentions=changes(
                    (NEW, "saving the ice cores", None, "Lab", NOW, "today"), ("keep A",)
                ),
            ),
        ),
        (
            "Places: Galley\nVesna\nMonday, May 5, 10am. Vesna is rolling bandages at Galley.\n"
            "Zeb: Who has the rota?\nVesna: Quin has. Dodging the dishes again?\n"
            "What came of it for Vesna?",
            Resolve(
                thought="Vesna helped and teased Zeb, and goes on with her work.",
                intentions=changes((PAST, "helping Zeb"), (USUAL, "rolling bandages")),
            ),
        ),
    )

    def prompt(self) -> str:
        asked = f"What came of it for {self.header.name}?"
        return "\n".join([*self.known(), *transcript(self.lines), asked])

    def with_a_reminder(self, prompt: str) -> str:
        return prompt

    def fates(self, letter: str) -> list[str]:
        """A small model takes whatever was spoken of for done. So a talk finishes no business with
        someone who is absent, nothing that is `fixed` and names nobody, and of a later day's plans
        only a word with someone."""
        held = self.header.lettered[letter]
        is_beyond = held.person not in self.others if held.person else held.id in self.fixed
        if held.day and held.day > self.header.now.date():
            is_beyond |= bool(held.place) or not held.person or held.id in self.fixed
        return [each for each in super().fates(letter) if not (is_beyond and DONE in each)]

    def cases(self) -> list[Case]:
        """A small model that cancels one thing for another lists them in that order."""
        instead = [replace(self.new_rows(), most=1)] * bool(self.header.intentions)
        return [{"intentions": [self.new_rows(), *self.held_rows(), *instead]}]
