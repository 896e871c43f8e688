"""Who overhears the talks that have just ended."""

from collections.abc import Iterable, Iterator

from graphville.memory.records import Utterance
from graphville.runs.jobs import RunningJob
from graphville.runs.records import Job, Meeting
from graphville.settings import Settings
from graphville.world.channels.speech import Earshot
from graphville.world.state import World


def overhearers(
    talks: list[RunningJob], world: World, idle: Iterable[str], settings: Settings
) -> Iterator[tuple[Job, str, list[Utterance]]]:
    """Only the nearest few do, so that a crowded room does not fill everyone's memory."""
    sittings = (work.job.sitting for work in talks if isinstance(work.job, Meeting))
    left = {name for sitting in sittings for name in sitting.minutes.left}
    earshot = Earshot(world, (name for name in idle if name not in left), settings.body.sight)
    for work in talks:
        if aloud := [line for line in work.said if not line.private]:
            for name in earshot.nearest(aloud[0].listener, settings.talk.overhearers):
                yield work.job, name, aloud
