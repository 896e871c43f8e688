"""What a resident asks its mind: one file to a question, with its inputs, prompt and answer type.

A new question is listed here, and gets its answer without a model in `rules/mind.py`.
"""

from typing import Any

from graphville.minds.question import Question
from graphville.questions.attend import Attend
from graphville.questions.believe import Believe
from graphville.questions.carries import Carries
from graphville.questions.confide import Confide
from graphville.questions.day_plan import DayPlan, Replan
from graphville.questions.deal import Deal, Details
from graphville.questions.debrief import Debrief
from graphville.questions.decide import DecideOnEvent, DecideOnPeople
from graphville.questions.decompose import Decompose
from graphville.questions.discuss import Discuss, OpenMeeting
from graphville.questions.focus import Focus
from graphville.questions.importance import Importance
from graphville.questions.insights import Insights
from graphville.questions.intend import Intend, IntendAfterTalk
from graphville.questions.interview import Interview
from graphville.questions.judge import Judge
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

QUESTIONS: tuple[type[Question[Any]], ...] = (
    KnowOneself, Secrets, Summary, Intend, IntendAfterTalk, DayPlan, Replan, Decompose,
    DecideOnPeople, DecideOnEvent, Confide, Speak, Debrief, Focus, Insights, Importance, Locate,
    ObjectUse, Carries, Interview, Poll, Verify, Believe, Judge, Deal, Details,
    Discuss, OpenMeeting, Recap, Attend, Vote, Message,
)  # fmt: skip
# One settings file may serve towns and teams, so a town accepts routes for these too.
TEAM_KINDS = (
    "use_tool", "choose", "choose_several", "solve", "write", "rate", "lesson", "distil",
    "annotate", "evolve",
)  # fmt: skip
_NAMES = (name for question in QUESTIONS for name in (question.kind, question.also_routed_as))
KINDS = tuple(dict.fromkeys([*filter(None, _NAMES), *TEAM_KINDS]))
