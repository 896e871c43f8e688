"""How does someone answer a survey? It is asked only in measuring."""

import math
from collections.abc import Sequence
from itertools import groupby
from typing import Annotated, Generic, Self

from pydantic import BaseModel, ConfigDict

from graphville.minds.grammar import CELLS, Case, Label, Shape, one_of, optional
from graphville.minds.odds import Letter, Lettered, Likely, Token, Weighed, weights_of_words
from graphville.minds.question import A, Embed, Question, Unusable
from graphville.questions.header import Header, Memo
from graphville.questions.informed import Citations, Informed
from graphville.text.words import leading_number

_ANSWER = Label("answer: ")
ANSWERED = "A person's answers to a survey:"
# A question and its answer. A text that was only read has no answer.
Said = tuple[str, str]
# A bound as large as this is none.
UNBOUNDED, LONGEST_RECALLED = 999_999_999, 320


class Opinion(BaseModel):
    """With no `answer`, the resident declines."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    reason: str
    answer: Annotated[str | None, _ANSWER] = None
    because: Citations = []


class Selection(BaseModel):
    """With an empty `answer`, the resident declines."""

    reason: str
    answer: list[str] = []
    because: Citations = []


class Surveyed(Question[A], Generic[A]):
    """A resident of a town has a `header`. A person from a table has a `profile` of answers
    or, for a small model, the few that are `nearest` to the question.

    What is the same for everyone comes first, then the person, and then the questionnaire so far,
    so that a server reads each of them once.
    """

    kind = "survey"
    may_be_refused = True

    opening: list[str] = []
    header: Header | None = None
    memories: list[Memo] = []
    # The numbers of what retrieval found, among which may be the header's facts.
    recalled: list[int] = []
    profile: list[Said] = []
    nearest: list[Said] = []
    so_far: list[Said] = []
    question: str

    @property
    def view(self) -> Informed[A] | None:
        return Informed(header=self.header, memories=self.memories) if self.header else None

    @property
    def numbered(self) -> dict[int, Memo]:
        return self.view.numbered if self.view else {}

    @property
    def name(self) -> str:
        return self.header.name if self.header else "this person"

    def known(self) -> list[str]:
        opening = ["The survey began:", *self.opening, ""] if self.opening else []
        person = [ANSWERED, *transcript(self.profile), ""]
        sketch = [" ".join(["This person:", *transcript(self.nearest)]), ""]
        so_far = [f"In the survey, {self.name} has just seen:", *transcript(self.so_far), ""]
        return [
            *opening,
            *(self.view.known() if self.view else person if self.profile else []),
            *(sketch if self.nearest else []),
            *(so_far if self.so_far else []),
        ]

    def shortened(self) -> Self | None:
        """The texts that were read go last, since a question may mean nothing without them."""
        answered = next((n for n, (_, answer) in enumerate(self.so_far) if answer), None)
        if answered is not None:
            rest = self.so_far[:answered] + self.so_far[answered + 1 :]
            return self.model_copy(update={"so_far": rest})
        if self.memories or self.profile:
            fewer = {"memories": self.memories[:-1], "profile": self.profile[:-1]}
            return self.model_copy(update=fewer)
        if self.opening:
            return self.model_copy(update={"opening": self.opening[1:]})
        return self.model_copy(update={"so_far": self.so_far[1:]}) if self.so_far[1:] else None


class Pick(Surveyed[Letter], Lettered):
    """For an answer that is drawn from the model's probabilities."""

    instruction = (
        "You predict how a person answers a survey, from all that is known of them. Give their own "
        "view, however unwise or unpopular, and never yours."
    )
    # Without it, a grammar forces the label on a small model in odd pieces, which blurs its odds.
    examples = (
        (
            "This person is devoted to three dogs.\n\nQuestion: Dogs should be kept out of cafes.\n"
            "A) Agree\nB) Disagree\nWhich letter does this person most likely choose?",
            Letter(answer="B"),
        ),
    )

    def prompt(self) -> str:
        options = (f"{letter}) {option}" for letter, option in self.lettered.items())
        ending = f"Which letter does {self.name} most likely choose?"
        return "\n".join([*self.known(), f"Question: {self.question}", *options, ending])

    def rule(self, embed: Embed) -> Letter:
        """At random."""
        return Letter(answer="A").with_odds(dict.fromkeys(self.lettered, 1 / len(self.options)))


class Guessed(Likely):
    grounds: Annotated[str, Shape('"As " [^,.|"\\n]+')]
    answer: Annotated[str, Label('they would likely answer "')]


def _guess(person: str, question: str, options: Sequence[str]) -> str:
    asked = [f"Survey: {question}", f"Choices: {'; '.join(options)}"]
    return "\n".join([f"This person: {person}", "", *asked, "What does this person answer?"])


_ANYONE = {"nearest": [("An ordinary adult.", "")]}
_AGREEMENT = ("Fully agree", "Partly agree", "Partly disagree", "Fully disagree", "No idea")


class Guess(Surveyed[Guessed], Weighed[Guessed]):
    """`Pick` for a small model, which mixes up letters, and so answers in words. Options that begin
    alike are told apart by asking again, `among` their letters."""

    answer = Guessed
    instruction = (
        "A person answers a private survey truthfully, by their own character and views. Say in a "
        "few words what about them bears most on the question, and then give their likeliest "
        "answer."
    )
    examples = (
        (
            _guess(
                "Owns three dogs.",
                "How far do you agree? Dogs should be kept out of cafes.",
                _AGREEMENT,
            ),
            Guessed(grounds="As a dog owner", answer="Fully disagree"),
        ),
        (
            _guess(
                "Is retired.",
                "Your bus came on time, and was clean. How good was the service?",
                ["1: Very bad", *"23456", "7: Very good"],
            ),
            Guessed(grounds="As someone who was served well", answer="6"),
        ),
        (
            _guess(
                "A Green. Has a garden.",
                "How far do you agree? People who fly on holiday are selfish.",
                _AGREEMENT,
            ),
            Guessed(grounds="As a Green", answer="Partly agree"),
        ),
    )

    among: str = ""

    @property
    def allowed(self) -> dict[str, str]:
        return {k: option for k, option in self.lettered.items() if k in (self.among or k)}

    def prompt(self) -> str:
        asked = [f"Survey: {self.question}", f"Choices: {'; '.join(self._listed())}"]
        # Told of nobody, it would answer for the person in the last example.
        known = self if self.header or self.nearest else self.model_copy(update=_ANYONE)
        return "\n".join([*known.known(), *asked, f"What does {self.name} answer?"])

    def _listed(self) -> list[str]:
        """A small model favours low numbers and early options, so bare numbers go from the top."""
        points = {o: n for o in self.options if (n := leading_number(o)) is not None}
        if not any(option == str(point) for option, point in points.items()):
            return self.options
        return sorted(self.options, key=lambda option: -points.get(option, -math.inf))

    def choices(self) -> dict[str, list[str]]:
        return {"answer": list(self.allowed.values())}

    def reply_limit(self) -> int:
        return self.max_tokens + max(len(option.encode()) for option in self.options) // 2

    def weights(self, answer: Guessed, tokens: Sequence[Token]) -> dict[str, float]:
        return weights_of_words(self.allowed, answer.answer, tokens)

    def rule(self, embed: Embed) -> Guessed:
        """At random."""
        anyone = Guessed(grounds="As anyone might", answer=self.options[0])
        return anyone.with_odds(dict.fromkeys(self.lettered, 1 / len(self.options)))


class Reasoned(Surveyed[A], Generic[A]):
    """For an answer that comes with its reason, and with what it rests on."""

    max_tokens = 120

    options: list[str] = []

    def wanted(self) -> str:
        raise NotImplementedError

    def prompt(self) -> str:
        asked = [f"Survey: {self.question}", self.wanted(), f"What does {self.name} answer?"]
        return "\n".join([*self.known(), *asked])

    def cases(self) -> list[Case]:
        return self.view.cases() if self.view else [{"because": []}]

    def check(self, answer: A) -> A:
        return self.view.check(answer) if self.view else answer


class Poll(Reasoned[Opinion]):
    """It has `options`, or `bounds` for a number, which is whole on a scale, or else is open."""

    answer = Opinion
    instruction = (
        "A person answers a private survey truthfully, by their own character, views and memories. "
        "Give their reason in one short sentence, then their answer, then the numbers of the facts "
        "that it rests on. Leave the answer out only if they would refuse to give one."
    )
    # A small model keeps to its reason better if the reason ends in the answer.
    examples = (
        (
            "Ann\n1. Ann runs the Mill\n2. The new road would cross her orchard\n"
            "Survey: How much do you want the new road?\n"
            "Answer with a whole number from 0 (lowest) to 10 (highest).\nWhat does Ann answer?",
            Opinion(
                reason="The road would ruin her orchard, so she answers 1.", answer="1", because=[2]
            ),
        ),
        (
            "Bob\n1. Bob is a smith\n2. Bob loves to dance\nBob remembers:\n3. The Barn's roof "
            "fell in\nSurvey: Where should the dance be held?\nChoices: Barn; Quay\n"
            "What does Bob answer?",
            Opinion(
                reason="The Barn has no roof now, so he answers Quay.", answer="Quay", because=[3]
            ),
        ),
        (
            "Cy\n1. Cy has fished all his life, and would do nothing else\n"
            "Survey: How happy are you in your work?\nAnswer with a whole number from 1 "
            "(miserable) to 5 (delighted).\nWhat does Cy answer?",
            Opinion(
                reason="Fishing is all that he wants, so he answers 5.", answer="5", because=[1]
            ),
        ),
    )

    bounds: tuple[float, float] = (0, 0)
    is_scale: bool = False
    is_open: bool = False
    labels: tuple[str, str] | None = None

    def wanted(self) -> str:
        if self.is_open:
            return f"Answer in up to three sentences, in the words that {self.name} would write."
        if self.options:
            return f"Choices: {'; '.join(self.options)}"
        return f"Answer with {self._range()}."

    def reply_limit(self) -> int:
        return self.max_tokens * (1 + self.is_open)

    def choices(self) -> dict[str, list[str]]:
        points = range(int(self.bounds[0]), int(self.bounds[1]) + 1) if self.is_scale else ()
        listed = self.options or list(map(str, points))
        return {"answer": listed} if listed else {}

    def cases(self) -> list[Case]:
        number = None if self.choices() or self.is_open else optional(f'"{_ANSWER}" {CELLS[float]}')
        return [{**case, "answer": number} for case in super().cases()]

    def check(self, answer: Opinion) -> Opinion:
        if answer.answer is not None and self.value(answer.answer) is None:
            wanted = f"one of: {'; '.join(self.options)}" if self.options else self._range()
            raise Unusable(f"the answer should be {wanted}")
        return super().check(answer)

    def value(self, text: str) -> str | int | float | None:
        """An answer as its type, or None if it is not one that may be given."""
        if self.options or self.is_open:
            return text if self.is_open or text in self.options else None
        try:
            number = float(text)
        except ValueError:
            return None
        if not (math.isfinite(number) and self.bounds[0] <= number <= self.bounds[1]):
            return None
        return number if not self.is_scale else int(number) if number.is_integer() else None

    def _range(self) -> str:
        labels = self.labels or (("lowest", "highest") if self.is_scale else ("", ""))
        ends = (
            f" {word} {end:.12g}" + f" ({label})" * bool(label)
            for word, end, label in zip(("from", "to"), self.bounds, labels, strict=True)
            if abs(end) < UNBOUNDED
        )
        return f"a {'whole ' * self.is_scale}number{''.join(ends)}"


class PollOfSeveral(Reasoned[Selection]):
    """With `is_ranking`, the answer has every option."""

    answer = Selection
    instruction = (
        "A person answers a private survey with a list of choices, truthfully, by their own "
        "character, views and memories. Give their reason in one short sentence, then the list, "
        "then the numbers of the facts that it rests on. Leave the list empty only if they would "
        "refuse to give one."
    )
    examples = (
        (
            "Di\n1. Di keeps bees\n2. Di cannot swim\nSurvey: What did you do last summer?\n"
            "Choices: Diving; Selling honey; Gardening\nList all that apply.\n"
            "What does Di answer?",
            Selection(
                reason="She stays by her hives.", answer=["Selling honey", "Gardening"], because=[1]
            ),
        ),
    )

    most: int
    is_ranking: bool = False

    def wanted(self) -> str:
        limit = f", up to {self.most}" * (self.most < len(self.options))
        how = "List them all, from first to last" if self.is_ranking else "List all that apply"
        return f"Choices: {'; '.join(self.options)}\n{how}{limit}."

    def reply_limit(self) -> int:
        return self.max_tokens + sum(len(option.encode()) // 2 for option in self.options)

    def choices(self) -> dict[str, list[str]]:
        return {"answer": self.options}

    def cases(self) -> list[Case]:
        one, more = one_of(self.options), self.most - 1
        listed = Shape(f'{one} (", " {one}){{{more * self.is_ranking},{more}}}')
        return [{**case, "answer": optional(listed)} for case in super().cases()]

    def check(self, answer: Selection) -> Selection:
        chosen = list(dict.fromkeys(answer.answer))
        if chosen and self.is_ranking and len(chosen) < len(self.options):
            raise Unusable("the list should have every choice once")
        if len(chosen) > self.most:
            raise Unusable(f"the list should have at most {self.most} choices")
        return super().check(answer.model_copy(update={"answer": chosen}))


class DrawnPoll(Poll):
    """For a draw that has too many outcomes to weigh, and that the server therefore makes."""

    temperature = 1.0


class DrawnPollOfSeveral(PollOfSeveral):
    temperature = 1.0


def transcript(said: list[Said]) -> list[str]:
    """The rows of a matrix have their stem once."""
    lines = []
    for stem, group in groupby(said, lambda each: each[1] and each[0].rpartition(" - ")[0]):
        if len(rows := list(group)) > 1 and stem:
            lines.append(f"Q: {abridged(stem)}")
            lines += [f"{abridged(ask[len(stem) + 1 :])}: {answer}" for ask, answer in rows]
        else:
            lines += [f"Q: {abridged(ask)}\nA: {answer}" if answer else ask for ask, answer in rows]
    return lines


def abridged(question: str) -> str:
    """What is asked stands at the beginning or at the end."""
    half = LONGEST_RECALLED // 2
    if len(question) <= LONGEST_RECALLED:
        return question
    return f"{question[:half].rsplit(' ', 1)[0]} … {question[-half:].split(' ', 1)[-1]}"
