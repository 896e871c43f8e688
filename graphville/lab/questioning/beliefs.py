"""Whether a memory backs a statement. It goes by words, so it needs no model and no embedder."""

from graphville.memory.records import Memory
from graphville.rules import claims, cues
from graphville.rules.person import as_named
from graphville.runs.roster import Roster
from graphville.text.words import quoted, sentences, stems
from graphville.world.tree import place_of

# The share of a statement's key words that a memory must have.
BACKING = 0.6


def content(memory: Memory) -> str:
    """What a memory holds to be so. For speech, that is the words, with 'I' given its name."""
    if memory.kind != "dialogue":
        return memory.text
    said = sentences(quoted(memory.text))
    # 'Who is the new vicar?' asserts nothing, unlike 'Did you know that ...?'
    kept = [sentence for sentence in said if not cues.OPEN_QUESTION.match(sentence)]
    return as_named(" ".join(kept), memory.speaker, None)


class Belief:
    def __init__(self, statement: str, roster: Roster, place: str | None = None) -> None:
        self._roster = roster
        self._people = roster.people.find(statement)
        self._place = place and place_of(place)
        self._words = claims.key_words(statement, besides=" ".join(self._people))
        self._last_word = next((s for s in reversed(stems(statement)) if s in self._words), "")

    def is_backed_by(self, memory: Memory) -> bool:
        """It needs the statement's people too, or else, for a gathering, the place."""
        if self._words and self._words.isdisjoint(stems(memory.text)):
            return False
        text = content(memory)
        at_the_place = self._place in self._roster.places.find(text)
        if at_the_place and self._last_word in stems(text):
            return True
        has_words = not self._words or claims.coverage(self._words, text) >= BACKING
        has_people = set(self._people) <= set(self._roster.people.find(text))
        return bool(self._words or self._people) and has_words and (has_people or at_the_place)
