"""The paper's measures as the paper took them: by interview, each yes checked against memory."""

from itertools import permutations
from typing import Any

import networkx as nx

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
    names, scenario = past.residents, past.log.setup.scenario
    pairs, figures = list(permutations(names, 2)), {}
    # Each yes is checked against all that the resident remembers, and not its citations alone.
    interviewer = Interviewer(past, inquiry, checking=False)
    with speaking(scenario.language):
        for name, topic in scenario.topics.items():
            question = topic.question or worded("Do you know that {it}?", it=topic.statement)
            answers = await interviewer.ask_all([(who, question) for who in names], progress)
            figures[name] = _confirmed(measures.topic_figures(knowledge, name, topic), answers)
        answers = await interviewer.ask_all(
            [(a, worded("Do you know of {name}?", name=b)) for a, b in pairs], progress
        )
    model = model_for(inquiry.settings, Interview)
    spent = {"mind": model.mind if model else RULES, **usage(inquiry.journal.recorded)}
    claimed = {pair for pair, answer in zip(pairs, answers, strict=True) if answer.knows}
    remembered = measures.knows_of(past.memories.values())
    end = nx.density(measures.acquaintance(claimed & remembered, names))
    return {
        "measured_by": "interviews",
        "topics": figures,
        "density": measures.density(past) | {"end": round(end, 4)},
        "invented_acquaintance": {"invented": len(claimed - remembered), "answers": len(pairs)},
        "interviews": spent,
    }


def _confirmed(from_memory: dict[str, Any], answers: list[Answer]) -> dict[str, Any]:
    say_so = {answer.resident for answer in answers if answer.knows}
    who, believing = ([n for n in from_memory[key] if n in say_so] for key in ("who", "believing"))
    counts = {"knowers": len(who), "believers": len(believing)}
    return from_memory | {
        **{key: count for key, count in counts.items() if from_memory[key] is not None},
        "unsupported": len(say_so.difference(who, from_memory["missing"])),
        "who": who,
        "believing": believing,
    }
