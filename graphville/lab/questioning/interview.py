"""Interviews: a resident answers from its memories, and the answer is checked against them."""

import asyncio
import re
from collections.abc import AsyncIterator, Collection, Sequence
from contextlib import asynccontextmanager
from functools import cached_property
from pathlib import Path

from graphville.lab.fingerprint import fingerprint, of_plugins, of_settings
from graphville.lab.past import Past, hidden_kinds
from graphville.lab.questioning import grounding
from graphville.lab.questioning.answers import Answer as Answer
from graphville.lab.questioning.answers import Citation, KeptAnswer, append_answer, read_answers
from graphville.lab.reports.report import usage
from graphville.memory.records import Memory
from graphville.minds import mind as minds
from graphville.minds.journal import Origin, Scratch
from graphville.progress import Progress
from graphville.questions.interview import Interview
from graphville.questions.timetable import under_way
from graphville.rules import claims, cues
from graphville.rules.mind import RulesMind
from graphville.rules.person import as_named, doing_of, in_the_past
from graphville.runs.starting import amended, check_addresses_trusted
from graphville.text import times
from graphville.text.phrases import speaking, worded
from graphville.text.words import any_of, listed, one_line
from graphville.world.clock import stamp
from graphville.world.tree import place_of

RETRIEVED = 10
INTERVIEWER = "an interviewer"
_OR = re.compile(" or |还是")
_DOING = any_of("doing, be, were, [做干忙](?:什么|啥), 干嘛, 在哪")
_REFERRING_BACK = re.compile(
    r"\b(?:it|that|he|she|they|him|her|them|there)\b|[它他她那]|^(?:什么时候|几点|在哪)"
)
_NO_CAPS = {"max_calls": None, "max_tokens": None, "max_usd": None}


class Interviewer:
    """Its calls go to no run's journal, so the run stays as it was."""

    def __init__(self, past: Past, mind: minds.Mind, role: str, hide: Collection[str]) -> None:
        self._past, self._mind, self._role, self._hide = past, mind, one_line(role), hide
        self._fell_back: set[Origin] = set()
        self._asked = 0
        # What `ask_all` has so far, for whoever must show it after a stop.
        self.answered: dict[tuple[str, str], Answer] = {}
        mind.on_fallback = lambda origin, kind, problem: self._fell_back.add(origin)

    @property
    def usage(self) -> dict[str, object]:
        journal = self._mind.ledger.journal
        assert isinstance(journal, Scratch)
        settings = self._mind.ledger.settings
        model = settings.models.get(settings.routes.get(Interview.kind, ""), settings)
        by_rule = settings.routes.get(Interview.kind) == minds.RULE
        return {"mind": "rules" if by_rule else model.mind, **usage(journal.recorded)}

    async def ask(self, name: str, question: str, earlier: Sequence[Answer] = ()) -> Answer:
        with speaking(self._past.log.setup.scenario.language):
            return await self._ask(name, question, earlier)

    async def _ask(self, name: str, question: str, earlier: Sequence[Answer]) -> Answer:
        past, persona, question = self._past, self._past.identity(name).persona, one_line(question)
        subject = _with_its_subject(question, earlier)
        sure = self._at_the_time(name, subject) or grounding.default_memories(subject, name, past)
        sure = [memory for memory in sure if memory.kind not in hidden_kinds(self._hide)]
        retrieved = [m for m in self._retrieve(name, subject) if m.id not in {s.id for s in sure}]
        memories = [*sure, *retrieved][:RETRIEVED]
        recollections = grounding.recollections(subject, memories, sure, persona, past)
        # What someone is like shows less in the news that they passed on.
        of_a_person = self._asks_an_opinion(name, subject)
        order = sorted(
            range(len(memories)),
            key=lambda i: (
                not recollections[i].bears,
                of_a_person and bool(memories[i].speaker),
                not sure and memories[i].importance < cues.NEWS,
            ),
        )
        memories, recollections = [memories[i] for i in order], [recollections[i] for i in order]
        others = [other for other in past.roster.people.find(question) if other != name]
        asked = Interview(
            who=persona,
            role=self._role,
            now=f"{times.say_date(past.now)}, {times.say_clock(past.now)}",
            question=question,
            memories=recollections,
            earlier=[(answer.question, answer.answer) for answer in earlier],
            options=list(map(past.roster.people.short, others)) if _OR.search(question) else [],
        )
        self._asked += 1
        origin = Origin(self._asked, name, "interview")
        said = await self._mind.ask(asked, origin)
        verdict = grounding.check_answer(asked, said, memories)
        return Answer(
            resident=name,
            question=question,
            answer=said.answer,
            knows=verdict.knows,
            backed=not verdict.flags,
            flags=verdict.flags,
            citations=[
                Citation(id=m.id, time=stamp(m.created), text=m.text, hearsay=m.hearsay)
                for m in verdict.cited
            ],
            mind=self._answered_by(asked, origin),
            time=stamp(past.now),
        )

    async def ask_all(
        self, questions: Sequence[tuple[str, str]], progress: Progress, keep: Path | None = None
    ) -> list[Answer]:
        """Takes (resident, question) pairs. Answers go to `keep` as they come, and any that this
        same interview put there before are not asked for again."""
        wanted = [(name, one_line(question)) for name, question in questions]
        answers = self.answered = self._reusable(keep, set(wanted), progress) if keep else {}
        queue = iter([pair for pair in dict.fromkeys(wanted) if pair not in answers])

        async def work() -> None:
            for pair in queue:
                answers[pair] = await self.ask(*pair)
                if keep:
                    self.keep(answers[pair], keep)
                advance(len(answers), len(wanted))

        with progress.task("Asking") as advance:
            workers = (work() for _ in range(self._mind.ledger.settings.concurrency))
            for result in await asyncio.gather(*workers, return_exceptions=True):
                if isinstance(result, BaseException):
                    raise result
        return [answers[pair] for pair in wanted]

    def keep(self, answer: Answer, path: Path, reusable: bool = True) -> None:
        """An answer in a conversation depends on those before it, so it is not `reusable`."""
        kept = KeptAnswer(
            **dict(answer),
            role=self._role,
            hide=sorted(set(self._hide)),
            interview=self._fingerprint if reusable else None,
            spent=self._mind.ledger.budget.spent,
        )
        append_answer(path, kept)

    def _reusable(
        self, path: Path, wanted: Collection[tuple[str, str]], progress: Progress
    ) -> dict[tuple[str, str], Answer]:
        """What the kept answers cost counts towards the caps, as a resumed run's past does."""
        kept, budget = read_answers(path), self._mind.ledger.budget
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
            of_settings(self._mind.ledger.settings),
            of_plugins(past.plugin_set),
        )

    def _answered_by(self, question: Interview, origin: Origin) -> str:
        settings = self._mind.ledger.settings
        route = minds.route(settings, question)
        by_rule = route == minds.RULE or origin in self._fell_back
        return "rules" if by_rule else settings.models.get(route, settings).name

    def _retrieve(self, name: str, question: str) -> list[Memory]:
        past, short = self._past, self._past.identity(name).persona.short
        query = times.anchor_dates(as_named(question, None, short), past.now.date())
        me = re.escape(short)
        asking = (
            rf"^(?:Do|Did|Have) {me} (?:know|hear|heard)(?: of| about)? |^{me}(?:知道|听说过?)(?=.)"
        )
        query = re.sub(asking, "", query)
        others = [other for other in past.roster.people.find(question) if other != name]
        if not self._asks_an_opinion(name, question):
            return [hit.memory for hit in past.recall(name, query, RETRIEVED, self._hide)]
        # An opinion of someone rests on what matters between them, not on the question's words.
        each = [
            past.recall(name, listed([short, other]), RETRIEVED, self._hide, daily=True)
            for other in others
        ]
        hits = sorted(
            (hit for hits in each for hit in hits), key=lambda hit: -hit.memory.importance
        )
        return list(dict.fromkeys(hit.memory for hit in hits))

    def _asks_an_opinion(self, name: str, question: str) -> bool:
        others = [other for other in self._past.roster.people.find(question) if other != name]
        besides_names = claims.key_words(question, " ".join([name, *others]))
        return bool(others and (_OR.search(question) or not besides_names))

    def _at_the_time(self, name: str, question: str) -> list[Memory]:
        """For 'what will you be doing at 3pm?': what was done then, or is planned for then."""
        past, span = self._past, times.read_span(question)
        if not span or not _DOING.search(question):
            return []
        moment = times.at_minute(
            times.read_date(question, past.now.date()) or past.now.date(), span[0]
        )
        clock = times.say_clock(moment)
        if moment < past.now:
            own = (m for m in past.stream(name).memories if doing_of(name, m.text))
            done = next((m for m in own if m.kind == "observation" and m.created > moment), None)
            text = done and worded("{}, at {}", in_the_past(done.text), clock)
            return [done.model_copy(update={"text": text})] if done else []
        for item in under_way(past.state(name).agenda, moment)[:1]:
            if item.because:
                plan = "{name} will be {doing} at {place} at {clock}"
                where = place_of(item.where)
                text = worded(plan, name=name, doing=item.activity, place=where, clock=clock)
                return [past.memories[item.because[0]].model_copy(update={"text": text})]
        return []


@asynccontextmanager
async def interviewing(
    past: Past, progress: Progress, role: str = INTERVIEWER, hide: Collection[str] = ()
) -> AsyncIterator[Interviewer]:
    """With the run's own mind, unless the settings that the user gave name another.
    The run's caps were for the run: only those that the user gave now apply."""
    past.note_missing_plugins(progress)
    past.load_seed_memories()
    settings = amended(past.settings, {**_NO_CAPS, **past.given})
    check_addresses_trusted(past.log, minds.addresses(settings), past.given)
    minds.prepare(settings, progress)
    mind = minds.Mind(settings, Scratch(), past.embed)
    mind.by_rule = RulesMind(past.roster, past.embed, settings.talk.min_turns)
    try:
        yield Interviewer(past, mind, role, hide)
    finally:
        await mind.close()


def _with_its_subject(question: str, earlier: Sequence[Answer]) -> str:
    """A follow-up such as 'When is it?' is about what was asked before."""
    refers_back = earlier and _REFERRING_BACK.search(question)
    return f"{earlier[-1].question} {question}" if refers_back else question
