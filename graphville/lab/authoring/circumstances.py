"""Has the mind read each person's age, work and household from their attributes."""

from collections import defaultdict
from collections.abc import Sequence

from graphville.chance import pick
from graphville.lab.authoring.asking import Asker
from graphville.lab.authoring.circumstance_questions import (
    NOWHERE,
    OfAnswers,
    ReadColumn,
    ReadHousehold,
    ReadJob,
    ReadSex,
)
from graphville.lab.authoring.population import Population
from graphville.lab.authoring.stock import ADULT, Given, Job
from graphville.minds.question import A
from graphville.scenario.tables.numbers import ages_in
from graphville.scenario.tables.table import listing

SHOWN_VALUES = 10


async def read_circumstances(population: Population, seed: int, asker: Asker) -> None:
    """Like answers are read once. Nothing that is held out is read."""
    people, keys = population.people, await _columns_by_topic(population, asker)

    def answers(topic: str) -> list[dict[str, str]]:
        own = ({k: p.attributes[k] for k in keys[topic] if k in p.attributes} for p in people)
        return list(map(population.known, own))

    async def read(topic: str, question: type[OfAnswers[A]]) -> list[A | None]:
        questions = [question(answers=own) if own else None for own in answers(topic)]
        return await asker.each(questions, f"Reading the answers on {topic}")

    _take_ages(people, answers("age"), seed)
    jobs, homes = await read("work", ReadJob), await read("household", ReadHousehold)
    sexes = await read("sex", ReadSex)
    for person, job, home, sex in zip(people, jobs, homes, sexes, strict=True):
        if job:
            role = (job.role or "").replace(";", ",")
            person.job = Job(role, "" if job.workplace == NOWHERE else job.workplace)
        elif keys["work"]:
            person.job = Job()
        if home:
            person.household_size, person.has_family = home.size, home.with_family
        person.sex = sex.sex if sex else ""
    found = [f"{topic} from {listing(names)}" for topic, names in keys.items() if names]
    if found:
        population.notes.append(f"{asker.name} read {'; '.join(found)}.")
    if people[0].is_a_row and not keys["work"]:
        population.notes.append(f"{asker.name} found no column on work, so jobs are made up.")


async def _columns_by_topic(population: Population, asker: Asker) -> dict[str, list[str]]:
    values: dict[str, dict[str, None]] = defaultdict(dict)
    for person in population.people:
        for key, value in person.attributes.items():
            if key not in population.hold_out and len(values[key]) < SHOWN_VALUES:
                values[key][value] = None
    columns = [
        ReadColumn(heading=population.wording.get(key, key), values=list(shown))
        for key, shown in values.items()
    ]
    keys: dict[str, list[str]] = {"age": [], "sex": [], "work": [], "household": []}
    for key, found in zip(values, await asker.each(columns, "Reading the columns"), strict=True):
        if found and found.topic in keys:
            keys[found.topic].append(key)
    return keys


def _take_ages(people: Sequence[Given], answers: Sequence[dict[str, str]], seed: int) -> None:
    """A column in which nobody is grown up holds codes."""
    bands = [next(filter(None, map(ages_in, each.values())), None) for each in answers]
    if any(band and band[-1] >= ADULT for band in bands):
        for position, (person, band) in enumerate(zip(people, bands, strict=True)):
            if band and person.age is None:
                person.age = pick(band, seed, "years", position)
