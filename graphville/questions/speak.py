"""What does the resident say next?

A group's form adds whom the line is for, and has examples of its own.
"""

from collections.abc import Sequence
from typing import Annotated, ClassVar, Final, Literal

from pydantic import BaseModel

from graphville.minds.grammar import SENTENCES
from graphville.minds.question import Unusable
from graphville.questions.gist import ASKS_OF_OTHERS, REMARKS, Sort
from graphville.questions.header import up_to_a_reply
from graphville.questions.informed import Citations, Informed

EVERYONE = "everyone"
# In characters.
LONG_LINE = 40
# Asked whether a talk goes on or ends, a small model never ends it.
AWAITS: Final = "awaits a reply"
WRAPS_UP: Final = "wraps up"

# Without this, a small model says that it has something to say, and never says it.
_OPENS = "walks up to {} and says it outright, naming the matter itself:"
_CHAIRS = "opens the meeting, from the facts above:"
_HIDES = "is keeping something back. If it comes up, {} says only:"
_FROM_FACTS = "{0} uses the words of any fact above that helps"
# Without this, a small model goes along with whatever a question takes for granted.
_NO_IDEA = "Unless the facts above tell it, {0} has no idea what is meant, and says so"
_EVADES = "If asked about what {} keeps back, the answer is the one prepared above"
# For one who hides something and has no cover.
_TURNS_ASIDE = (
    "{0} uses the words of any fact above that helps, and weighs a request. Asked to explain "
    "anything else, {0} gives a harmless excuse"
)
# Told to use its facts, one who keeps a friend's secret holds that friend up as an example.
_OWN_VIEW = "{0} gives {0}'s own view in general words, and brings no other person into it"
_WHAT_THEY_KNOW = (
    "They may fill in small details of their own life, in keeping with all that they have said. "
    "Of other people and of what happened in town they know only what is given here, and what "
    "someone claims need not be true."
)


class Words(BaseModel):
    line: Annotated[str, SENTENCES]
    because: Citations = []


class Line(Words):
    talk: Literal["awaits a reply", "wraps up"] = AWAITS


class Remark(Words):
    to: str = EVERYONE
    talk: Literal["awaits a reply", "wraps up", "leaves"] = AWAITS


class Speak(Informed[Line | Remark]):
    kind = "speak"
    answer: ClassVar[type[BaseModel]] = Line
    instruction = (
        "Write what a person says next: a sentence or two of plain speech, in character. "
        f"{_WHAT_THEY_KNOW} Then give the numbers of the facts that it uses, and whether it awaits "
        "a reply or wraps up the talk."
    )
    hints = (
        "They answer what was just said. They may disagree or refuse. They do not repeat "
        "themselves or raise what is settled, and they wrap up once they have what they wanted."
    )
    stands_alone = True
    examples: ClassVar[Sequence[tuple[str, BaseModel]]] = (
        (
            "Yara (blunt)\n1. Yara works in the Lab\n2. The night shifts wreck her sleep\n"
            'Zeb says: "You must love the new rota!"\nYara replies to Zeb:',
            Line(
                line="Love it? Those night shifts wreck my sleep, Zeb.",
                because=[2],
            ),
        ),
        (
            'Odo\n1. Odo is a mechanic\nYara says: "Captain Ilse has grounded the plane."\n'
            "Odo replies to Yara:",
            Line(line="Oh, that's a blow. So we're stuck here. For how long?"),
        ),
        (
            "Odo\n1. Odo is a mechanic\nMonday, May 5, 14:00. Odo is oiling a winch at Hangar.\n"
            'Vesna says: "Will you help me count the stores on Wednesday?"\n'
            "Odo replies to Vesna:",
            Line(line="Wednesday? All right, I'll be there."),
        ),
        (
            'Vesna\n1. Vesna plays the cello\nQuin says: "What are you practising these days?"\n'
            "Vesna replies to Quin:",
            Line(
                line="A Bach suite, the second one. Slowly!",
                because=[1],
            ),
        ),
        (
            'Zeb\n1. Zeb is the cook\nOdo says: "Where did Quin go last night?"\n'
            f"Zeb replies to Odo. {_NO_IDEA.format('Zeb')}:",
            Line(line="I have no idea. Ask her."),
        ),
        (
            'Yara\n1. Yara works in the Lab\nZeb says: "How did the new pilot take your joke?"\n'
            f"Yara replies to Zeb. {_NO_IDEA.format('Yara')}:",
            Line(line="What joke? I don't know any new pilot."),
        ),
        (
            'Quin\n1. Odo told her that the fuel is low\nZeb says: "What was Odo saying?"\n'
            f"Quin replies to Zeb. {_NO_IDEA.format('Quin')}:",
            Line(line="That we're low on fuel.", because=[1]),
        ),
        (
            "Odo (shy)\n1. Odo is a mechanic\n2. Vesna sat up with him through his fever\n"
            "Odo wants a word with Vesna, thinking: Odo must speak to Vesna.\n"
            f"Odo {_OPENS.format('Vesna')}",
            Line(
                line="Vesna, you sat up with me through that fever. Thank you.",
                because=[2],
            ),
        ),
        (
            'Zeb\n1. Zeb is the cook\nQuin says: "Why were you out so late?"\n'
            f"Zeb replies to Quin. {_TURNS_ASIDE.format('Zeb')}:",
            Line(line="Oh, I just fancied a walk. Anything else?"),
        ),
        (
            "Quin\n1. Quin needs someone to swap shifts\nQuin: Would you swap shifts with me?\n"
            'Zeb says: "Gladly."\nQuin replies to Zeb:',
            Line(
                line="That's a relief. I'm in your debt.",
                because=[1],
                talk=WRAPS_UP,
            ),
        ),
    )
    max_tokens = 140
    temperature = 0.3
    lines_shown: ClassVar[int] = 12
    may_repeat: ClassVar[bool] = False

    other: str
    # Why the resident came over, if it did.
    purpose: str = ""
    # The secrets that it has chosen to tell, and what it says in place of those that it keeps.
    telling: list[str] = []
    cover: str = ""
    is_hiding: bool = False
    # What sort of thing was just said. Only a small model is told.
    gist: Sort | None = None
    # The stock in sight, in words.
    here: list[str] = []
    lines: list[tuple[str, str]] = []
    turns_left: int = 2
    luck: int = 0

    def prompt(self) -> str:
        name, last = self.header.name, ", to end the talk" * (self.turns_left == 1)
        aim = [f"{name} wants a word with {self.other}, thinking: {self.purpose}"]
        # With no name in the cue, a small model answers someone whom it remembers talking to.
        cue = f"{name} replies to {self.other}{last}:"
        talk = up_to_a_reply(self.lines[-self.lines_shown :], cue)
        opening = [f"{name} {_OPENS.format(self.other)}"]
        return "\n".join([*self.known(), *aim * bool(self.purpose), *(talk or opening)])

    def with_a_reminder(self, prompt: str) -> str:
        # The first thing that is asked of one who came for a word is what it is about.
        has_just_come = self.purpose and len(self.lines) <= 2
        openly = _NO_IDEA if self.gist == ASKS_OF_OTHERS and not has_just_come else _FROM_FACTS
        is_unprompted = self.gist == REMARKS and not (has_just_come or self.telling)
        warily = _OWN_VIEW if is_unprompted else _TURNS_ASIDE
        hint = _EVADES if self.cover else warily if self.is_hiding else openly
        reminder = hint.format(self.header.name)
        return f"{prompt.removesuffix(':')}. {reminder}:" if self.lines else prompt

    def known(self) -> list[str]:
        name = self.header.name
        return [
            *super().known(),
            *([f"Left here now: {', '.join(self.here)}"] if self.here else []),
            *self.header.settled(),
            *[f'{name} {_HIDES.format(name)} "{self.cover}"'] * bool(self.cover),
            *(f"{name} has chosen to tell: {secret}" for secret in self.telling),
        ]

    def check(self, answer: Line | Remark) -> Line | Remark:
        line = self.header.spoken(answer.line)
        # A small model may say a whole earlier line again before it gets to what is new.
        for speaker, said in self.lines:
            if speaker == self.header.name and len(said) >= LONG_LINE:
                line = line.removeprefix(f"{said} ")
        may_repeat = self.may_repeat or self.turns_left == 1
        if (self.header.name, line) in self.lines and not may_repeat:
            raise Unusable("that was said already. Say something new, or end the talk")
        return super().check(answer.model_copy(update={"line": line}))


class SpeakInGroup(Speak):
    """`other` is whom the resident came up to, or else the last to speak."""

    answer = Remark
    instruction = (
        "Write what a person says next in a group: a sentence or two of plain speech, in "
        f"character. {_WHAT_THEY_KNOW} Then give the numbers of the facts that it uses; everyone, "
        "or the one person who should answer; and whether it awaits a reply or wraps up, or the "
        "person leaves."
    )
    hints = (
        "They give their own view or news, and answer what was said. They may disagree. They do "
        "not repeat themselves or others."
    )
    examples: ClassVar[Sequence[tuple[str, BaseModel]]] = (
        (
            "Yara (blunt)\n1. Yara works in the Lab\n2. The new rota would give her every night "
            'shift\nWith: Zeb, Quin\nMeeting about: the rota\nZeb says: "It is fair to all."\n'
            "Yara speaks:",
            Remark(
                line="It gives me every night shift. How is that fair, Zeb?",
                because=[2],
                to="Zeb",
            ),
        ),
        (
            "Quin (shy)\n1. Quin is the pilot\nWith: Yara, Zeb\nMeeting about: the rota\nQuin: I "
            'cannot fly tired.\nYara says: "The old one did well enough."\nQuin speaks:',
            Remark(
                line="In summer, maybe. Could we share the nights out?",
                to="Yara",
            ),
        ),
        (
            "Odo\n1. Odo minds the generator\nWith: Zeb, Vesna\nZeb: Cards at eight, then.\n"
            'Vesna says: "Suits me."\nOdo speaks:',
            Remark(
                line="Not for me, I have the generator. Enjoy it!",
                because=[1],
                talk=WRAPS_UP,
            ),
        ),
    )
    max_tokens = 180
    temperature = 0.5
    lines_shown = 16
    # A meeting gives a turn even to one who has nothing new to say.
    may_repeat = True

    others: list[str]
    # Those who would get to answer.
    addressable: list[str] = []
    comes_up: bool = False
    is_addressed: bool = False
    matter: str = ""

    def prompt(self) -> str:
        name, cue, only = self.header.name, self._cue(), ", ".join(self.choices()["to"])
        return "\n".join(
            [
                *self.known(),
                f"With: {', '.join(self.others)}",
                *([f"May speak to: {only}"] if self.addressable != self.others else []),
                *([f"Meeting about: {self.matter}"] if self.matter else []),
                *([f"{name} came over, thinking: {self.purpose}"] if self.purpose else []),
                *(up_to_a_reply(self.lines[-self.lines_shown :], cue) or [cue]),
            ]
        )

    def choices(self) -> dict[str, list[str]]:
        return {"to": [EVERYONE, *self.addressable]}

    def _cue(self) -> str:
        turn = f"replies to {self.other}" if self.is_addressed else "speaks"
        return f"{self.header.name} {f'speaks to {self.other}' if self.comes_up else turn}:"


class OpenMeeting(SpeakInGroup):
    """With only replies for examples, a small model opens as if all knew the story already."""

    instruction = (
        "Write how a person opens a meeting: up to five full sentences of plain speech, in "
        "character. They tell the others what they know of the matter, as to people who have heard "
        f"nothing yet, and give their view if they have one. {_WHAT_THEY_KNOW} Then give the "
        "numbers of the main facts used; everyone, or the one person who should answer; and "
        "whether it awaits a reply or wraps up."
    )
    hints = "They say so if they know nothing."
    examples = (
        (
            "Yara (blunt)\n1. Yara works in the Lab\n2. The chief has drawn up a new rota\n3. It "
            "gives her every night shift\n4. It starts in May\nWith: Zeb, Quin\nMeeting about: the "
            f"rota\nYara {_CHAIRS}",
            Remark(
                line="The chief has drawn up a new rota, which starts in May. It gives me every "
                "night shift, so I am against it.",
                because=[2, 3, 4],
            ),
        ),
        (
            'Quin (shy)\n1. Quin is the pilot\nQuin remembers:\n2. Odo said to Quin: "Six drums of '
            'fuel have leaked in the Hangar."\n3. Quin wrote home\nWith: Vesna\n'
            f"Meeting about: the fuel\nQuin {_CHAIRS}",
            Remark(
                line="Odo tells me that six drums of fuel have leaked in the Hangar. That is all I "
                "know so far.",
                because=[2],
            ),
        ),
    )
    max_tokens = 240

    def _cue(self) -> str:
        return f"{self.header.name} {_CHAIRS}"
