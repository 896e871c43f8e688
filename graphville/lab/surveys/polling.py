"""Puts one survey to those whom it is for, as they were at one moment."""

from collections.abc import Collection

from graphville.lab.past import Past
from graphville.lab.questioning.briefing import briefing
from graphville.lab.questioning.inquiry import Inquiry
from graphville.lab.surveys.kinds import kind_of
from graphville.lab.surveys.waves import Response, Wave
from graphville.minds.journal import Origin
from graphville.questions.survey import Poll
from graphville.scenario.surveys import Survey

RETRIEVED = 6


class Polling:
    """`hide` names the faculties whose memories are kept from the residents."""

    def __init__(
        self, past: Past, name: str, survey: Survey, inquiry: Inquiry, hide: Collection[str]
    ) -> None:
        self._past, self._name, self._survey = past, name, survey
        self._inquiry, self._hide = inquiry, hide
        named, described = set(survey.to or past.residents), past.roster.described
        people = {who: described[who].attributes for who in past.residents if who in named}
        self.asked = survey.chosen(people, past.settings.seed)
        self._responses: dict[str, Response] = {}

    async def ask(self, who: str) -> None:
        past, survey, seed = self._past, self._survey, self._past.settings.seed
        held = briefing(past, who, [survey.ask], RETRIEVED, self._hide)
        recalled = {"header": held.header, "memories": held.memories, "recalled": held.recalled}
        poll = kind_of(survey).question(recalled | {"question": survey.ask}, seed, who)
        said = await self._inquiry.measure(poll, Origin(past.ticks, who, "survey"))
        self._responses[who] = (
            Response(resident=who, missing="unusable")
            if said is None
            else Response(
                resident=who,
                answer=said.answer and poll.value(said.answer),
                reason=said.reason,
                missing=None if said.answer else "declined",
                because=[memory.id for memory in held.cited(said.because)],
            )
        )

    def wave(self) -> Wave:
        return Wave(
            name=self._name,
            time=self._past.now,
            survey=self._survey,
            mind=self._inquiry.mind_for(Poll),
            responses=[self._responses[who] for who in self.asked],
        )
