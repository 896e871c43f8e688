"""What the scripted server answers. It is well formed, and says nothing about behaviour.

It reads a prompt only for the choices that it offers, and copies no sentence from it. Its own
sentences are nonsense of a model's usual length, and its choices are dice seeded by the prompt.
"""

import random
import re
from typing import Any

from graphville.questions import QUESTIONS
from graphville.questions.survey import Guess
from graphville.rules.answers.rooms import use_of

Json = dict[str, Any]

# How often it talks to someone in sight, and how often a line or a talk has each result.
TALKS, ENDS_A_TALK, MAKES_AN_ERRAND, IS_SECRET, IS_NOTABLE = 0.7, 0.6, 0.05, 0.03, 0.2
FEWEST_LINES = 4
# In a group: how often a line is for one person, and how often it is a goodbye.
ADDRESSES, LEAVES = 0.3, 0.3
_WORDS = """amber basket candle drizzle evening fiddle garden harbour island jacket kettle ladder
market needle orchard pebble quarry ribbon saddle timber valley window yellow quiet early""".split()
# Hours after waking, the activity, and its kind. Leisure is at a place that is open then.
_DAY = (
    (0, "having breakfast", "routine"), (1, "working", "work"), (5, "having lunch", "leisure"),
    (6, "tidying up", "work"), (10, "strolling", "leisure"), (11, "having dinner", "leisure"),
    (12, "reading", "leisure"),
)  # fmt: skip


def kind_of(request: Json) -> str:
    system = request["messages"][0]["content"]
    return next((q.kind for q in QUESTIONS if system.startswith(q.instruction)), "probe")


def prompt_of(request: Json) -> str:
    """A retry adds the unusable reply, and what was wrong with it."""
    *_, last = messages = [message["content"] for message in request["messages"]]
    return messages[-3] if last.startswith("That reply cannot be used") else last


def answer(request: Json) -> Json:
    prompt = prompt_of(request)
    luck, offered = random.Random(prompt), re.findall(r"(?m)^Choices: (.*)", prompt)

    def words(count: int) -> str:
        return " ".join(luck.choices(_WORDS, k=count))

    def listed(heading: str) -> list[str]:
        found = re.findall(rf"(?m){heading}: (.*)", prompt)[-1]
        return [] if found in ("none", "nothing to use") else found.split(", ")

    def errands() -> list[Json]:
        return [{"change": "upcoming", "what": words(5)}] * (luck.random() < MAKES_AN_ERRAND)

    def ending() -> str:
        said = len(re.findall(r'(?m)^[^:\n]+: "?[A-Z].*!"?(?: \(today .*)?$', prompt)) + 1
        ends = said >= FEWEST_LINES and luck.random() < ENDS_A_TALK
        return "wraps up" if ends else "awaits a reply"

    numbers = [int(number) for number in re.findall(r"(?m)^(\d+)\. ", prompt)]
    match kind_of(request):
        case "know_oneself":
            wakes = luck.choice([6, 7, 8])
            people = [{"person": name, "feeling": words(4)} for name in listed("People")]
            return {"awake": f"{wakes:02}:00-{(wakes + 16) % 24:02}:00", "people": people}
        case "secrets":
            sorts = ((n, "secret" if luck.random() < IS_SECRET else "everyday") for n in numbers)
            return {"facts": [{"number": n, "fact": words(14), "sort": sort} for n, sort in sorts]}
        case "rooms":
            # As the rules would, so that a scripted town is furnished like any other.
            listing = re.findall(r"(?m)^(\d+)\. ([^:\n]+)(?:: (.*))?", prompt)
            uses = (
                use_of((name, tuple(things.split(", "))), int(n)) for n, name, things in listing
            )
            return {"rooms": [use.model_dump() for use in uses]}
        case "confide":
            return {"thought": words(10), "choice": "keep quiet", "cover": words(10)}
        case "intend":
            return {"thought": words(10), "intentions": errands()}
        case "day_plan":
            return {"plan": _plan(prompt, luck)}
        case "decompose":
            count, spots = int(re.findall(r"(?m)^(\d+) steps of", prompt)[-1]), listed(r"^At .*?")
            steps = (
                {
                    "step": words(4),
                    "spot": luck.choice(spots or [None]),
                    "state": "in use",
                    "emoji": "🙂",
                }
                for _ in range(count)
            )
            return {"steps": list(steps)}
        case "decide":
            talks = [choice for choice in listed("Choices") if choice.startswith("talk to")]
            choice = luck.choice(talks) if talks and luck.random() < TALKS else "carry on"
            return {"thought": words(10), "choice": choice}
        case "deal":
            return {"thought": words(10), "choice": luck.choice(listed("Choices")), "count": 1}
        case "speak" if "\nWith: " not in prompt:
            talk = ending()
            line, cited = f"{words(16).capitalize()}!", luck.sample(numbers, min(1, len(numbers)))
            return {"line": line, "because": cited, "talk": talk}
        case "speak":
            people = listed("May speak to" if "\nMay speak to: " in prompt else "With")
            to = luck.choice(people) if luck.random() < ADDRESSES else "everyone"
            leaves = "Meeting about: " not in prompt and luck.random() < LEAVES
            line, cited = f"{words(16).capitalize()}!", luck.sample(numbers, min(1, len(numbers)))
            return {
                "line": line,
                "because": cited,
                "to": to,
                "talk": "leaves" if leaves else ending(),
            }
        case "attend":
            return {"thought": words(10), "choice": "go"}
        case "vote":
            return {"reason": words(10), "choice": luck.choice(listed("Choices"))}
        case "message":
            return {"thought": words(10), "choice": "send", "text": words(12)}
        case "debrief":
            speakers = dict.fromkeys(re.findall(r"(?m)^\(\d+\) (.*?): ", prompt))
            others = [name for name in speakers if not prompt.endswith(f" for {name}?")]
            is_notable = len(others) == 1 and luck.random() < IS_NOTABLE
            return {
                "settled": words(10),
                "intentions": errands(),
                "learnt": [{"fact": words(10), "importance": 6 if is_notable else 3}],
                "ties": [
                    {"person": name, "feeling": words(3)} for name in others if len(others) == 1
                ],
            }
        case "outcome":
            return {"happened": words(14), "fate": "given up"}
        case "review":
            return {"day": words(40)}
        case "look_times":
            most = re.findall(r"At most (\d*)", prompt)[-1] or 1
            marks = luck.sample(range(7 * 6, 23 * 6), int(most))
            return {"thought": words(10), "times": [f"{m // 6:02}:{m % 6}0" for m in marks]}
        case "browse":
            posts = re.findall(r"(?m)^\((\d+)\) ", prompt)
            deeds = ["like", "dislike", "repost", "reply", "post"]
            said = {"seems": "an opinion", "thought": words(5), "text": words(12)}
            moves = [{"on": n, "does": [luck.choice(deeds)], **said} for n in posts[:2]]
            learnt = [{"fact": words(10), "importance": 3}] * bool(posts)
            return {"moves": moves, "learnt": learnt}
        case "focus":
            return {"questions": [f"{words(6)}?", f"{words(6)}?"]}
        case "insights":
            return {"insights": [{"insight": words(10), "because": numbers[:2]} for _ in range(2)]}
        case "survey" if "\nWhich letter " in prompt:
            return {"answer": luck.choice(re.findall(r"(?m)^([A-Z])\) ", prompt))}
        case "survey" if request["messages"][0]["content"].startswith(Guess.instruction):
            return {"grounds": f"As {words(3)}", "answer": luck.choice(offered[-1].split("; "))}
        case "survey" if asked := re.search(r"\nChoices: (.*)\nList (them )?all.*?(\d*)\.", prompt):
            options = asked[1].split("; ")
            count = len(options) if asked[2] else luck.randint(1, int(asked[3] or len(options)))
            return {"reason": words(8), "answer": luck.sample(options, count), "because": []}
        case "survey" if re.search(r"\nAnswer (?:in up to|with a number\.)", prompt):
            return {"reason": words(8), "answer": str(luck.randint(0, 40)), "because": []}
        case "survey":
            ends = re.findall(r"(?m)^Answer with a .*?from (\S+).* to (-?[\d.]*\d)", prompt)
            choice = luck.choice(offered[-1].split("; ") if offered else ends[-1])
            return {"reason": words(8), "answer": choice, "because": numbers[:1]}
        case "locate":
            return {"choice": re.findall(r"(?m)^In .*?: (.*?)(?: \(|, |\.$)", prompt)[0]}
        case kind:
            simple: dict[str, Json] = {
                "importance": {"importance": luck.randint(1, 6)},
                "summary": {"summary": words(40)},
                "object_use": {"state": "in use", "emoji": "🙂"},
                "carries": {"carries": True},
                "interview": {"answer": words(16), "knows": True, "because": numbers[:1]},
                "verify": {"verdict": luck.choice(["supported", "contradicted", "neither"])},
                "believe": {"verdict": "stands"},
                "restate": {"sentence": words(6)},
                "preamble": {"sort": "gives facts or a story"},
                "portrait": {"clue": prompt.partition("\n")[0], "side": "Liberal"},
            }
            return simple.get(kind, {"word": "hello"})


def _plan(prompt: str, luck: random.Random) -> list[Json]:
    """The same day for everyone, from whatever hour the plan begins."""
    places = re.findall(
        r"(?:^|, )([^,(]+?)(?: \(([^)]*)\))?(?=, |$)", re.findall(r"Places: (.*)", prompt)[-1]
    )
    (begins, hour, bed), home = (
        re.findall(r"Plan from ((\d\d):\d\d) to (\d\d)", prompt)[-1],
        places[0][0],
    )
    work = next(iter(re.findall(r"(?m)^Today's work: (.*?)(?:, \d.*)?$", prompt)), home)
    wakes = (int(bed) - 16) % 24

    def place(kind: str, at: int) -> str:
        spans = ((name, re.findall(r"(\d\d):\d\d-(\d\d)", notes)) for name, notes in places[1:])
        open_then = [n for n, s in spans if not s or int(s[0][0]) <= at < (int(s[0][1]) or 24)]
        return {"routine": home, "work": work}.get(kind) or luck.choice(open_then[:2] or [home])

    rows = [
        (f"{(wakes + after) % 24:02}:00", doing, place(kind, (wakes + after) % 24), kind)
        for after, doing, kind in _DAY
    ]
    begun = sum(after <= (int(hour) - wakes) % 24 for after, *_ in _DAY)
    rows = [(begins, *rows[begun - 1][1:]), *rows[begun:]]
    return [dict(zip(("time", "activity", "place", "kind"), row, strict=True)) for row in rows]
