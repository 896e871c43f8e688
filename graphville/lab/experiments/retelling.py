"""How much of an account has reached a resident: the share of its details that memories support."""

from collections.abc import Mapping

from graphville.lab.experiments.cells import Figures
from graphville.lab.experiments.schema import Account
from graphville.lab.intervals import share
from graphville.lab.past import Past
from graphville.lab.questioning.beliefs import Judge
from graphville.lab.questioning.inquiry import Inquiry
from graphville.progress import Progress
from graphville.scenario.linking import match_name


async def shares_known(
    past: Past, accounts: Mapping[str, Account], inquiry: Inquiry, progress: Progress
) -> Figures:
    """Someone who is not in town at the end has no figure, nor has one whose verdict is missing."""
    asked = {
        f"{title}: share known by {who}": [(name, detail) for detail in account.details]
        for title, account in accounts.items()
        for who in account.known_by
        if (name := match_name(who, past.residents))
    }
    judge, known = Judge(past, inquiry), dict[tuple[str, str], bool | None]()

    async def ask(pair: tuple[str, str]) -> None:
        known[pair] = await judge.knows(*pair)

    every = [pair for pairs in asked.values() for pair in pairs]
    await inquiry.each(every, ask, progress, "Judging the details")
    verdicts = {measure: [known[pair] for pair in pairs] for measure, pairs in asked.items()}
    return {m: share(own.count(True), len(own)) for m, own in verdicts.items() if None not in own}
