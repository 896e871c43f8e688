"""The paper's measures as the paper took them: by interview, each yes checked against memory."""

from itertools import permutations
from typing import Any

from graphville.errors import InputError
from graphville.lab.past import Past
from graphville.lab.questioning.inquiry import RULES, Inquiry, model_for
from graphville.lab.questioning.interview import Answer, Interviewer
from graphville.lab.reports import measures
from graphville.lab.reports.report import usage
from graphville.progress import Progress
from graphville.questions.interview import Interview
from graphville.text.phrases import speaking, worded

MOST_RESIDENTS = 200


def check_size(past: Past) -> None:
    if len(past.residents) > MOST_RESIDENTS:
        raise InputError(
            f"--ask is limited to {MOST_RESIDENTS} residents: it asks each about every other."
        )


async def by_interview(
    past: Past, knowledge: measures.Knowledge, inquiry: Inquiry, progress: Progress
) -> dict[str, Any]:
    """The keys of a report that interviews can settle. Density at the start stays from seeds."""
    mind = inquiry.mind_for(Interview)
    names, scenario = past.residents, past.log.setup.scenario
    pairs, figures = list(permutations(names, 2)), {}
    # Each yes is checked against all that the resident remembers, and not its citations alone.
    interviewer = Interviewer(past, inquiry, checking=False)
    with speaking(scenario.language):
        for name, topic in scenario.topics.items():
            question = topic.question or worded("Do you know that {it}?", it=topic.statement)
            answers = await interviewer.ask_all([(who, question) for who in names], progress)
            from_memory = measures.topic_figures(knowledge, name, topic)
            figures[name] = _confirmed(from_memory, answers, mind)
        answers = await interviewer.ask_all(
            [(a, worded("Do you know of {name}?", name=b)) for a, b in pairs], progress
        )
    model = model_for(inquiry.settings, Interview)
    spent = {"mind": model.mind if model else RULES, **usage(inquiry.journal.recorded)}
    # An answer that the rules gave for a failing model is missing.
    given = {pair: a for pair, a in zip(pairs, answers, strict=True) if a.mind == mind}
    claimed = {pair for pair, answer in given.items() if answer.knows}
    remembered = measures.knows_of(past.memories.values())
    both = sum((b, a) in given for a, b in given) // 2
    ties = measures.acquaintance(claimed & remembered, names).number_of_edges()
    end = round(ties / both, 4) if both else None if pairs else 0.0
    return {
        "measured_by": "interviews",
        "topics": figures,
        "density": measures.density(past) | {"end": end},
        "invented_acquaintance": {"invented": len(claimed - remembered), "answers": len(given)},
        "interviews": spent,
    }


def _confirmed(from_memory: dict[str, Any], answers: list[Answer], mind: str) -> dict[str, Any]:
    say_so = {answer.resident for answer in answers if answer.knows and answer.mind == mind}
    silent = [answer.resident for answer in answers if answer.mind != mind]
    who, believing = ([n for n in from_memory[key] if n in say_so] for key in ("who", "believing"))
    is_whole = set(silent).isdisjoint(from_memory["who"])
    counts = {"knowers": len(who), "believers": len(believing)}
    return from_memory | {
        **{
            key: n if is_whole and from_memory[key] is not None else None
            for key, n in counts.items()
        },
        "unsupported": len(say_so.difference(who, from_memory["missing"])),
        "who": who,
        "believing": believing,
        "missing": list(dict.fromkeys([*from_memory["missing"], *silent])),
    }
