"""What does the resident now mean to do? Asked of its story, and of words that reach it alone."""

from pydantic import BaseModel

from graphville.minds.grammar import TEXT, Case, Shape
from graphville.questions.changes import ITEMS, NEW, USUAL, Change, Resolving, changes
from graphville.questions.header import bullets
from graphville.text.calendar import NOW


class Resolve(BaseModel):
    thought: str
    intentions: list[Change]


class Intend(Resolving[Resolve]):
    """With no `whisper`, it is asked of `story`, or else of the header."""

    kind = "intend"
    answer = Resolve
    instruction = (
        "Does what is written give a person an appointment, an errand, or something to ask or tell "
        "someone? Their usual work and habits do not count. Answer in one short sentence. Then "
        f"list those intentions. {ITEMS}"
    )
    hints = (
        "Likes, opinions and things that they merely know do not count. Mark daily work as usual. "
        "Invent no intention, and give no time that is not written."
    )
    stands_alone = True
    examples = (
        (
            "Places: Lab, Hangar\nYara\n1. Yara works in the Lab all day\n2. She is showing her "
            "slides in the Hangar on June 6th, 8 till 11\n3. Only Zeb can explain the odd readings "
            "that trouble her\nMonday, May 5, 08:20.\nDoes it say that Yara has a special plan?",
            Resolve(
                thought="Yes, a slide show at 8pm on June 6, and to ask Zeb about the readings.",
                intentions=changes(
                    (USUAL, "working in the Lab"),
                    (NEW, "showing slides", None, "Hangar", "8pm-11pm", "June 6"),
                    (NEW, "asking Zeb about the readings", "Zeb"),
                ),
            ),
        ),
        (
            "Places: Galley\nZeb\n1. Zeb cooks in the Galley from six to two\n2. He would go "
            "anywhere for a sauna\n3. His aunt has been ill\n4. On Sundays he skis\n"
            "Monday, May 5, 10:40.\nDoes it say that Zeb has a special plan?",
            Resolve(thought="No, only his daily work, his habits and his likes.", intentions=[]),
        ),
        (
            "Places: Dome, Jetty\nQuin\nMonday, May 5, 14:10.\nQuin's inner voice: Odo sails from "
            "the Jetty any minute, and you still have his passport.\nWhat must Quin do about it?",
            Resolve(
                thought="Quin must hurry to the Jetty with Odo's passport.",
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
        asked = f"What must {name} do about it?"
        return "\n".join([*self.known(), f"{voice}: {self.whisper}", asked])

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
