"""What a resident has in mind when it is questioned: the one view of it, and what it recalls."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime

from graphville.lab.past import Past
from graphville.nodes.briefing import Brief

MOST_FEELINGS = 8


@dataclass(frozen=True)
class Recollection(Brief):
    """`recalled` are the numbers of the memories that retrieval found, the best first."""

    recalled: list[int]


def briefing(
    past: Past, name: str, queries: Sequence[str], top: int, hide: Collection[str] = ()
) -> Recollection:
    """It shows how the resident stands with those who are named, and then with those whom it
    talked to last. `hide` names faculties."""
    view = past.view(name, hide)
    found = (past.recall(name, query, top, where=view.holds) for query in queries)
    recalled = list(dict.fromkeys(hit.memory for hits in found for hit in hits))
    # What the header says of its plans can then be cited. Its last day is always in mind.
    usual = (item for item in view.state.agenda if item.purpose not in ("gathering", "reaction"))
    planned = [each.memory for each in view.state.intentions]
    planned += [memory for item in usual for memory in item.because][-1:]
    planned += filter(None, [view.state.yesterday])
    named = view.people.find(" ".join(queries))
    felt = sorted(
        (other for other, tie in view.state.ties.items() if tie.feeling or tie.kind),
        key=lambda other: (other in named, view.tie(other).last_talk or datetime.min),
        reverse=True,
    )
    plans = filter(view.remembers, map(view.memory, planned))
    held = view.brief([*recalled, *plans], felt[:MOST_FEELINGS])
    return Recollection(**vars(held), recalled=[held.numbered.index(m) + 1 for m in recalled])
