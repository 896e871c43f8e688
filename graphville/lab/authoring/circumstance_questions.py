"""What do a respondent's answers say of their life? Asked by `new`, and never during a run."""

from collections.abc import Mapping, Sequence
from typing import Literal

from pydantic import BaseModel

from graphville.lab.authoring.stock import workplaces
from graphville.minds.question import A, Embed, Question, Unusable
from graphville.rules import circumstances as rules
from graphville.text.words import clip

NOWHERE, LONGEST_ROLE, LARGEST_HOUSEHOLD = "none", 80, 99


class Topic(BaseModel):
    topic: Literal["age", "sex", "work", "household", "other"]


class ReadColumn(Question[Topic]):
    kind = "read_column"
    answer = Topic
    instruction = (
        "You see a column of a table of people. Say what it tells of the person themselves: their "
        "age; their sex; their work, which is their job or whether they have one; their household, "
        "which is how many they live with, or whom; or other. An opinion, an income or a fact "
        "about a relative is other."
    )
    examples = (
        ("Column: Beruf\nValues: Bäcker; Rentnerin", Topic(topic="work")),
        ("Column: Do you enjoy your job?\nValues: A lot; Not much", Topic(topic="other")),
        ("Column: persons at address\nValues: 1; 4; 2", Topic(topic="household")),
        ("Column: Age of your eldest child\nValues: 7; 31", Topic(topic="other")),
        ("Column: edad\nValues: 44; 19", Topic(topic="age")),
    )
    max_tokens = 12

    heading: str
    values: list[str]

    def prompt(self) -> str:
        values = "; ".join(clip(value, 60) for value in self.values)
        return f"Column: {clip(self.heading, 400)}\nValues: {values}"

    def rule(self, embed: Embed) -> Topic:
        return Topic.model_validate({"topic": rules.topic_of(self.heading, self.values)})


class OfAnswers(Question[A]):
    answers: dict[str, str]

    def prompt(self) -> str:
        return "\n".join(f"{clip(k, 400)}: {clip(v, 200)}" for k, v in self.answers.items())


class Job(BaseModel):
    workplace: str
    role: str | None = None


class ReadJob(OfAnswers[Job]):
    kind = "read_job"
    answer = Job
    instruction = (
        "From a person's answers, choose the listed place that best fits where they now work or "
        "study, or none if they do neither or it is not said. Then give their role in a few "
        "English words that complete 'This person is ...', if the answers tell it. Invent nothing."
    )
    examples = (
        (
            "status: part time\ntrade: tornero\nPlaces: Inn, Works, Offices, none",
            Job(workplace="Works", role="a lathe operator"),
        ),
        (
            "status: drawing a pension\ntrade: innkeeper\nPlaces: Inn, Works, Offices, none",
            Job(workplace=NOWHERE, role="a retired innkeeper"),
        ),
        ("In paid work?: yes\nPlaces: Inn, Works, Offices, none", Job(workplace="Offices")),
    )
    max_tokens = 40

    def prompt(self) -> str:
        return f"{super().prompt()}\nPlaces: {', '.join(self.choices()['workplace'])}"

    def choices(self) -> Mapping[str, Sequence[str]]:
        return {"workplace": [*workplaces(), NOWHERE]}

    def check(self, answer: Job) -> Job:
        if answer.workplace not in self.choices()["workplace"]:
            raise Unusable("the workplace is not one of the listed places")
        return Job(workplace=answer.workplace, role=answer.role and clip(answer.role, LONGEST_ROLE))

    def rule(self, embed: Embed) -> Job:
        role, workplace = rules.job_of(self.answers)
        return Job(workplace=workplace or NOWHERE, role=clip(role, LONGEST_ROLE))


class Household(BaseModel):
    size: int
    with_family: bool


class ReadHousehold(OfAnswers[Household]):
    kind = "read_household"
    answer = Household
    instruction = (
        "From a person's answers, give how many people live in their home, counting the person, "
        "or 0 if that is not said. Then say whether they live with a partner or other family."
    )
    examples = (
        ("others at home: 2\nstatus: single", Household(size=3, with_family=False)),
        ("état civil: mariée", Household(size=0, with_family=True)),
        ("Who shares your home?: Nobody", Household(size=1, with_family=False)),
    )
    max_tokens = 24

    def check(self, answer: Household) -> Household:
        if not 0 <= answer.size <= LARGEST_HOUSEHOLD:
            raise Unusable(f"the size should be from 0 to {LARGEST_HOUSEHOLD}")
        return answer

    def rule(self, embed: Embed) -> Household:
        size, with_family = rules.household_of(self.answers)
        return Household(size=size, with_family=with_family)


class Sex(BaseModel):
    sex: Literal["female", "male", "other"]


class ReadSex(OfAnswers[Sex]):
    kind = "read_sex"
    answer = Sex
    instruction = (
        "A person needs a first name that fits their answer. Say whether it is female, male or "
        "other. A bare code is other."
    )
    examples = (("Geschlecht: weiblich", Sex(sex="female")), ("v12: 2", Sex(sex="other")))
    max_tokens = 12

    def rule(self, embed: Embed) -> Sex:
        return Sex.model_validate({"sex": rules.sex_of(list(self.answers.values()))})
