"""Puts a new name for a resident's in a text, and leaves alone whatever else has that name."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence

from graphville.errors import InputError
from graphville.rules import naming
from graphville.scenario.items import Items
from graphville.scenario.schema import Resident, Scenario
from graphville.scenario.world_tree import addresses
from graphville.text.names import People
from graphville.text.phrases import ENGLISH
from graphville.text.words import is_chinese
from graphville.world.tree import name_of

# What would make a name part of a longer word.
_LETTER = r"[^\W\u4e00-\u9fff]"
_CONTEXT = 200


class Renamer:
    """The full name is always the person. A part of it is judged by the words around it, which can
    be read only in English. `story` holds the statements that the resident began with."""

    def __init__(
        self,
        old: str,
        new: str,
        people: People,
        others: Sequence[str],
        terms: set[str],
        language: str = ENGLISH,
        story: Collection[str] = (),
    ) -> None:
        if old in terms:
            raise InputError(
                f"Cannot rename {old}: the town has something else of just that name, and its "
                "records cannot tell the two apart."
            )
        self._old, self._terms, self._last = old, terms, old.split()[-1]
        self._is_english, self._story = language == ENGLISH, story
        # Only in English is the first word of a name known to be no title and no family name.
        has_short = self._is_english and not naming.is_a_title(new.split()[0])
        short = People([*others, new]).short(new) if has_short else new
        self._forms = {form: short for form in people.forms(old) if not naming.is_a_title(form)}
        if not any(self._last in other.split() for other in others):
            self._forms[self._last] = new.split()[-1]
        self._forms[old] = new
        self._first_words = {other.split()[0] for other in others}
        longer = [text for text in {*others, *terms} if any(form in text for form in self._forms)]
        longest_first = sorted({*self._forms, *longer}, key=len, reverse=True)
        self._pattern = re.compile("|".join(map(_as_a_word, longest_first)))

    def __call__(self, text: str) -> str:
        return self._pattern.sub(self._replacement, text)

    def left_in(self, text: str) -> bool:
        """Whether a part of the name stays in a text, where it was taken for something else."""
        found = self._pattern.finditer(text)
        return any(each[0] in self._forms and not self._is_them(each) for each in found)

    def _replacement(self, found: re.Match[str]) -> str:
        return self._forms[found[0]] if self._is_them(found) else found[0]

    def _is_them(self, found: re.Match[str]) -> bool:
        word, (start, end) = found[0], found.span()
        if word not in self._forms or (word == found.string and word in self._terms):
            return False
        is_english = self._is_english and not is_chinese(word)
        is_last = word == self._last != self._old
        is_full = word == self._old and (" " in word or not is_english)
        if is_full or (word == found.string and not is_last):
            return True
        before = found.string[max(0, start - _CONTEXT) : start]
        after = found.string[end : end + _CONTEXT]
        if not is_english:
            is_subject = naming.opens_a_sentence(before) or before.endswith(("。", "；"))
            return is_subject and found.string in self._story
        is_doubtful = is_last or word in self._terms
        if is_doubtful and not naming.surely_means_them(not is_last, before, after):
            return False
        following = re.match(r" (\w+)", after)
        is_name = bool(following and following[1] in self._first_words)
        return naming.may_mean_them(word, before, after, is_name)


def terms_of(
    scenario: Scenario, everyone: Iterable[Resident], old: str, people: People
) -> set[str]:
    """The town's own words: its places, things, attributes and choices. A value or a choice that
    names the resident, as a spouse or a candidate, is not among them."""
    residents = list(everyone)
    names = {form for each in residents for form in people.forms(each.name)}
    own = (old, f"{people.short(old)}'s")
    return {
        *map(name_of, addresses(scenario)),
        *Items(scenario).names,
        *(name for part in (scenario.meetings, scenario.surveys, scenario.topics) for name in part),
        *(
            value
            for values in _sets_of_values(scenario, residents)
            if not values <= names
            for value in values
            if not any(re.search(_as_a_word(form), value) for form in own if form != value)
            and (value != old or " " not in old)
        ),
    }


def _sets_of_values(scenario: Scenario, residents: Sequence[Resident]) -> Iterator[set[str]]:
    by_attribute: dict[str, set[str]] = {}
    for resident in residents:
        for key, value in resident.attributes.items():
            by_attribute.setdefault(key, set()).add(value)
    yield from by_attribute.values()
    yield from ({*meeting.vote.choices} for meeting in scenario.meetings.values() if meeting.vote)
    for name, survey in scenario.surveys.items():
        yield from ({*question.options} for question in survey.asked(name).values())


def _as_a_word(name: str) -> str:
    """Chinese has no spaces between its words."""
    return re.escape(name) if is_chinese(name) else rf"(?<!{_LETTER}){re.escape(name)}(?!{_LETTER})"
