"""What is in a town of this description? Asked by `new`, and never during a run.

Each rule answers with nothing, which leaves that part to be drawn from the stock.
"""

import re
from typing import Annotated

from pydantic import BaseModel

from graphville.minds.grammar import Case, Rows, Shape
from graphville.minds.question import Embed, Question, Unusable
from graphville.text.words import phrase

_FARM = "a hill village of sheep farmers"
_WORD = Shape("[A-Z] [a-z']{1,14}")
_TITLE = Shape(f'{_WORD} (" " {_WORD}){{0,2}}')
_NOUN = Shape('[a-z]{2,14} (" " [a-z]{2,14}){0,2}')
_NAME = re.compile(r"[^\W\d_][\w' .-]{1,39}")


class Site(BaseModel):
    name: Annotated[str, _TITLE]
    things: Annotated[list[str], Shape(f'{_NOUN} (", " {_NOUN}){{2,2}}')]


class Sites(BaseModel):
    places: list[Site]


class InventPlaces(Question[Sites]):
    kind = "invent_places"
    answer = Sites
    instruction = (
        "Invent, in English, the places where the people of a setting work, eat and meet. Give "
        "each a short name, and three pieces of furniture or equipment. Leave out homes."
    )
    examples = (
        (
            f"Setting: {_FARM}\n3 places:",
            Sites(
                places=[
                    Site(name="Drovers Inn", things=["bar", "long table", "fireplace"]),
                    Site(name="Shearing Barn", things=["wool press", "workbench", "sheep pen"]),
                    Site(name="Feed Store", things=["counter", "shelves", "scales"]),
                ]
            ),
        ),
    )
    max_tokens = 300
    temperature = 0.6

    setting: str
    count: int

    def prompt(self) -> str:
        return f"Setting: {self.setting}\n{self.count} places:"

    def cases(self) -> list[Case]:
        return [{"places": [Rows(fewest=self.count, most=self.count)]}]

    def check(self, answer: Sites) -> Sites:
        sites = {
            site.name.casefold(): Site(name=site.name, things=_named(site.things))
            for site in answer.places
            if _NAME.fullmatch(site.name)
        }
        if len(sites) < 2:
            raise Unusable("it names fewer than two places")
        return Sites(places=list(sites.values())[: self.count])

    def rule(self, embed: Embed) -> Sites:
        return Sites(places=[])


class Character(BaseModel):
    name: Annotated[str, Shape(f'{_WORD} " " {_WORD}')]
    job: Annotated[str, _NOUN]
    traits: Annotated[list[str], Shape('[a-z]{2,14} ", " [a-z]{2,14}')]
    project: str


class InventResident(Question[Character]):
    kind = "invent_resident"
    answer = Character
    instruction = (
        "Invent, in English, a person who belongs in a setting: a first and last name that nobody "
        "there has, a job at the workplace, two traits, and a personal project that starts with "
        "a verb in -ing."
    )
    examples = (
        (
            f"Setting: {_FARM}\nAlready there: Gwen Pryce (shepherd)\nWorkplace: Shearing Barn",
            Character(
                name="Huw Bevan",
                job="shearer",
                traits=["gruff", "loyal"],
                project="training a young sheepdog for the county trials",
            ),
        ),
    )
    max_tokens = 80
    temperature = 0.8

    setting: str
    others: dict[str, str]
    workplace: str

    def prompt(self) -> str:
        others = ", ".join(f"{name} ({job})" for name, job in self.others.items()) or "nobody"
        return f"Setting: {self.setting}\nAlready there: {others}\nWorkplace: {self.workplace}"

    def check(self, answer: Character) -> Character:
        if not (_NAME.fullmatch(answer.name) and _NAME.fullmatch(answer.job)):
            raise Unusable("the name or the job is not a few plain words")
        if answer.name.split()[0].casefold() in (n.split()[0].casefold() for n in self.others):
            raise Unusable("the name is taken")
        job = re.sub(r"^(?:an?|the) ", "", answer.job.lower())
        project = _clause(answer.project) if re.match(r"\w+ing\b", answer.project) else ""
        return Character(
            name=answer.name, job=job, traits=_named(answer.traits), project=phrase(project)
        )

    def rule(self, embed: Embed) -> Character:
        return Character(name="", job="", traits=[], project="")


class Stirrings(BaseModel):
    town: Annotated[str, _TITLE]
    dwelling: Annotated[str, _WORD]
    occasion: Annotated[str, _NOUN]
    rumour: str


class InventNews(Question[Stirrings]):
    kind = "invent_news"
    answer = Stirrings
    instruction = (
        "Invent, in English, for a setting: its name, one word for a dwelling there, a social "
        "occasion of two or three words that someone might host, and a rumour in one sentence."
    )
    examples = (
        (
            f"Setting: {_FARM}",
            Stirrings(
                town="High Fell",
                dwelling="Farmhouse",
                occasion="lambing supper",
                rumour="a wolf was seen above the north pasture",
            ),
        ),
    )
    max_tokens = 80
    temperature = 0.6

    setting: str

    def prompt(self) -> str:
        return f"Setting: {self.setting}"

    def check(self, answer: Stirrings) -> Stirrings:
        if not all(map(_NAME.fullmatch, (answer.town, answer.dwelling, answer.occasion))):
            raise Unusable("the names are not a few plain words")
        if len(answer.rumour.split()) < 4:
            raise Unusable("the rumour is not a sentence")
        rumour = re.sub(r"^(?:An?|The|Someone|There)\b", lambda m: m[0].lower(), answer.rumour)
        occasion = re.sub(r"(?i)^(?:an?|the) ", "", answer.occasion)
        return answer.model_copy(update={"occasion": occasion, "rumour": _clause(rumour)})

    def rule(self, embed: Embed) -> Stirrings:
        return Stirrings(town="", dwelling="", occasion="", rumour="")


def _named(things: list[str]) -> list[str]:
    return list(dict.fromkeys(thing.lower() for thing in things if _NAME.fullmatch(thing)))[:6]


def _clause(text: str) -> str:
    return re.split(r"[;.!](?: |$)", text)[0]
