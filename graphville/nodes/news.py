"""What a resident holds to be worth telling, and the gatherings that it has agreed to."""

from datetime import timedelta
from typing import Any

from graphville.chance import chance
from graphville.language import cues
from graphville.language.gatherings import Gathering
from graphville.nodes.state import News, Role
from graphville.nodes.thinker import Thinker
from graphville.text.words import overlap

FRESH_FOR = timedelta(days=3)
MOST_KEPT = 30
SAME_MEANING, SAME_WORDS = 0.8, 0.7
# How readily second-hand news is passed on, by closeness, before its worth is counted.
READINESS = {-1: 0.1, 0: 0.5, 1: 0.8, 2: 1.1, 3: 1.25}

_PROMISES: dict[Role, str] = {
    "host": "{name} will host the {what} at {place} {when}",
    "helper": "{name} will help set up, and go to, the {what} at {place} {when}",
    "guest": "{name} will go to the {what} at {place} {when}",
    "declined": "{name} will not go to the {what} at {place} {when}",
}


def find(me: Thinker, statement: str, gathering: Gathering | None) -> News | None:
    """The news that the resident already holds to the same effect."""
    if gathering:
        return next(
            (n for n in me.state.news if n.gathering and n.gathering.same_as(gathering)), None
        )
    others = [news for news in me.state.news if not news.gathering]
    if not others:
        return None
    vectors = me.commons.mind.embed([statement, *(news.statement for news in others)])
    for news, similarity in zip(others, (vectors[1:] @ vectors[0]).tolist(), strict=True):
        if similarity >= SAME_MEANING or overlap(news.statement, statement) >= SAME_WORDS:
            return news
    return None


def keep(me: Thinker, news: News) -> None:
    def is_live(item: News) -> bool:
        if item.gathering:
            return item.gathering.end > me.now
        return item.worth < cues.NEWS or me.now - item.learnt < FRESH_FOR

    live = [item for item in [*me.state.news, news] if is_live(item)]
    spare = [item for item in live if not item.promise][: max(0, len(live) - MOST_KEPT)]
    me.state.news = [item for item in live if item not in spare]
    if news.gathering:
        me.learn_of(news.gathering.place)


def amend(me: Thinker, news: News, **changes: Any) -> None:
    me.state.news = [
        item.model_copy(update=changes) if item.memory == news.memory else item
        for item in me.state.news
    ]


def shared_with(me: Thinker, news: News, other: str) -> None:
    amend(me, news, known_to=tuple(dict.fromkeys([*news.known_to, other])))


async def decide(me: Thinker, news: News, role: Role) -> str:
    """Remembers whether the resident is going. The next run of `plan` makes time for it."""
    assert news.gathering
    if not me.can("planning"):
        amend(me, news, role=role)
        return news.memory
    text = news.gathering.told(_PROMISES[role], name=me.name)
    going = role != "declined"
    memory = await me.remember(
        text, "plan", "promise" if going else "plan", "memories", [news.memory]
    )
    amend(me, news, role=role, promise=memory.id if going else None)
    return memory.id


def closeness(me: Thinker, other: str | None) -> int:
    """Talking makes acquaintances of strangers, and in time friends of them."""
    tie = me.tie(other or "")
    is_housemate = me.commons.homes.get(other or "") == me.home
    earned = 2 if tie.talks >= 5 else 1 if tie.talks or is_housemate else 0
    return tie.closeness if tie.closeness < 0 else max(tie.closeness, earned)


def worth_telling(me: Thinker, other: str) -> list[News]:
    """What the resident would bring up with `other`, the most pressing first."""

    def would_tell(news: News) -> bool:
        gathering = news.gathering
        if other in news.known_to or (gathering and (gathering.private or gathering.host == other)):
            return False
        if (
            gathering.start <= me.now
            if gathering
            else (news.worth >= cues.NEWS and me.now - news.learnt >= FRESH_FOR)
        ):
            return False
        if news.first_hand:
            return closeness(me, other) >= 0
        odds = READINESS[closeness(me, other)] * news.worth / 10
        odds *= 0.3 if news.role == "declined" else 1.25 if news.promise else 1
        is_about_them = other in me.commons.people.find(news.statement)
        return not is_about_them and chance(me.luck(news.memory, other)) < odds

    told = filter(would_tell, me.state.news)
    return sorted(told, key=lambda news: (news.gathering is None, -news.worth, not news.first_hand))
