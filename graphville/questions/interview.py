"""An interviewer's question, answered from memory."""

from pydantic import BaseModel

from graphville.minds import grammar
from graphville.minds.question import Embed, Question, Unusable
from graphville.questions.inputs import Persona, numbered
from graphville.text.phrases import worded
from graphville.text.words import clip, joined

MOST_CITED, MOST_QUOTED = 3, 2
SHOWN_TO_A_SMALL_MODEL = 4


class Recollection(BaseModel):
    """`spoken` is the memory in the resident's own words. `bears` says that it is on the point."""

    text: str
    spoken: str = ""
    bears: bool = False
    importance: int = 1


class Testimony(BaseModel):
    answer: str
    because: list[int]


class Interview(Question[Testimony]):
    kind = "interview"
    answer = Testimony
    instruction = (
        "Answer as the person asked, in a sentence or two, from their numbered memories alone, "
        "and give the numbers that you used. Say who told you any hearsay. If the memories don't "
        "say, answer that you don't know, with the number 0."
    )
    examples = (
        (
            '1. Bob is late\n2. (Hearsay) Cy said to Ann: "I am selling my boat on Friday."\n'
            "A friend asks Ann: What is Cy selling?",
            Testimony(answer="Cy told me that he is selling his boat on Friday.", because=[2]),
        ),
        (
            "1. Bob is mending a net\nA friend asks Bob: Do you know who won the race?",
            Testimony(answer="No, I haven't heard about that.", because=[0]),
        ),
    )
    max_tokens = 130

    who: Persona
    role: str
    now: str
    question: str
    # Those that bear on the question come first.
    memories: list[Recollection]
    earlier: list[tuple[str, str]] = []
    # The people that the question asks the resident to choose between.
    options: list[str] = []

    def prompt(self) -> str:
        earlier = [f"Asked: {q}\nAnswered: {a}" for q, a in self.earlier[-4:]]
        intro = f"{self.who}. {self.who.role}. It is {self.now}."
        return "\n".join([intro, *self._shown(len(self.memories)), *earlier, self._asked()])

    def for_small_model(self) -> tuple[tuple[tuple[str, Testimony], ...], str]:
        earlier = [f"Asked: {q}\nAnswered: {a}" for q, a in self.earlier[-1:]]
        return self.examples, "\n".join([*self._shown(self._few()), *earlier, self._asked()])

    def grammar(self) -> str:
        number = grammar.one_of(map(str, range(self._few() + 1)))
        return f'{grammar.speech(2)} {grammar.BAR} {number} (", " {number}){{0,{MOST_CITED - 1}}}'

    def check(self, answer: Testimony) -> Testimony:
        if not set(answer.because) <= set(range(len(self.memories) + 1)):
            raise Unusable("it cites a memory that does not exist")
        return Testimony(answer=answer.answer, because=[n for n in answer.because if n])

    def rule(self, embed: Embed) -> Testimony:
        memories = list(enumerate(self.memories, 1))
        if len(self.options) > 1:
            about = {name: [(n, m) for n, m in memories if name in m.text] for name in self.options}
            choice = max(about, key=lambda name: self._weight([m for _, m in about[name]]))
            if about[choice]:
                number, reason = max(about[choice], key=lambda found: self._weight([found[1]]))
                return Testimony(
                    answer=joined([worded("{}.", choice), reason.spoken]), because=[number]
                )
        used = [(n, memory) for n, memory in memories if memory.bears][:MOST_QUOTED]
        if not used:
            return Testimony(answer=worded("I don't know. I have no memory of that."), because=[])
        spoken = joined(clip(memory.spoken, 330) for _, memory in used)
        return Testimony(answer=spoken, because=[number for number, _ in used])

    @staticmethod
    def _weight(memories: list[Recollection]) -> tuple[bool, int]:
        """What is on the point decides; failing that, whoever comes to mind the more."""
        return any(m.bears for m in memories), sum(m.importance for m in memories)

    def _few(self) -> int:
        """With nothing on the point, more memories only give it more to invent from."""
        bearing = sum(memory.bears for memory in self.memories)
        wanted = SHOWN_TO_A_SMALL_MODEL if self.options else max(2, bearing)
        return min(wanted, SHOWN_TO_A_SMALL_MODEL, len(self.memories))

    def _shown(self, count: int) -> list[str]:
        return numbered([memory.text for memory in self.memories[:count]])

    def _asked(self) -> str:
        return f"{self.role[:1].upper()}{self.role[1:]} asks {self.who.short}: {self.question}"
