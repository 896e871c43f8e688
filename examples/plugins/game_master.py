"""A game master: residents attempt what they like, and a model judges what comes of it."""

from pydantic import BaseModel

from graphville import Me, Plugin, Question

plugin = Plugin("game_master")


class Attempt(BaseModel):
    what: str


class Verdict(BaseModel):
    reason: str
    succeeds: bool
    outcome: str
    uses_up: str


class Adjudicate(Question[Verdict]):
    instruction = (
        "You are a game master. Judge a person's attempt by what they have and where they are. "
        "Give your reason, whether it succeeds, what those nearby see happen, and the item that "
        "it uses up, or nothing."
    )
    who: str
    where: str
    has: dict[str, int]
    attempt: str

    def prompt(self):
        has = ", ".join(f"{count} {item}" for item, count in self.has.items()) or "nothing"
        return f"{self.who} is at {self.where}, and has {has}.\nAttempt: {self.attempt}"

    def choices(self):
        return {"uses_up": [*self.has, "nothing"]}

    def rule(self, embed):
        return Verdict(reason="nobody can judge it", succeeds=False, outcome="", uses_up="nothing")


@plugin.action(Attempt)
def try_something(attempt, scene):
    """Attempt anything else, in your own words."""
    scene.tell(f"{scene.resident} attempts this: {attempt.what}")


@plugin.node(after="deal")
async def game_master(me: Me):
    for memory in me.new_memories:
        _, is_mine, what = memory.text.partition(f"{me.name} attempts this: ")
        if is_mine and memory.kind == "observation":
            verdict = await me.ask(
                Adjudicate(who=me.name, where=me.address, has=me.has, attempt=what)
            )
            me.attempt("carry_out", because=[memory], **verdict.model_dump())


@plugin.action(Verdict, offered=False)
def carry_out(verdict, scene):
    if not verdict.succeeds:
        return verdict.reason
    if verdict.uses_up != "nothing":
        scene.move(verdict.uses_up, 1, source=scene.resident)
    scene.tell(verdict.outcome)
    return None
