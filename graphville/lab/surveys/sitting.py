"""Takes one person through a questionnaire. Every survey and every validation goes through here."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from graphville.chance import number, pick_weighted
from graphville.lab.questioning.inquiry import RULES, Inquiry, model_for
from graphville.lab.surveys.conditions import holds
from graphville.lab.surveys.drawing import drawn_by, odds_of
from graphville.lab.surveys.kinds import Kind, kind_of
from graphville.lab.surveys.simplifying import ANYONE
from graphville.lab.surveys.waves import Response
from graphville.minds.journal import Origin
from graphville.minds.odds import MOST_OPTIONS, tempered
from graphville.questions.survey import Guess, Pick, Said
from graphville.scenario.contact_details import MASK
from graphville.scenario.questionnaire import (
    BETWEEN,
    PIPED,
    Questionnaire,
    SurveyQuestion,
    SurveyStep,
    each_step,
)
from graphville.scenario.selection import as_list
from graphville.text.words import one_line

# The fields of a question that say who is asked, and the memories that some numbers cite.
Briefed = tuple[dict[str, Any], Callable[[Sequence[int]], list[str]]]


class Respondent(Protocol):
    """Conditions can test its `values`. Those that are `private` are never piped into a text.
    Its `position` among all respondents keeps a randomiser's arms even."""

    name: str
    position: int
    origin: Origin
    values: dict[str, str]
    private: set[str]

    async def brief(self, question: str, inquiry: Inquiry) -> Briefed: ...

    async def reads(self, text: str, inquiry: Inquiry) -> bool:
        """Whether it is shown a text that is the same for everyone."""

    def is_asked(self, question: str) -> bool:
        """Otherwise it has answered already, and any answer is among its values."""

    def arms_in(self, shuffle: SurveyStep) -> list[str]:
        """The arms that it is known to have had, in their order."""


@dataclass
class Sitting:
    """With `is_anyone`, nothing is known of the respondent, so one reply can serve many.
    A real person who answered a later question was not screened out, and has `may_end` false."""

    questionnaire: Questionnaire
    respondent: Respondent
    inquiry: Inquiry
    is_anyone: bool = False
    may_end: bool = True
    responses: dict[str, Response] = field(default_factory=dict)
    # By the name of each randomiser, the arms that it gave.
    arms: dict[str, list[str]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._values, self._private = dict(self.respondent.values), set(self.respondent.private)
        self._seed, self._shown = self.inquiry.settings.seed, set[str]()
        self._opening: list[str] = []
        self._so_far: list[Said] = []
        self._has_begun = False

    async def take(self) -> None:
        async with self.inquiry.in_a_row():
            await self._steps(self.questionnaire.questions, varies=False)

    async def _steps(self, steps: Sequence[SurveyStep], varies: bool) -> bool:
        """False if the questionnaire ends here. What `varies` is not shown to everyone."""
        for step in steps:
            if step.when and not holds(step.when, self._values, self._shown):
                continue
            self._shown.add(step.name or "")
            own = varies or bool(step.when or step.pick or step.piped())
            if step.show and (own or await self.respondent.reads(step.show, self.inquiry)):
                self._so_far.append((self._piped(step.show), ""))
                self._has_begun |= own
            for key, value in (step.set or {}).items():
                self._set(key, self._piped(value))
            for name, question in step.parts(step.name or "").items():
                await self._come_to(name, question)
            if own and step.ask and self.questionnaire.remember is False:
                # Its words may be the treatment that a later question measures.
                was_asked = any(name in self.responses for name in step.parts(step.name or ""))
                self._so_far += [(self._piped(step.ask), "")] * was_asked
            if step.end and self.may_end:
                return False
            if not await self._steps(step.block or self._shuffled(step), own):
                return False
        return True

    def _shuffled(self, step: SurveyStep) -> list[SurveyStep]:
        """Each run of as many people as there are arms gets every arm in every place."""
        if not (arms := step.arms):
            return []
        run, turn = divmod(self.respondent.position, len(arms))
        order = sorted(arms, key=lambda arm: number(self._seed, step.name, run, arm))
        order = [*self.respondent.arms_in(step), *order[turn:], *order[:turn]]
        self.arms[step.name or ""] = given = list(dict.fromkeys(order))[: step.pick]
        self._set(step.name or "", BETWEEN.join(given))
        return [arms[arm] for arm in given]

    async def _come_to(self, name: str, question: SurveyQuestion) -> None:
        self._shown.add(name)
        if not self.respondent.is_asked(name):
            if not self._has_begun:
                self._opening, self._so_far = [text for text, _ in self._so_far], []
            self._has_begun = True
            return
        self._has_begun, ask = True, self._piped(question.ask)
        self.responses[name] = response = await self._answer(name, kind_of(question), ask)
        answer = response.answer
        said = f"{answer:.12g}" if isinstance(answer, float) else "" if answer is None else answer
        self._set(name, self._piped(str(said)))
        if self.questionnaire.remember is not False:
            self._so_far.append((ask, self._values[name].replace(BETWEEN, ", ") or "(no answer)"))

    async def _answer(self, name: str, kind: Kind, ask: str) -> Response:
        who, seed, inquiry = self.respondent.name, self._seed, self.inquiry
        briefed, cited = await self.respondent.brief(ask, inquiry)
        briefed |= {"opening": self._opening, "so_far": list(self._so_far), "question": ask}
        # The rules read a resident's memories, and have no probabilities for them.
        draw = bool(self.questionnaire.draw) and not (
            "header" in briefed and inquiry.mind_for(Pick) == RULES
        )
        if draw and 0 < len(outcomes := kind.outcomes(seed, who)) <= MOST_OPTIONS:
            asked = drawn_by(inquiry.settings)(**briefed, options=list(map(self._piped, outcomes)))
            by_letter = dict(zip(asked.lettered, outcomes.values(), strict=True))
            if isinstance(asked, Pick):
                return await self._picked(name, asked, by_letter)
            if odds := await odds_of(asked, self._origin_of(asked), inquiry):
                return self._drawn(name, odds, by_letter)
        poll = kind.question(briefed, seed, who, draw)
        options = {self._piped(option): option for option in poll.options}
        ends = {"labels": tuple(map(self._piped, kind.survey.labels))} if kind.survey.labels else {}
        poll = poll.model_copy(update={"options": list(options), **ends})
        origin = ANYONE if self.is_anyone and not draw else self.respondent.origin
        if (said := await inquiry.measure(poll, origin)) is None:
            return Response(resident=who, missing="unusable")
        parts: list[str] = as_list(said.answer or [])
        text = BETWEEN.join(options.get(part, part) for part in parts)
        return Response(
            resident=who,
            answer=kind.read(text) if text else None,
            reason=said.reason,
            missing=None if text else "declined",
            because=cited(said.because),
        )

    def _origin_of(self, guess: Guess) -> Origin:
        """People from a table who are shown the same share a reply."""
        return self.respondent.origin if guess.header and not self.is_anyone else ANYONE

    async def _picked(self, name: str, pick: Pick, by_letter: dict[str, Any]) -> Response:
        who, origin, inquiry = self.respondent.name, self.respondent.origin, self.inquiry
        said = await inquiry.measure(pick, ANYONE) if self.is_anyone else None
        if not (said and said.odds):
            said = await inquiry.measure(pick, origin)
        if said is None:
            return Response(resident=who, missing="unusable")
        if not said.odds:
            return Response(resident=who, answer=by_letter[said.answer])
        return self._drawn(name, said.odds, by_letter)

    def _drawn(self, name: str, odds: dict[str, float], by_letter: dict[str, Any]) -> Response:
        who, model = self.respondent.name, model_for(self.inquiry.settings, Pick)
        odds = tempered(odds, model.temperature if model else None)
        possible = {by_letter[letter]: p for letter, p in odds.items() if p > 0}
        return Response(
            resident=who,
            # One person keeps one lot for a question, so an answer changes only if its odds do.
            answer=pick_weighted(possible, self._seed, "answer", who, name),
            probabilities={str(answer): float(f"{p:.4g}") for answer, p in possible.items()},
        )

    def _set(self, name: str, value: str) -> None:
        self._values[name] = value
        self._private.discard(name)

    def _piped(self, text: str) -> str:
        def value(name: str) -> str:
            said = self._values.get(name, "").replace(BETWEEN, ", ")
            return MASK if said and name in self._private else said

        return one_line(PIPED.sub(lambda found: value(found[1].strip().lower()), text))


def treatments(questionnaire: Questionnaire) -> list[SurveyStep]:
    """The randomisers that give each person only some of their arms."""
    steps = each_step(questionnaire.questions)
    return [step for step in steps if step.pick and step.pick < len(step.arms)]
