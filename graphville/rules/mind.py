"""Sends each question to its rule."""

from collections.abc import Callable
from typing import Any

from graphville.minds.question import A, Embed, Question
from graphville.questions.attend import Attend
from graphville.questions.believe import Believe
from graphville.questions.carries import Carries
from graphville.questions.confide import Confide
from graphville.questions.day_plan import DayPlan, Replan
from graphville.questions.deal import Deal
from graphville.questions.debrief import Debrief
from graphville.questions.decide import DecideOnEvent, DecideOnPeople
from graphville.questions.decompose import Decompose
from graphville.questions.discuss import Discuss, OpenMeeting
from graphville.questions.focus import Focus
from graphville.questions.importance import Importance
from graphville.questions.insights import Insights
from graphville.questions.intend import Intend, IntendAfterTalk
from graphville.questions.interview import Interview
from graphville.questions.know_oneself import KnowOneself
from graphville.questions.locate import Locate
from graphville.questions.message import Message
from graphville.questions.object_use import ObjectUse
from graphville.questions.recap import Recap
from graphville.questions.secrets import Secrets
from graphville.questions.speak import Speak
from graphville.questions.summary import Summary
from graphville.questions.survey import Poll
from graphville.questions.verify import Verify
from graphville.questions.vote import Vote
from graphville.rules.answers import (
    dealing,
    deciding,
    groups,
    listening,
    oneself,
    opining,
    planning,
    reflecting,
    speaking,
    testifying,
    verifying,
)
from graphville.rules.reader import Directory, Reader

_RULES: dict[type[Question[Any]], Callable[[Any, Reader], Any]] = {
    KnowOneself: oneself.know_oneself,
    Secrets: oneself.secrets,
    Summary: oneself.summary,
    Importance: oneself.importance,
    Interview: testifying.interview,
    Poll: opining.opinion,
    Verify: verifying.verify,
    Believe: verifying.believe,
    DayPlan: planning.day_plan,
    Replan: planning.replan,
    Decompose: planning.decompose,
    Locate: planning.locate,
    ObjectUse: planning.object_use,
    DecideOnPeople: deciding.on_people,
    DecideOnEvent: deciding.on_event,
    Deal: dealing.deal,
    Carries: deciding.carries,
    Discuss: groups.discuss,
    OpenMeeting: groups.discuss,
    Recap: groups.recap,
    Attend: groups.attend,
    Vote: groups.vote,
    Message: groups.message,
    Confide: speaking.confide,
    Speak: speaking.speak,
    Intend: listening.intend,
    IntendAfterTalk: listening.intend,
    Debrief: listening.debrief,
    Focus: reflecting.focus,
    Insights: reflecting.insights,
}


class RulesMind:
    """A question that is not a resident's own, such as a plug-in's, brings its rule with it."""

    def __init__(self, town: Directory, embed: Embed, min_turns: int) -> None:
        self.reader = Reader(town, embed, min_turns)

    def __call__(self, question: Question[A]) -> A:
        rule = _RULES.get(type(question))
        answer: A = rule(question, self.reader) if rule else question.rule(self.reader.embed)
        return answer
