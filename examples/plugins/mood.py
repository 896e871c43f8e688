"""Residents have moods, which colour what they say and plan.

graphville run --plugin examples/plugins/mood.py
"""

from typing import Literal

from pydantic import BaseModel

from graphville import Me, Plugin, Question

plugin = Plugin("mood")


class Mood(BaseModel):
    feeling: Literal["calm", "cheerful", "worried", "cross"] = "calm"


class Feel(Question[Mood]):
    instruction = "Say how the person feels after what has happened."
    name: str
    happened: str

    def prompt(self):
        return f"{self.happened}\nHow does {self.name} feel?"

    def rule(self, embed):
        """With no model: the feeling whose causes are nearest in meaning."""
        causes = {"cheerful": "an invitation, a friend, good news", "worried": "danger, a mishap"}
        happened, *meanings = embed([self.happened, *causes.values()])
        return Mood(feeling=max(zip(meanings @ happened, causes, strict=True))[1])


@plugin.node(after="perceive")
async def mood(me: Me):
    state = me.state(Mood)
    for memory in [m for m in me.new_memories if m.importance >= 6 and m.kind != "seed"][-1:]:
        feeling = (await me.ask(Feel(name=me.name, happened=memory.text))).feeling
        if feeling != state.feeling:
            state.feeling, me.manner = feeling, f"feeling {feeling}"
            await me.remember(f"{me.name} feels {feeling}", because=[memory], importance=4)
