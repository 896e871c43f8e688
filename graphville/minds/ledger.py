"""The books that a run's models share: journal, budget, and the reason to stop."""

import asyncio
from dataclasses import dataclass, field

from graphville.errors import RunStopped
from graphville.minds.budget import Budget, Cost
from graphville.minds.journal import Journal
from graphville.settings import Settings


class UnusableReplies(RunStopped):
    """The model answers, but with nothing that can be used."""


@dataclass
class Ledger:
    settings: Settings
    journal: Journal
    budget: Budget
    stop: RunStopped | None = None
    stopping: asyncio.Event = field(default_factory=asyncio.Event)

    def __post_init__(self) -> None:
        # Prices may be given only on resume, and the cap covers the whole run.
        for model in (self.settings, *self.settings.models.values()):
            if model.prices:
                self.budget.spent += Cost(usd=self.journal.price(model.name, model.prices))

    def halt(self, reason: RunStopped) -> RunStopped:
        """Lets calls in flight land in the journal, and starts no more. The first reason stands."""
        self.stop = self.stop or reason
        self.stopping.set()
        return self.stop
