"""What the questions have in common that show a resident's header and some of its memories."""

from typing import Annotated, Generic

from graphville.minds.grammar import Case, Count
from graphville.minds.question import A, Question
from graphville.questions.header import Header, Memo, citations

# For an answer's field `because`: the numbers of the facts and memories that it rests on.
Citations = Annotated[list[int], Count(0, 3)]


class Informed(Question[A], Generic[A]):
    header: Header
    memories: list[Memo] = []

    @property
    def numbered(self) -> dict[int, Memo]:
        return dict(enumerate([*self.header.facts, *self.memories], 1))

    def known(self) -> list[str]:
        """The lines that show them."""
        return [str(self.header), *self.header.remembered(self.memories)]

    def cases(self) -> list[Case]:
        return [{"because": list(self.numbered)}]

    def check(self, answer: A) -> A:
        if not (cited := getattr(answer, "because", None)):
            return answer
        return answer.model_copy(update={"because": citations(cited, len(self.numbered))})
