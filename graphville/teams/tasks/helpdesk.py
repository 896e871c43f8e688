"""`helpdesk`: requests whose handling follows local rules that only feedback reveals.

A seed gives each kind of request its one right action, and clears each member for some kinds.
Questions cannot import this module, so no prompt or rule can see either.
"""

from collections.abc import Iterable
from functools import partial
from itertools import count, islice

from graphville.chance import chance, pick
from graphville.teams.tasks.task import Brief, Mark, Task, member_names

NAME = "helpdesk"
KINDS_A_MEMBER = 2
ACTIONS = (
    "call them back", "send a technician", "escalate to a manager", "email the guide",
    "issue a voucher", "book an appointment",
)  # fmt: skip
REQUESTS = {
    "login": (
        "I forgot my password.",
        "My account is locked after too many tries.",
        "I can't sign in to my account.",
        "The login page rejects my password.",
        "My password expired and I can't log in.",
        "The sign-in code never reaches me.",
        "It says my username is unknown.",
        "I need new login details.",
    ),
    "printing": (
        "The printer is jammed again.",
        "My pages print with grey streaks.",
        "We are out of toner.",
        "Nothing comes out when I print.",
        "The copier keeps eating paper.",
        "My print state is stuck in the queue.",
        "The printer shows an ink error.",
        "Printouts come out blank.",
    ),
    "billing": (
        "I was charged twice this month.",
        "My invoice shows the wrong amount.",
        "There is a fee on my bill that I don't recognise.",
        "I paid, but the bill still shows as due.",
        "You took too much from my card.",
        "The tax on my invoice is wrong.",
        "My monthly payment went up without notice.",
        "I am still billed after cancelling.",
    ),
    "delivery": (
        "My parcel has not arrived.",
        "The package went to the wrong address.",
        "Tracking says delivered, but nothing came.",
        "The courier missed me twice.",
        "My order is a week late.",
        "The shipment is stuck at the depot.",
        "Where is my delivery?",
        "The box was lost in the post.",
    ),
    "network": (
        "The wifi keeps dropping.",
        "I have no internet connection.",
        "The network is very slow today.",
        "My laptop can't find the wireless network.",
        "The router's light is red and we are offline.",
        "There is no wifi signal upstairs.",
        "Our broadband cuts out every hour.",
        "Web pages time out on the office network.",
    ),
    "heating": (
        "The office is freezing.",
        "The radiator stays cold.",
        "The thermostat does nothing.",
        "Our room is far too hot.",
        "The heating has not come on.",
        "The air conditioning blows warm air.",
        "It is too cold to work in here.",
        "The heater by my desk has stopped.",
    ),
}
_OPENINGS = ("", "", "Hello. ", "Hi, ", "Sorry, but ", "Urgent: ")
_CLOSINGS = ("", "", "", " Thanks.", " Any ideas?", " Please help.")


def rules(seed: int) -> dict[str, str]:
    return dict(zip(REQUESTS, _shuffled(ACTIONS, seed, "rules"), strict=True))


def clearances(seed: int, size: int) -> dict[str, list[str]]:
    """Each hire fills a gap while there is one. A larger team is a smaller one with more hires."""
    cleared: dict[str, list[str]] = {}
    for member in member_names(size):
        kinds = _shuffled(REQUESTS, seed, "cleared", member)
        gap = [kind for kind in kinds if not any(kind in has for has in cleared.values())][:1]
        cleared[member] = list(dict.fromkeys(gap + kinds))[:KINDS_A_MEMBER]
    return cleared


def tasks(seed: int, size: int, length: int) -> list[Task]:
    """Each round has every kind once. No wording returns until its kind has used them all."""
    right, cleared = rules(seed), clearances(seed, size)
    kinds = ((turn, k) for turn in count() for k in _shuffled(REQUESTS, seed, "order", turn))
    stream = []
    for number, (turn, kind) in enumerate(islice(kinds, length), 1):
        wordings = _shuffled(REQUESTS[kind], seed, "wording")
        text = _dressed(wordings[turn % len(wordings)], seed, number)
        able = frozenset(member for member, has in cleared.items() if kind in has)
        brief = Brief(id=str(number), text=text, form="choice", choices=ACTIONS)
        stream.append(Task(brief, partial(_mark, right[kind]), cleared=able.__contains__))
    return stream


def _mark(right: str, answer: str) -> Mark:
    return Mark(score=100 * (answer == right), right=right)


def _dressed(request: str, seed: int, number: int) -> str:
    opening = pick(_OPENINGS, seed, "opening", number)
    if opening and not opening.endswith(". ") and not request.startswith("I "):
        request = request[0].lower() + request[1:]
    return opening + request + pick(_CLOSINGS, seed, "closing", number)


def _shuffled(items: Iterable[str], *keys: object) -> list[str]:
    return sorted(items, key=lambda item: chance(NAME, item, *keys))
