"""How much of an account has reached a resident: the share of its details that memories support."""

import statistics
from collections.abc import Iterator, Mapping

from graphville.lab.experiments.outcomes import Figures
from graphville.lab.experiments.schema import Account
from graphville.lab.past import Past
from graphville.lab.questioning import beliefs
from graphville.scenario.linking import match_name


def by_words(past: Past, accounts: Mapping[str, Account]) -> Figures:
    def knows(name: str, detail: str) -> bool:
        verdicts = beliefs.by_words(past, detail, past.remembered(name))
        return any(verdict == "supported" for _, verdict in verdicts)

    return {
        measure: statistics.fmean(knows(name, detail) for detail in details)
        for measure, name, details in _asked(past, accounts)
    }


async def as_judged(past: Past, accounts: Mapping[str, Account], judge: beliefs.Judge) -> Figures:
    async def knows(name: str, detail: str) -> bool:
        async for _, verdict in judge.verdicts(name, detail):
            if verdict == "supported":
                return True
        return False

    return {
        measure: statistics.fmean([await knows(name, detail) for detail in details])
        for measure, name, details in _asked(past, accounts)
    }


def _asked(past: Past, accounts: Mapping[str, Account]) -> Iterator[tuple[str, str, list[str]]]:
    """Someone who is not in town at the end has no figure."""
    for title, account in accounts.items():
        for who in account.known_by:
            if name := match_name(who, past.residents):
                yield f"{title}: share known by {who}", name, account.details
