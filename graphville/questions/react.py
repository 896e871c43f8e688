"""Does something that the resident sees call for action?"""

from pydantic import BaseModel

from graphville.language import cues
from graphville.minds import grammar
from graphville.minds.question import Embed, Question, Unusable
from graphville.questions.inputs import Persona, bullets
from graphville.text.phrases import worded
from graphville.text.words import any_of, capitalised, phrase, the

_REMEDIES = (
    (
        any_of("fire, burning, ablaze, flames, smoking, smoke, 火, 烧, 烟"),
        "putting out the fire on {}",
        "safe",
    ),
    (
        any_of("leak\\w*, flood\\w*, overflowing, dripping, burst, 漏, 淹, 溢, 滴水"),
        "stopping the leak in {}",
        "mended",
    ),
    (any_of("dirty, filthy, spil\\w+, mouldy, rotten, 脏, 洒了, 霉, 烂"), "cleaning {}", "clean"),
    (any_of("empty, 空"), "refilling {}", "full"),
)


class Reaction(BaseModel):
    problem: bool
    action: str
    state_after: str


class React(Question[Reaction]):
    kind = "react"
    answer = Reaction
    instruction = (
        "Someone notices an object. Say whether it is a problem, what they do about it "
        "(starting with -ing), and the object's state afterwards."
    )
    examples = (
        (
            "Ann sees: The tap is leaking.",
            Reaction(problem=True, action="tightening the tap", state_after="fixed"),
        ),
        (
            "Bob sees: The lamp is switched on.",
            Reaction(problem=False, action="carrying on", state_after="switched on"),
        ),
    )

    who: Persona
    thing: str
    state: str
    memories: list[str]

    def prompt(self) -> str:
        seen = f"{self.who.short} sees: {capitalised(the(self.thing))} is {self.state}."
        return "\n".join([*bullets(f"{self.who.short} knows:", self.memories), seen])

    def grammar(self) -> str:
        state = f"[a-z]{{2,14}} {grammar.words(2)}"
        return f" {grammar.BAR} ".join([grammar.YES_OR_NO, grammar.doing(), state])

    def check(self, answer: Reaction) -> Reaction:
        if not answer.problem:
            return answer
        after = phrase(answer.state_after)
        if after == self.state or cues.is_alarming(after):
            raise Unusable("the action leaves the problem as it was")
        return Reaction(problem=answer.problem, action=phrase(answer.action), state_after=after)

    def rule(self, embed: Embed) -> Reaction:
        if not cues.is_trouble(self.state):
            return Reaction(problem=False, action=worded("carrying on"), state_after=self.state)
        remedies = (remedy for signs, *remedy in _REMEDIES if signs.search(self.state))
        action, after = next(remedies, ("seeing to {}", "in order"))
        return Reaction(
            problem=True, action=worded(action, the(self.thing)), state_after=worded(after)
        )
