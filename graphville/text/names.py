"""Finds the people and places that a text names."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import groupby

from graphville.text.chinese.names import familiar_forms, without_lookalikes
from graphville.text.chinese.words import terms
from graphville.text.languages import code_of
from graphville.text.words import STOP_WORDS, is_chinese, words

_STRETCH = re.compile(r"[\w-]+(?:\.? [\w-]+)*")


class _Index:
    def __init__(self, phrases: dict[tuple[str, ...], str]) -> None:
        self._phrases = phrases
        self._longest = max(map(len, phrases), default=0)

    def _scan(self, text: str) -> list[tuple[str, str]]:
        """Each name with the word before it, in order; the longest phrase wins."""
        tokens, found, at = words(text), [], 0
        while at < len(tokens):
            for length in range(min(self._longest, len(tokens) - at), 0, -1):
                if name := self._phrases.get(tuple(tokens[at : at + length])):
                    found.append((name, tokens[at - 1] if at else ""))
                    at += length - 1
                    break
            at += 1
        return found


class People(_Index):
    """A person goes by their full name, and by what their own story calls them if that fits nobody
    else. Where there are no `stories` to go by, the first of two plain words stands in."""

    _NOT_A_NAME = re.compile(r"\b(?:[a-z][\w-]*|(?:April|May|June|August) \d+|(?:Will|May) you)\b")

    def __init__(
        self, names: Iterable[str], stories: Mapping[str, str] | None = None, language: str = ""
    ) -> None:
        called = {
            name: _called(name, None if stories is None else stories.get(name, ""), language)
            for name in names
        }
        uses = Counter(called.values())
        self._short = {name: short if uses[short] == 1 else name for name, short in called.items()}
        forms = [(form, name) for name, short in self._short.items() for form in (short, name)]
        familiar = [(form, name) for name in called for form in familiar_forms(name)]
        # Others may use a part of the name even where the story does not.
        familiar += [
            (part, name)
            for name, short in called.items()
            for part in (_parts(name)[-2:] if len(_parts(short)) > 1 else ())
            if not (part.islower() or part.endswith("."))
        ]
        uses.update(form for form, _ in familiar)
        self._familiar: dict[str, list[str]] = {}
        for form, name in familiar:
            if uses[form] == 1:
                self._familiar.setdefault(name, []).append(form)
                forms.append((form, name))
        self._chinese = {form for form, _ in forms if is_chinese(form)}
        self._all_capitalised = all(form.istitle() for form, _ in forms)
        super().__init__({tuple(words(form)): name for form, name in forms})

    def short(self, name: str) -> str:
        return self._short.get(name, name)

    def forms(self, name: str) -> list[str]:
        """All that someone is called, the full name first."""
        return [name, self.short(name), *self._familiar.get(name, ())]

    def find(self, text: str) -> list[str]:
        text = without_lookalikes(text, self._chinese)
        # Blanking lower-case words keeps a rose from being Rose.
        capitals = self._NOT_A_NAME.sub("x", text)
        named = [name for name, _ in self._scan(capitals)]
        if not self._all_capitalised:
            named += [name for name, _ in self._scan(text) if not name.istitle()]
        return list(dict.fromkeys(named))


class Places(_Index):
    """`named` and `mentioned` know no language. `find` is for the rules mind, and reads English
    and Chinese: a place goes by its name, and by 'the' and its last word if no other ends so."""

    def __init__(self, names: Iterable[str], others: Iterable[str] = ()) -> None:
        """No single word of the `others`, such as residents and homes, mentions a place."""
        full = {name: tuple(words(re.sub(r"(?i)^the ", "", name))) for name in names}
        full = {name: tokens for name, tokens in full.items() if tokens}
        endings = Counter(tokens[-1] for tokens in full.values())
        phrases: dict[tuple[str, ...], str] = {
            ("the", tokens[-1]): name
            for name, tokens in full.items()
            if endings[tokens[-1]] == 1 and tokens[-1] not in STOP_WORDS
        }
        # 清风茶馆 is 茶馆, but 周远的房子 is not every 房子.
        kinds = [(name, w) for name in full for w in set(terms(name)) if name.endswith(w)]
        of_a_kind = Counter(kind for _, kind in kinds)
        for name, kind in kinds:
            if of_a_kind[kind] == 1 and len(kind) > 1 and "的" not in name:
                phrases[tuple(words(kind))] = name
        telling = {phrase: name for phrase, name in phrases.items() if phrase[0] != "the"}
        # A short word is likely to be an article or the like, unless it ends the name.
        own = [(w, n) for n in full for w in words(n) if len(w) > 3 or w == words(n)[-1]]
        uses = Counter([*(word for word, _ in set(own)), *words(" ".join(others))])
        telling |= {(word,): name for word, name in own if uses[word] == 1 and len(word) > 1}
        whole = {tuple(words(name)): name for name in full}
        self._whole, self._by_any_word = _Index(whole), _Index(telling | whole)
        self._roots = {_root(word): name for word, name in own if (word,) in telling}
        for name, tokens in full.items():
            phrases[tokens] = phrases["the", *tokens] = name
        super().__init__(phrases)

    def named(self, text: str) -> list[str]:
        """By its whole name."""
        return list(dict.fromkeys(name for name, _ in self._whole._scan(text)))

    def mentioned(self, text: str) -> list[str]:
        """By its whole name, or by a word of it that no other place or person has, which may have
        another ending. This only shortlists: the mind says which place is meant, if any."""
        exactly = (name for name, _ in self._by_any_word._scan(text))
        roots = (word[:-cut] for word in words(text) for cut in (1, 2) if len(word) > cut + 3)
        inflected = filter(None, map(self._roots.get, roots))
        return list(dict.fromkeys([*exactly, *inflected]))

    def find(self, text: str) -> list[str]:
        """Places that follow 'at' or 'in' come first: they say where something happens."""
        found = sorted(self._scan(text), key=lambda hit: hit[1] not in ("at", "in", "在", "于"))
        return list(dict.fromkeys(name for name, _ in found))


def _root(word: str) -> str:
    return word[:-1] if len(word) > 5 else word


def _parts(name: str) -> list[str]:
    return name.replace("·", " ").split() or [name]


def _called(name: str, story: str | None, language: str) -> str:
    """No list says which word is a title, so the whole name stands unless the story shows more."""
    *given, last = _parts(name)
    if story is None:
        is_plain = len(given) == 1 and not (given[0].islower() or given[0].endswith("."))
        return given[0] if is_plain else name
    runs = [
        f" {' '.join(run)}"
        for stretch in _STRETCH.findall(story)
        for is_a_name, run in groupby(stretch.split(), lambda word: word[0].isupper())
        if is_a_name
    ]

    def is_used(form: str) -> bool:
        """It ends a run of capitalised words, so the "Dr" of "Dr Lee" does not count."""
        if form.lower() == form.upper():
            return form in story.replace(name, "")
        if code_of(language) == "de":
            # Every noun has a capital, so it must open a clause too.
            return bool(re.search(rf"(?:^|[.;,!?]\s){re.escape(form)}\b(?! [A-ZÄÖÜ])", story))
        return any(run.rstrip(".").endswith(f" {form}") for run in runs)

    longer = [" ".join(given), f"{given[0]} {last}"] if len(given) > 1 else []
    return next(filter(is_used, [*longer, *reversed(given)]), name)
