"""Interviews: a resident answers from its memories, and the answer is checked against them."""

from collections.abc import AsyncIterator, Collection, Sequence
from contextlib import asynccontextmanager
from functools import cached_property
from pathlib import Path

from graphville.lab.fingerprint import fingerprint, of_plugins, of_settings
from graphville.lab.past import LONGEST_QUERY, Past
from graphville.lab.questioning.answers import Answer as Answer
from graphville.lab.questioning.answers import Citation, KeptAnswer, append_answer, read_answers
from graphville.lab.questioning.briefing import briefing
from graphville.lab.questioning.inquiry import RULES, Inquiry, inquiring
from graphville.memory.records import Memory
from graphville.minds.journal import Origin
from graphville.progress import Progress
from graphville.questions.interview import Interview
from graphville.questions.verify import Verify
from graphville.text.segmenting import sentences
from graphville.text.words import one_line
from graphville.world.clock import stamp

RETRIEVED, DOUBTED_BY, MOST_PARTS = 10, 3, 3
_YES = "Yes, I know of that."
INTERVIEWER = "an interviewer"
_FLAGS = {
    "supported": [],
    "contradicted": ["the memories that it cites contradict it"],
    "neither": ["the memories that it cites do not say so"],
}


class Interviewer:
    """Unless it is `checking`, no answer is put to the verify question."""

    def __init__(
        self,
        past: Past,
        inquiry: Inquiry,
        role: str = INTERVIEWER,
        hide: Collection[str] = (),
        checking: bool = True,
    ) -> None:
        self._past, self._inquiry, self._role, self._hide = past, inquiry, one_line(role), hide
        self._checking = checking
        # What `ask_all` has so far, for whoever must show it after a stop.
        self.answered: dict[tuple[str, str], Answer] = {}

    async def ask(self, name: str, question: str, earlier: Sequence[Answer] = ()) -> Answer:
        past, question = self._past, one_line(question)
        # A follow-up may leave its subject unsaid.
        in_context = (f"{last.question} {question}"[-LONGEST_QUERY:] for last in earlier[-1:])
        # A capable model has room for what each sentence of the question calls up.
        is_small = Interview.is_propped(self._inquiry.settings)
        parts = [] if is_small else sentences(question)[-MOST_PARTS:]
        queries = list(dict.fromkeys([*in_context, question, *parts]))
        held = briefing(past, name, queries, RETRIEVED, self._hide)
        asked = Interview(
            header=held.header,
            memories=held.memories,
            recalled=held.recalled,
            role=self._role,
            question=question,
            earlier=[(answer.question, answer.answer) for answer in earlier],
        )
        reply = await self._inquiry.ask(asked, Origin(past.ticks, name, "interview"))
        said, cited = reply.answer, held.cited(reply.answer.because)
        flags, judge = list[str](), None
        # The rules only quote.
        if self._checking and reply.mind != RULES:
            check = self._check(asked, said.answer, cited) if said.knows else self._doubt(asked)
            flags, judge = await check
        return Answer(
            resident=name,
            question=question,
            answer=said.answer,
            knows=said.knows,
            backed=not flags,
            flags=flags,
            citations=list(map(Citation.of, cited)),
            mind=reply.mind,
            time=stamp(past.now),
            judged_by=judge,
        )

    async def _check(
        self, asked: Interview, answer: str, cited: list[Memory]
    ) -> tuple[list[str], str | None]:
        if not cited:
            return ["it cites no memory"], None
        memories, who = self._past.view(asked.header.who.name).memos(cited), asked.header.who
        question = Verify(memories=memories, claim=answer, owner=who.short, asked=asked.question)
        found = await self._inquiry.measure(question, Origin(self._past.ticks, who.name, "verify"))
        if found is None:
            return ["it could not be checked"], None
        return list(_FLAGS[found.verdict]), self._inquiry.mind_for(Verify)

    async def _doubt(self, asked: Interview) -> tuple[list[str], str | None]:
        """A denial is flagged if the best memories would have supported a yes."""
        hits = self._past.recall(asked.header.who.name, asked.question, DOUBTED_BY, self._hide)
        if not hits:
            return [], None
        flags, judge = await self._check(asked, _YES, [hit.memory for hit in hits])
        return (["it denies what it remembers"] * (not flags) if judge else flags), judge

    async def ask_all(
        self, questions: Sequence[tuple[str, str]], progress: Progress, keep: Path | None = None
    ) -> list[Answer]:
        """Takes (resident, question) pairs. Answers go to `keep` as they come, and any that this
        same interview put there before are not asked for again."""
        wanted = [(name, one_line(question)) for name, question in questions]
        answers = self.answered = self._reusable(keep, set(wanted), progress) if keep else {}

        async def ask(pair: tuple[str, str]) -> None:
            answers[pair] = await self.ask(*pair)
            if keep:
                self.keep(answers[pair], keep)

        left = [pair for pair in dict.fromkeys(wanted) if pair not in answers]
        await self._inquiry.each(left, ask, progress, "Asking")
        return [answers[pair] for pair in wanted]

    def keep(self, answer: Answer, path: Path, reusable: bool = True) -> None:
        """An answer in a conversation depends on those before it, so it is not `reusable`."""
        kept = KeptAnswer(
            **dict(answer),
            role=self._role,
            hide=sorted(set(self._hide)),
            interview=self._fingerprint if reusable else None,
            spent=self._inquiry.budget.spent,
        )
        append_answer(path, kept)

    def _reusable(
        self, path: Path, wanted: Collection[tuple[str, str]], progress: Progress
    ) -> dict[tuple[str, str], Answer]:
        """What the kept answers cost counts towards the caps, as a resumed run's past does."""
        kept, budget = read_answers(path), self._inquiry.budget
        own = [answer for answer in kept if answer.interview == self._fingerprint]
        if len(own) < len(kept):
            progress.note(
                f"{path} has {len(kept) - len(own):,} answers that were given with another run, "
                "time, role, --hide, mind or version. They stay in the file, and are not reused."
            )
        budget.spent = max([budget.spent, *(a.spent for a in own)], key=lambda cost: cost.calls)
        return {pair: a.plain() for a in own if (pair := (a.resident, a.question)) in wanted}

    @cached_property
    def _fingerprint(self) -> str:
        past = self._past
        return fingerprint(
            [past.log.get("scenario"), past.log.digest(past.ticks), stamp(past.now)],
            [self._role, sorted(set(self._hide))],
            of_settings(self._inquiry.settings),
            of_plugins(past.plugin_set),
        )


@asynccontextmanager
async def interviewing(
    past: Past, progress: Progress, role: str = INTERVIEWER, hide: Collection[str] = ()
) -> AsyncIterator[Interviewer]:
    """With the run's own mind, unless the settings that the user gave name another."""
    past.note_missing_plugins(progress)
    past.load_seed_memories()
    async with inquiring(past, progress) as inquiry:
        yield Interviewer(past, inquiry, role, hide)
