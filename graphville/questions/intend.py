"""What does the resident now mean to do? Asked of its story, of a whisper and after each talk."""

from datetime import date, datetime

from pydantic import BaseModel

from graphville.minds import grammar
from graphville.minds.question import Question, Unusable
from graphville.questions.header import Header, bullets, transcript
from graphville.text.calendar import NEAR_DAYS, NOW, day_meant, span_meant
from graphville.text.times import MONTHS, WEEKDAYS

NEW, CHANGE, DONE, DROP = "new", "change", "done", "drop"
MOST_CHANGES = 4

_DATE = "[1-3]? [0-9]"
_DAY = (
    f'({grammar.one_of(NEAR_DAYS)} | "next "? {grammar.one_of(WEEKDAYS)}'
    f' | {grammar.one_of(MONTHS)} " " {_DATE} | {_DATE} {grammar.one_of(["st", "nd", "rd", "th"])})'
)
_CLOCK = '("1" [0-2] | [1-9]) (":" [0-5] [0-9])? ("am" | "pm")'
_TIME = f'({grammar.literal(NOW)} | {_CLOCK}) ("-" {_CLOCK})?'


class Change(BaseModel):
    """`change` is 'new', or what becomes of a lettered intention, such as 'drop A'."""

    change: str
    what: str | None = None
    person: str | None = None
    place: str | None = None
    day: str | None = None
    time: str | None = None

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
    """With neither `lines` nor a `whisper`, it is asked of `story`, or else of the header."""

    kind = "intend"
    answer = Resolve
    instruction = (
        "Say what a person now intends, true to their character. Give one short thought. Then "
        "list only what is new or has changed: what they agreed to, promised, must rush to, will "
        "host or attend, or need to ask or tell someone. Leave out daily work and habits, and "
        "whatever they refused. Each item has: new, or else change, done or drop with an "
        "intention's letter; the activity; with whom; a listed place; the day as it was said; "
        "and the time or now, with its end if known. Leave out what is not known."
    )
    examples = (
        (
            "Ann\n1. Ann works at the Mill all day\n2. She is giving a dance at the Barn on June "
            "6th, 8 till 11\n3. She has mislaid the ledger that Bob last used\n"
            "Places: Mill, Barn\nWhat does Ann intend?",
            _resolve(
                "Ann has a dance to give, and needs the ledger.",
                (NEW, "giving a dance", None, "Barn", "June 6", "8pm-11pm"),
                (NEW, "asking Bob about the ledger", "Bob"),
            ),
        ),
        (
            "Bob\n1. Bob is a smith\nPlaces: Forge, Pond\nCy: How's business?\nBob: Slow, thanks."
            "\nWhat does Bob now intend?",
            _resolve("It was only small talk."),
        ),
        (
            "Cy\nIntends:\nA. asking Di for a lift, with Di\nB. fishing, with Di, Pond, today, 6pm"
            "\nPlaces: Pond, Quay\nCy: Could I have a lift?\nDi: Of course. But let's fish off the "
            "Quay next Monday instead, at quarter past four.\nCy: Fine.\nWhat does Cy now intend?",
            _resolve(
                "Cy has asked, and the fishing is moved.",
                ("done A",),
                ("change B", "fishing", "Di", "Quay", "next Monday", "4:15pm"),
            ),
        ),
        (
            "Di\nPlaces: Mill, Farm\nAnn: Your cows are loose at the Farm! And do come to my "
            "dance.\nDi: No dancing for me. But my poor cows!\nWhat does Di now intend?",
            _resolve(
                "Di refused the dance, and must see to the cows at once.",
                (NEW, "rounding up the cows", None, "Farm", "today", NOW),
            ),
        ),
    )
    max_tokens = 220

    header: Header
    # Each place that may be named, with a note such as whose home it is.
    places: dict[str, str]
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
                str(self.header),
                *bullets(f"About {name}:", self.story),
                f"Places: {', '.join(places)}",
                *([f"{voice}: {self.whisper}"] if self.whisper else []),
                *transcript(self.lines),
                f"What does {name} {'now ' * bool(self.lines or self.whisper)}intend?",
            ]
        )

    def choices(self) -> dict[str, list[str]]:
        changes = [NEW, *self._lettered(CHANGE, DONE, DROP)]
        return {"change": changes, "person": self.people, "place": list(self.places)}

    def grammar(self) -> str:
        person, place = (grammar.one_of([grammar.BLANK, *o]) for o in (self.people, self.places))
        when = grammar.cells(place, grammar.optional(_DAY), grammar.optional(_TIME))
        opening = grammar.one_of([NEW, *self._lettered(CHANGE)])
        row = grammar.cells(opening, grammar.TEXT, person, when)
        if closing := self._lettered(DONE, DROP):
            row = f"({row} | {grammar.one_of(closing)})"
        return grammar.stacked(grammar.TEXT, grammar.lines(row, 0, MOST_CHANGES))

    def check(self, answer: Resolve) -> Resolve:
        for change in answer.intentions:
            if change.change == NEW and not change.what:
                raise Unusable("a new intention needs its activity, in 'what'")
            try:
                change.when(self.header.now)
            except ValueError:
                raise Unusable(
                    "a day should be like today, Friday, next Friday or March 13, and a time "
                    "like now, 4:45pm or 5pm-7pm"
                ) from None
        return answer

    def _lettered(self, *verbs: str) -> list[str]:
        return [f"{verb} {letter}" for letter in self.header.lettered for verb in verbs]
