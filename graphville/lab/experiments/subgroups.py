"""One run's figures for the residents who share a value of an attribute."""

from collections import Counter, defaultdict
from collections.abc import Collection

from graphville.lab.experiments import outcomes
from graphville.lab.experiments.cells import Figures
from graphville.lab.intervals import share
from graphville.lab.reports import votes
from graphville.lab.reports.measures import Knowledge
from graphville.lab.surveys.waves import Wave

_SHARES = {"knowers": ("who", "share who know"), "believers": ("believing", "share who believe")}


def figures_by(attribute: str, knowledge: Knowledge, waves: list[Wave]) -> dict[str, Figures]:
    """Subgroups differ in size, so those who know a topic are a share, and not a count."""
    past, members = knowledge.past, defaultdict[str, set[str]](set)
    for name, described in past.roster.described.items():
        if attribute in described.attributes:
            members[described.attributes[attribute].casefold()].add(name)
    meetings = votes.meetings(past)
    found = {}
    for value, names in sorted(members.items()):
        found[value] = figures = _of_topics(knowledge, names.intersection(past.residents))
        figures |= outcomes.of_surveys([_among(wave, names) for wave in waves])
        for title, meeting in meetings.items():
            cast = Counter(choice for who, choice in meeting["votes"].items() if who in names)
            for choice in (meeting["tally"] or ()) if cast else ():
                figures[f"{title}: voted {choice}"] = share(cast[choice], cast.total())
    return found


def _of_topics(knowledge: Knowledge, names: set[str]) -> Figures:
    return {
        f"{topic}: {measure}": share(len(names.intersection(found[listed])), len(names))
        for topic in (knowledge.judgements if names else ())
        for found in [knowledge.figures(topic)]
        for count, (listed, measure) in _SHARES.items()
        if found[count] is not None
    }


def _among(wave: Wave, names: Collection[str]) -> Wave:
    responses = [response for response in wave.responses if response.resident in names]
    return wave.model_copy(update={"responses": responses})
