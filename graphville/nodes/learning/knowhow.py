"""What a resident has learnt, as it is kept from tick to tick. The words are in its memories."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta

from pydantic import BaseModel

from graphville.nodes.thinker import Thinker
from graphville.text import times
from graphville.world.proposals import Rejection

KEY = "learning"


class Setback(BaseModel):
    """A place, a room or a person that was refused from `start` until `end`, and so may be at that
    time on other days. `sources` are the episodes in which keeping away for that long worked."""

    target: str
    rejection: Rejection
    start: datetime
    end: datetime
    memory: str
    days: int = 1
    # The end of the wait whose outcome is not known yet.
    waiting_until: datetime | None = None
    sources: list[str] = []
    procedure: str | None = None
    successes: int = 0
    failures: int = 0

    @property
    def reliability(self) -> float | None:
        tries = self.successes + self.failures
        return self.successes / tries if tries else None

    def began(self, now: datetime, slack: timedelta = timedelta()) -> datetime | None:
        """If `now` is in its time of day, give or take `slack`, when that time began."""
        since = (now + slack - self.start) % timedelta(minutes=times.DAY)
        return now + slack - since if since < self.end - self.start + 2 * slack else None


class Informant(BaseModel):
    """Someone who has told of a matter, and how often they knew something when it came up."""

    person: str
    matter: str
    sources: list[str]
    successes: int = 1
    tasks: int = 1
    procedure: str | None = None


class Query(BaseModel):
    """News to ask someone about. `asked_in` is the conversation that awaits the answer."""

    person: str
    matter: str
    memory: str
    asked_in: str | None = None


class Knowhow(BaseModel):
    setbacks: list[Setback] = []
    informants: list[Informant] = []
    queries: list[Query] = []


@contextmanager
def knowhow_of(thinker: Thinker) -> Iterator[Knowhow]:
    """Change it in place, and it is kept."""
    knowhow = Knowhow.model_validate_json(thinker.state.kept.get(KEY, "{}"))
    yield knowhow
    thinker.state.kept[KEY] = knowhow.model_dump_json(exclude_defaults=True)
