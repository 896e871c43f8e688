"""What does the resident now mean to do? Asked of its story, of a whisper and after each talk."""

from collections.abc import Sequence
from datetime import date, datetime
from typing import Annotated, ClassVar

from pydantic import BaseModel

from graphville.minds.grammar import (
    ENDS,
    PHRASE,
    TEXT,
    Case,
    Rows,
    Shape,
    literal,
    one_of,
    optional,
)
from graphville.minds.question import Question, Unusable
from graphville.questions.header import Header, bullets, transcript
from graphville.text.calendar import NEAR_DAYS, NOW, day_meant, part_of_the_day, span_meant
from graphville.text.times import MONTHS, WEEKDAYS

# Given "new" to choose, a small model lists whatever has just happened.
NEW, KEEP, CHANGE, DONE, DROP = "upcoming", "keep", "move", "done", "cancel"
# These change nothing. A small model lists what it turned down, has done or always does, and
# needs a way to say so.
REFUSED, PAST, USUAL = "refused", "past", "usual"
MOST_NEW = 3

_DATE = "[1-3]? [0-9]"
_DAY = (
    f'({one_of(NEAR_DAYS)} | "next "? {one_of(WEEKDAYS)}'
    f' | {one_of(MONTHS)} " " {_DATE} | {_DATE} {one_of(["st", "nd", "rd", "th"])})'
)
_CLOCK = '("1" [0-2] | [1-9]) (":" [0-5] [0-9])? ("am" | "pm")'
_SOON = '"in " [1-9] [0-9]? (" minutes" | " hours")'
_TIME = f'({literal(NOW)} | {_SOON} | {_CLOCK}) ("-" {_CLOCK})?'
_ITEMS = (
    "An item has: upcoming, refused or past, or else keep, move, done or cancel with the letter of "
    "an intention that they had; the activity; with whom; a listed place; the time as it was said "
    "(4pm, 5pm-7pm, in 20 minutes, now); and the day as it was said. Leave out what was not said."
)


class Change(BaseModel):
    """`change` is 'upcoming', or what becomes of a lettered intention, such as 'cancel A'."""

    change: str
    what: Annotated[str | None, TEXT] = None
    person: str | None = None
    place: str | None = None
    time: Annotated[str | None, optional(_TIME)] = None
    day: Annotated[str | None, optional(_DAY)] = None

    def when(self, now: datetime) -> tuple[date | None, datetime | None, datetime | None]:
        """Its day, start and end, as far as they are given."""
        if not self.time:
            return day_meant(self.day, now.date()) if self.day else None, None, None
        start, end = span_meant(self.day, self.time, now)
        return start.date(), start, end


class Resolve(BaseModel):
    thought: str
    intentions: list[Change]


def _resolve(thought: str, *rows: tuple[str | None, ...]) -> Resolve:
    changes = [Change.model_validate(dict(zip(Change.model_fields, r, strict=False))) for r in rows]
    return Resolve(thought=thought, intentions=changes)


class Intend(Question[Resolve]):
    """With no `whisper`, it is asked of `story`, or else of the header."""

    kind = "intend"
    answer = Resolve
    instruction = (
        "Has a person an appointment, or something to ask or tell someone? Daily work, habits, "
        "likes, opinions and things that they merely know do not count. Answer in one short "
        "sentence, from what is written alone. Mark daily work as usual. Then list each such "
        f"intention, and invent none. {_ITEMS}"
    )
    examples: ClassVar[Sequence[tuple[str, BaseModel]]] = (
        (
            "Places: Mill, Barn\nAnn\n1. Ann works at the Mill all day\n2. She is giving a dance "
            "at the Barn on June 6th, 8 till 11\n3. She has mislaid the ledger that Bob last used\n"
            "Monday, May 5, morning.\nDoes it say that Ann has a special plan?",
            _resolve(
                "Yes, a dance at 8pm on June 6, and to ask Bob for the ledger.",
                (USUAL, "working at the Mill"),
                (NEW, "giving a dance", None, "Barn", "8pm-11pm", "June 6"),
                (NEW, "asking Bob about the ledger", "Bob"),
            ),
        ),
        (
            "Places: Forge\nBob\n1. Bob is a smith at the Forge\n2. He would go anywhere for a "
            "dance\n3. His aunt has been ill\n4. He keeps his tools in the loft\n"
            "Monday, May 5, morning.\nDoes it say that Bob has a special plan?",
            _resolve("No, only his daily work, and what he likes."),
        ),
        (
            "Places: Farm, Quay\nCy\nMonday, May 5, afternoon.\nCy's inner voice: Di sails from "
            "the Quay any minute, and you never said goodbye.\nWhat must Cy do about it?",
            _resolve(
                "Cy must hurry to the Quay to see Di off.",
                (NEW, "saying goodbye to Di", "Di", "Quay", NOW, "today"),
            ),
        ),
    )
    max_tokens = 260

    header: Header
    # Each place that may be named, with a note such as whose home it is.
    places: dict[str, str]
    # Those that may be named too, but are not put before it.
    further_places: list[str] = []
    people: list[str]
    story: list[str] = []
    whisper: str = ""
    # Whether the whisper is no inner voice, but something announced or written.
    is_news: bool = False
    lines: list[tuple[str, str]] = []

    def prompt(self) -> str:
        name = self.header.name
        voice = "New" if self.is_news else f"{name}'s inner voice"
        places = (f"{place} ({note})" if note else place for place, note in self.places.items())
        return "\n".join(
            [
                f"Places: {', '.join(places)}",
                # With the clock in sight, a small model gives that for every time.
                self.header.at(part_of_the_day(self.header.now)),
                *bullets(f"About {name}:", self.story),
                *([f"{voice}: {self.whisper}"] if self.whisper else []),
                *transcript(self.lines),
                self._asked.format(name),
            ]
        )

    @property
    def _asked(self) -> str:
        return (
            "What must {} do about it?"
            if self.whisper
            else "Does it say that {} has a special plan?"
        )

    def choices(self) -> dict[str, list[str]]:
        fates = [fate for letter in self.header.lettered for fate in self._fates(letter)]
        moves = [f"{CHANGE} {letter}" for letter in self.header.lettered]
        return {
            "change": [NEW, REFUSED, PAST, USUAL, *fates, *moves],
            "person": self.people,
            "place": list(dict.fromkeys([*self.places, *self.further_places])),
        }

    def cases(self) -> list[Case]:
        """Each intention that it had gets a line, or a small model never touches one."""
        held = [
            Rows(
                [{"change": self._fates(letter), "what": ENDS}, {"change": [f"{CHANGE} {letter}"]}]
            )
            for letter in self.header.lettered
        ]
        aside = {"change": [REFUSED, PAST, USUAL], "what": PHRASE, "person": ENDS}
        # What is new comes straight after the thought, or a small model forgets it.
        rows = [Rows([{"change": [NEW]}, aside], 0, MOST_NEW), *held]
        if self.whisper or self.lines:
            return [{"intentions": rows}]
        # Having answered no, a small model would still fill a row.
        return [
            {"thought": Shape(f'"Yes, " {TEXT}'), "intentions": rows},
            {"thought": Shape(f'"No, " {TEXT}'), "intentions": held},
        ]

    def check(self, answer: Resolve) -> Resolve:
        for change in answer.intentions:
            if change.change == NEW and not change.what:
                raise Unusable("an upcoming intention needs its activity, in 'what'")
            try:
                change.when(self.header.now)
            except ValueError:
                raise Unusable(
                    "a day should be like today, Friday, next Friday or March 13, and a time "
                    "like now, in 20 minutes, 4:45pm or 5pm-7pm"
                ) from None
        return answer

    def _fates(self, letter: str) -> list[str]:
        """A talk cannot finish what is still to begin, nor a stay at a place with someone else."""
        held, present = self.header.lettered[letter], [each.short for each in self.header.present]
        is_a_stay = self.lines and held.place and held.person not in present
        goes_on = held.start and (held.start > self.header.now or is_a_stay)
        return [f"{verb} {letter}" for verb in (KEEP, DROP, DONE) if verb != DONE or not goes_on]


class IntendAfterTalk(Intend):
    instruction = (
        "What came of a talk, for one of those in it? Say in one short sentence what they agreed "
        "to, turned down, or must now rush to, true to their character. Say what becomes of each "
        "intention that they had. Then list what they themselves will now do, and invent nothing. "
        f"Daily work does not count. {_ITEMS}"
    )
    examples = (
        (
            "Places: Forge, Barn\nBob\nMonday, May 5, evening.\nCy: Darts at the Barn, at half "
            "past seven?\nBob: Why not!\nWhat came of it for Bob?",
            _resolve(
                "Bob agreed to darts at 7:30pm today.",
                (NEW, "playing darts", "Cy", "Barn", "7:30pm", "today"),
            ),
        ),
        (
            "Places: Mill, Pond\nAnn\nIntends:\nA. asking Di the way, with Di\nMonday, May 5, "
            "morning.\nAnn: Where's the smith?\nDi: By the Pond. Do come to my picnic there at "
            "noon.\nAnn: No, thanks. But I'll return your pan.\nWhat came of it for Ann?",
            _resolve(
                "Ann got her answer, turned the picnic down, and will return a pan some day.",
                (REFUSED, "the picnic"),
                (NEW, "returning the pan", "Di"),
                ("done A",),
            ),
        ),
        (
            "Places: Pond, Barn, Quay\nCy\nIntends:\nA. fishing, Pond, today, 6pm\nB. dancing, "
            "Barn, today, 9pm\nMonday, May 5, afternoon.\nDi: The dance is off. And we'll fish "
            "from the Quay instead.\nCy: Fine.\nWhat came of it for Cy?",
            _resolve(
                "The fishing is moved to the Quay, and the dance is off.",
                ("move A", "fishing", "Di", "Quay", "6pm", "today"),
                ("cancel B",),
            ),
        ),
        (
            "Places: Mill\nAnn\nMonday, May 5, morning.\nAnn: Book me a fitting at nine.\n"
            "Di: Next Thursday, then?\nAnn: Yes.\nWhat came of it for Ann?",
            _resolve(
                "Ann has a fitting at 9am next Thursday.",
                (NEW, "having a fitting", None, None, "9am", "next Thursday"),
            ),
        ),
        (
            "Places: Barn, Farm\nDi\nIntends:\nA. singing, Barn, today, 8pm\nMonday, May 5, "
            "afternoon.\nAnn: Your cows are loose at the Farm!\nDi: My poor cows!\n"
            "What came of it for Di?",
            _resolve(
                "Di must rush to the Farm.",
                (NEW, "rounding up the cows", None, "Farm", NOW, "today"),
                ("keep A",),
            ),
        ),
        (
            "Places: Forge\nEve\nMonday, May 5, morning.\nBob: Who shoes horses here?\n"
            "Eve: The smith. Not for yourself, I hope!\nWhat came of it for Eve?",
            _resolve(
                "Eve helped and teased Bob, and has nothing left to do.", (PAST, "helping Bob")
            ),
        ),
    )

    @property
    def _asked(self) -> str:
        return "What came of it for {}?"
