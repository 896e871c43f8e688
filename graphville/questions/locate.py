"""Where is this best done? Asked at each level of the known tree: which room, which object."""

from pydantic import BaseModel

from graphville.language import everyday
from graphville.language.uses import use_of
from graphville.minds import grammar
from graphville.minds.question import Embed, Question
from graphville.questions.affinity import affinities
from graphville.text.words import is_chinese, overlap

NO_OBJECT = "none"
RELATED = 0.4


class Spot(BaseModel):
    choice: str


class Locate(Question[Spot]):
    kind = "locate"
    answer = Spot
    instruction = "Choose the best spot for an activity from those listed."
    examples = (
        (
            "In the Cottage: attic (with bed), scullery (with stove).\nBest for boiling eggs:",
            Spot(choice="scullery"),
        ),
        ("In the shed: ladder, workbench, none.\nBest for sawing:", Spot(choice="workbench")),
    )
    max_tokens = 40

    activity: str
    within: str
    # Each option with what it holds. The first is where the resident would be by default.
    options: dict[str, list[str]]

    def closed(self) -> bool:
        return True

    def prompt(self) -> str:
        options = [
            f"{name} (with {', '.join(things[:6])})" if things else name
            for name, things in list(self.options.items())
        ]
        return f"In {self.within}: {', '.join(options)}.\nBest for {self.activity}:"

    def choices(self) -> dict[str, list[str]]:
        return {"choice": list(self.options)}

    def grammar(self) -> str:
        return grammar.quoted(grammar.one_of(self.options))

    def rule(self, embed: Embed) -> Spot:
        labels = {
            name: [name, *things] for name, things in self.options.items() if name != NO_OBJECT
        }
        needs = next((needs for doing, needs in everyday.NEEDS if doing.search(self.activity)), [])
        for need in needs:
            for name, things in labels.items():
                if any(map(need.search, things)):
                    return Spot(choice=name)
        candidates = [(name, thing) for name, things in labels.items() for thing in things]
        for name, thing in candidates:
            if overlap(thing, self.activity) == 1 or (is_chinese(thing) and thing in self.activity):
                return Spot(choice=name)
        # Similarity alone would send lunch to the bathroom, and reading to bed.
        candidates = [(n, t) for n, t in candidates if use_of(t).at_leisure]
        candidates = [(n, t) for n, t in candidates if not everyday.BATHROOM.search(n)]
        if candidates:
            fits = affinities(self.activity, [thing for _, thing in candidates], embed)
            fits = [round(fit, 3) for fit in fits]
            if max(fits) >= RELATED:
                return Spot(choice=candidates[fits.index(max(fits))][0])
        return Spot(choice=next(iter(self.options)))
