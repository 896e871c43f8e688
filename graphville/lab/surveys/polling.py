"""Puts one survey to those whom it is for, as they were at one moment."""

from collections.abc import Collection
from dataclasses import dataclass

from graphville.lab.past import Past
from graphville.lab.questioning.briefing import briefing
from graphville.lab.questioning.inquiry import Inquiry
from graphville.lab.surveys.sitting import Briefed, Sitting, treatments
from graphville.lab.surveys.waves import Response, Wave
from graphville.minds.journal import Origin
from graphville.questions.survey import Poll
from graphville.scenario.questionnaire import SurveyStep
from graphville.scenario.surveys import Survey

RETRIEVED = 6


@dataclass
class _Resident:
    past: Past
    name: str
    position: int
    hide: Collection[str]

    def __post_init__(self) -> None:
        scenario = self.past.log.setup.scenario
        self.origin = Origin(self.past.ticks, self.name, "survey")
        self.values = self.past.roster.described[self.name].attributes
        self.private = {*scenario.hold_out, *scenario.groups}

    async def brief(self, question: str, inquiry: Inquiry) -> Briefed:
        held = briefing(self.past, self.name, [question], RETRIEVED, self.hide)
        fields = {"header": held.header, "memories": held.memories, "recalled": held.recalled}
        return fields, lambda numbers: [memory.id for memory in held.cited(numbers)]

    async def reads(self, text: str, inquiry: Inquiry) -> bool:
        return True

    def is_asked(self, question: str) -> bool:
        return True

    def arms_in(self, shuffle: SurveyStep) -> list[str]:
        return []


class Polling:
    """`hide` names the faculties whose memories are kept from the residents."""

    def __init__(
        self, past: Past, name: str, survey: Survey, inquiry: Inquiry, hide: Collection[str]
    ) -> None:
        self._past, self._name, self._survey = past, name, survey
        self._inquiry, self._hide = inquiry, hide
        self._questionnaire = survey.questionnaire(name)
        named, described = set(survey.to or past.residents), past.roster.described
        people = {who: described[who].attributes for who in past.residents if who in named}
        self.asked = survey.chosen(people, past.settings.seed)
        self._positions = {who: position for position, who in enumerate(described)}
        self._responses: dict[str, dict[str, Response]] = {}

    async def ask(self, who: str) -> None:
        resident = _Resident(self._past, who, self._positions[who], self._hide)
        sitting = Sitting(self._questionnaire, resident, self._inquiry)
        await sitting.take()
        names = (step.name or "" for step in treatments(self._questionnaire))
        arms = {name: sitting.arms[name] for name in names if name in sitting.arms} or None
        self._responses[who] = {
            self._survey.wave_name(self._name, name): response.model_copy(update={"arms": arms})
            for name, response in sitting.responses.items()
        }

    def waves(self) -> list[Wave]:
        """One for each question, with those who came to it."""
        given = [self._responses[who] for who in self.asked]
        return [
            Wave(
                name=name,
                part_of=self._name if name != self._name else None,
                time=self._past.now,
                survey=self._survey.narrowed_to(question),
                mind=self._inquiry.mind_for(Poll),
                responses=[own[name] for own in given if name in own],
            )
            for name, question in self._survey.asked(self._name).items()
        ]
