"""The hours of a long activity and the steps of each hour, in one call instead of one for each."""

from pydantic import BaseModel, Field

from graphville.minds import grammar
from graphville.minds.question import Embed, Question
from graphville.questions.decompose import Decompose, Parts


class Hour(BaseModel):
    part: str
    steps: list[str] = Field(max_length=24)


class Hours(BaseModel):
    hours: list[Hour] = Field(min_length=1, max_length=24)


class Outline(Question[Hours]):
    """An hour that is left without steps is broken down when it comes."""

    kind = Decompose.kind
    answer = Hours
    instruction = (
        "Split an activity into hours, and each hour into steps, in order: "
        "a few words each, starting with -ing."
    )
    examples = (
        (
            "Ann is a miller.\n2 hours of running the mill, 2 steps each:",
            Hours(
                hours=[
                    Hour(part="grinding wheat", steps=["weighing the grain", "filling the hopper"]),
                    Hour(part="selling flour", steps=["filling sacks", "serving customers"]),
                ]
            ),
        ),
    )
    max_tokens = 480
    temperature = Decompose.temperature

    whole: Decompose
    steps: int

    def prompt(self) -> str:
        whole, setting = self.whole, self.whole.prompt().rpartition("\n")[0]
        return f"{setting}\n{whole.count} hours of {whole.activity}, {self.steps} steps each:"

    def grammar(self) -> str:
        steps = f'{grammar.doing()} (", " {grammar.doing()}){{1,{self.steps - 1}}}'
        count = self.whole.count
        return grammar.lines(f"{grammar.doing()} {grammar.BAR} {steps}", count, count)

    def check(self, answer: Hours) -> Hours:
        parts = self.whole.check(Parts(parts=[hour.part for hour in answer.hours])).parts
        each = self.whole.model_copy(update={"count": self.steps})
        return Hours(
            hours=[
                Hour(part=part, steps=hour.steps and each.check(Parts(parts=hour.steps)).parts)
                for part, hour in zip(parts, answer.hours, strict=False)
            ]
        )

    def rule(self, embed: Embed) -> Hours:
        return Hours(hours=[Hour(part=part, steps=[]) for part in self.whole.rule(embed).parts])
