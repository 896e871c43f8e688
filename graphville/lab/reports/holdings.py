"""Who held what and when, which follows from the scenario and the logged deals."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from graphville.lab.past import Past
from graphville.lab.reports.tables import Row
from graphville.world.clock import stamp


def figures(past: Past) -> dict[str, Any]:
    """What each person and each stock holds now, and how many deals there were of each action."""
    held: dict[str, dict[str, int]] = {}
    for row in _balances(past):
        held.setdefault(row["holder"], {})[row["item"]] = row["count"]
    items, deals = past.log.setup.items, past.log.events("deal", before=past.ticks)

    def of(holders: Any) -> dict[str, dict[str, int]]:
        return {holder: items.counted(held.get(holder, {})) for holder in holders}

    return {
        "holdings": of(past.roster.present() if items else ()),
        "stock": of(items.stocks()),
        "deals": dict(Counter(event.data["action"] for _, event in deals)),
    }


def history(past: Past, name: str, text: str) -> list[Row]:
    """Each count that someone has had of the items that a text names, with the deal behind it."""
    named = [item for item in past.roster.items if item.casefold() in text.casefold()]
    told = {move["deal"]: move["text"] for move in _moves(past)} if named else {}
    return [
        row | {"text": told.get(row["deal"], "At the start")}
        for row in (_balances(past) if named else ())
        if row["holder"] == name and row["item"] in named
    ]


def tables(past: Past) -> dict[str, tuple[Iterator[Row], list[str]]]:
    """Only a town that has things has these."""
    moved = ["time", "deal", "action", "resident", "item", "count", "source", "to", "text"]
    found = {
        "deals": (_moves(past), moved),
        "holdings": (_balances(past), ["time", "deal", "holder", "item", "count"]),
    }
    return found if past.log.setup.items else {}


def _moves(past: Past) -> Iterator[Row]:
    """A deal that moves nothing, such as an offer, has one row with no item."""
    for tick, event in past.log.events("deal", before=past.ticks):
        data, time = event.data, stamp(past.log.setup.clock.at(tick))
        deal = {"time": time, "deal": data["id"], "action": data["action"]}
        for move in data["moves"] or [dict.fromkeys(("item", "count", "source", "to"))]:
            yield {**deal, "resident": event.resident, **move, "text": data["text"]}


def _balances(past: Past) -> Iterator[Row]:
    """A row for each holding at the start, and another whenever it changes."""
    scenario, items = past.log.setup.scenario, past.log.setup.items
    first = {resident.name: items.counted(resident.has) for resident in scenario.residents}
    first |= {address: stock.has for address, stock in items.stocks().items()}
    held = Counter({(holder, item): n for holder, has in first.items() for item, n in has.items()})

    def row(time: str, deal: str | None, holder: str, item: str) -> Row:
        count = held[holder, item]
        return {"time": time, "deal": deal, "holder": holder, "item": item, "count": count}

    yield from [row(stamp(scenario.start), None, *key) for key in held]
    for move in _moves(past):
        for holder, sign in ((move["source"], -1), (move["to"], 1)):
            if holder:
                held[holder, move["item"]] += sign * move["count"]
                yield row(move["time"], move["deal"], holder, move["item"])
