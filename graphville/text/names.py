"""Finds the people and places that a text names."""

import re
from collections import Counter
from collections.abc import Iterable

from graphville.text.chinese.names import familiar_forms, without_lookalikes
from graphville.text.chinese.words import terms
from graphville.text.words import STOP_WORDS, is_chinese, words

_TITLES = """
    dr mr mrs ms miss sir dame lady lord captain commander lieutenant sergeant chief officer
    sheriff judge professor doctor nurse father mother brother sister abbot abbess bishop reverend
    pastor rabbi imam aunt uncle granny grandpa old young king queen prince princess""".split()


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
    """A person goes by their full name, and by their first if nobody else has it."""

    _NOT_A_NAME = re.compile(r"\b(?:[a-z][\w-]*|(?:April|May|June|August) \d+|(?:Will|May) you)\b")

    def __init__(self, names: Iterable[str]) -> None:
        firsts = {name: _first_name(name) for name in names}
        uses = Counter(firsts.values())
        self._short = {name: first if uses[first] == 1 else name for name, first in firsts.items()}
        forms = [(form, name) for name, short in self._short.items() for form in (short, name)]
        untitled = {name: name.split()[1] for name, first in firsts.items() if " " in first}
        uses.update(untitled.values())
        forms += [(rest, name) for name, rest in untitled.items() if uses[rest] == 1]
        familiar = [(form, name) for name in firsts for form in familiar_forms(name)]
        uses.update(form for form, _ in familiar)
        self._familiar = {form: name for form, name in familiar if uses[form] == 1}
        forms += self._familiar.items()
        self._chinese = {form for form, _ in forms if is_chinese(form)}
        self._all_capitalised = all(form.istitle() for form, _ in forms)
        super().__init__({tuple(words(form)): name for form, name in forms})

    def short(self, name: str) -> str:
        return self._short.get(name, name)

    def forms(self, name: str) -> list[str]:
        """All that someone is called, the full name first."""
        familiar = (form for form, owner in self._familiar.items() if owner == name)
        return [name, self.short(name), *familiar]

    def find(self, text: str) -> list[str]:
        text = without_lookalikes(text, self._chinese)
        # Blanking lower-case words keeps a rose from being Rose.
        capitals = self._NOT_A_NAME.sub("x", text)
        named = [name for name, _ in self._scan(capitals)]
        if not self._all_capitalised:
            named += [name for name, _ in self._scan(text) if not name.istitle()]
        return list(dict.fromkeys(named))


class Places(_Index):
    """A place goes by its name, and by 'the' and its last word if no other place ends so."""

    def __init__(self, names: Iterable[str]) -> None:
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
        for name, tokens in full.items():
            phrases[tokens] = phrases["the", *tokens] = name
        super().__init__(phrases)

    def find(self, text: str) -> list[str]:
        """Places that follow 'at' or 'in' come first: they say where something happens."""
        found = sorted(self._scan(text), key=lambda hit: hit[1] not in ("at", "in", "在", "于"))
        return list(dict.fromkeys(name for name, _ in found))


def _first_name(name: str) -> str:
    first, *rest = name.replace("·", " ").split() or [name]
    return name if rest and first.lower().rstrip(".") in _TITLES else first
