"""What the rules make of a resident's story and memories: its statements, news and ties."""

import re
from collections.abc import Sequence
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple, Protocol

from graphville.chance import chance
from graphville.minds.question import Embed
from graphville.questions.header import Header, Memo, Persona, Standing
from graphville.rules import cues, talk
from graphville.rules.gatherings import Gathering, read_gathering
from graphville.rules.person import in_the_past, in_third_person, with_full_name
from graphville.text import times
from graphville.text.names import People, Places
from graphville.text.phrases import reads_as
from graphville.text.segmenting import sentences
from graphville.world.channels.announcement import ANNOUNCED
from graphville.world.channels.notice import POSTED

FEELINGS = {-1: "dislikes them", 1: "knows them", 2: "a friend", 3: "very close"}
# How readily second-hand news is passed on, by closeness, before its worth is counted.
READINESS = {-1: 0.1, 0: 0.5, 1: 0.8, 2: 1.1, 3: 1.25}
FRESH_FOR_DAYS = 3
# It stands in for a name, which may be a word as well.
ANYONE = "Somebody"


class Directory(Protocol):
    @property
    def people(self) -> People: ...

    @property
    def places(self) -> Places: ...

    @property
    def homes(self) -> dict[str, str]: ...

    @property
    def items(self) -> Sequence[str]: ...


class News(NamedTuple):
    """`number` is that of its memory in the question."""

    number: int
    statement: str
    worth: int
    first_hand: bool
    gathering: Gathering | None


class Reader:
    def __init__(self, town: Directory, embed: Embed, min_turns: int) -> None:
        self.town, self.embed, self.min_turns = town, embed, min_turns
        # The same few texts come up at every turn.
        self.gathering = lru_cache(50_000)(self._gathering)
        self.worth = lru_cache(50_000)(self._worth)

    def statements(self, header: Header) -> list[str]:
        return [own_words(memo.text, header.who) for memo in header.about]

    def full_name(self, header: Header, short: str) -> str:
        return next((each.name for each in header.present if each.short == short), short)

    def closeness(self, header: Header, other: str | None) -> int:
        """Talking makes acquaintances of strangers, and in time friends of them."""
        tie = next((s for s in header.present if s.name == other), Standing(name="", short=""))
        named = (level for level, words in FEELINGS.items() if reads_as(words, tie.feeling))
        felt = next(named, cues.closeness(tie.feeling) if tie.feeling else 0)
        is_housemate = self.town.homes.get(other or "") == header.home
        earned = 2 if tie.talks >= 5 else 1 if tie.talks or is_housemate else 0
        return felt if felt < 0 else max(felt, earned)

    def held(self, header: Header, memories: list[Memo]) -> list[News]:
        """Whatever among the numbered memories is worth telling to anyone."""
        story, found = {memo.text for memo in header.about}, []
        for number, memo in enumerate([*header.facts, *memories], 1):
            if memo.kind not in ("seed", "note", "observation"):
                continue
            made = memo.made or header.now
            text = own_words(memo.text, header.who) if memo.kind == "seed" else memo.text
            is_dated = memo.text not in story or times.read_date(text, made.date())
            gathering = self.gathering(text, made, header.who.name) if is_dated else None
            worth = self.worth(text) if memo.text in story else memo.importance
            is_urging = memo.kind == "seed" and memo.text not in story and cues.URGING.search(text)
            if gathering or (
                worth >= cues.OWN_AFFAIRS and not (is_urging or cues.SECRET.search(text))
            ):
                statement = gathering.statement() if gathering else _statement(text, memo, made)
                worth = cues.BIG_NEWS if gathering else worth
                found.append(News(number, statement, worth, memo.kind != "note", gathering))
        return found

    def news_for(self, header: Header, memories: list[Memo], other: str) -> list[News]:
        """What the resident would bring up with `other`, the most pressing first."""
        memos, closeness = [*header.facts, *memories], self.closeness(header, other)

        def would_tell(news: News) -> bool:
            memo, gathering = memos[news.number - 1], news.gathering
            if other in memo.shared_with or (
                gathering and (gathering.private or gathering.host == other)
            ):
                return False
            age = (header.now - (memo.made or header.now)).days
            is_stale = news.worth >= cues.NEWS and age >= FRESH_FOR_DAYS
            if gathering.start <= header.now if gathering else is_stale:
                return False
            if news.first_hand:
                return closeness >= 0
            is_about_them = other in self.town.people.find(news.statement)
            odds = READINESS[closeness] * news.worth / 10 * (news.worth >= cues.NEWS)
            return not is_about_them and chance(header.who.name, memo.text, memo.made, other) < odds

        told = filter(would_tell, self.held(header, memories))
        return sorted(told, key=lambda n: (n.gathering is None, -n.worth, not n.first_hand))

    def _gathering(
        self, text: str, now: datetime, speaker: str, here: str = ""
    ) -> Gathering | None:
        town = self.town
        return read_gathering(
            text, now, town.people, town.places, here, town.homes.get(speaker, "")
        )

    def _worth(self, statement: str) -> int:
        """What a story says that is not about anyone is about the town, and so is news."""
        people = self.town.people
        named = people.find(statement)
        for form in (form for name in named for form in people.forms(name) if form.isascii()):
            statement = re.sub(rf"\b{re.escape(form)}\b", ANYONE, statement)
        worth = max(map(cues.newsworthiness, sentences(statement)), default=0)
        is_personal = named or ANYONE in statement or cues.PERSONAL.search(statement)
        return worth if is_personal or cues.BACKGROUND.search(statement) else max(worth, cues.NEWS)


def own_words(text: str, who: Persona) -> str:
    return _in_third_person(text, who.name, who.short)


@lru_cache(50_000)
def _in_third_person(text: str, name: str, short: str) -> str:
    """In its own story, a resident's first name is its own, however many share it."""
    return in_third_person(with_full_name(text, name) if short == name else text, short)


def _statement(text: str, memo: Memo, made: datetime) -> str:
    if told := reads_as(ANNOUNCED, text) or reads_as(POSTED, text):
        text = told["text"]
    elif memo.kind == "observation":
        return in_the_past(text)
    gist = talk.gist(max(sentences(text), key=cues.newsworthiness))
    return times.anchor_dates(gist, made.date())
