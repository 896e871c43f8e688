"""Where is this best done? Asked at each level of the known tree: which room, which object."""

from pydantic import BaseModel

from graphville.minds.question import Question

NO_OBJECT = "none"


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

    def prompt(self) -> str:
        options = [
            f"{name} (with {', '.join(things[:6])})" if things else name
            for name, things in list(self.options.items())
        ]
        return f"In {self.within}: {', '.join(options)}.\nBest for {self.activity}:"

    def choices(self) -> dict[str, list[str]]:
        return {"choice": list(self.options)}
