"""The formulas against worked examples, and what each topology keeps private."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphville.memory.calibration import Thresholds, calibrated
from graphville.minds.embedders.embedder import Embedder
from graphville.settings import Settings
from graphville.teams import metrics
from graphville.teams.memory import transactive
from graphville.teams.memory.consolidation import new_clusters
from graphville.teams.memory.records import Episode, Procedure
from graphville.teams.memory.team_memory import TeamMemory

LIMITS = Thresholds(relevant=0.5, trusted=0.7, clustered=0.9, margin=1)


def at_angles(texts):
    """A text that starts with a number is a unit vector at so many degrees."""
    angles = np.radians([float(text.split()[0]) for text in texts])
    return np.stack([np.cos(angles), np.sin(angles)], axis=1).astype(np.float32)


def memory_of(topology="local", limits=LIMITS):
    return TeamMemory(topology, at_angles, limits)


def live(memory, agent, task, score=100, time=None, used=(), team=None):
    episode = Episode(
        id=memory.next_id(agent), agent=agent, time=len(memory.rows) if time is None else time, task=task,
        team=team or (agent,), role="solver", action="did it", score=score, credit=score, lesson="a lesson",
        procedures_used=used,
    )  # fmt: skip
    memory.add_episode(episode)
    return episode


def draw(memory, agent, sources, failures=0, replacing=()):
    procedure = Procedure(
        id=memory.next_id(agent), agent=agent, title=f"title {len(memory.rows)}", strategy="a strategy", created=0,
        updated=0, successes=len(sources), failures=failures, sources=tuple(e.id for e in sources),
    )  # fmt: skip
    memory.add_procedure(procedure, replacing)
    return procedure


def test_the_measures_of_a_worked_example():
    scores, without = [0, 100, 50, 90], [20, 40, 60, 30]
    assert metrics.running_means(scores) == [0, 50, 50, 60]
    assert metrics.aas(scores) == 40
    assert metrics.cumulative_gain(scores, without) == [-20, 40, 30, 90]


@given(st.lists(st.integers(0, 100), min_size=1, max_size=30))
def test_aas_is_best_when_the_best_scores_come_first(scores):
    early, late = metrics.aas(sorted(scores, reverse=True)), metrics.aas(sorted(scores))
    assert (
        min(scores)
        <= late + 1e-9
        <= metrics.aas(scores) + 2e-9
        <= early + 3e-9
        <= max(scores) + 4e-9
    )


def test_episodes_rank_by_cosine_plus_score_and_three_are_recalled():
    memory = memory_of()
    # Cosines 1, .87, .71, .77, .17; sums 1.0, 1.37, 1.71, 0.97, and the last is not relevant.
    for task, score in [("0", 0), ("30", 50), ("45", 100), ("40", 20), ("80", 100)]:
        live(memory, "a", task, score)
    assert [e.task for e in memory.recall("a", "0", "procedures")] == ["45", "30", "0"]
    assert len(memory.recall("a", "0", "history")) == 5


def test_a_success_at_something_else_does_not_bury_a_lesson_about_this():
    memory = memory_of(limits=Thresholds(0.5, 0.7, 0.9, margin=0.1))
    live(memory, "a", "0", score=0), live(memory, "a", "45")
    assert [e.task for e in memory.recall("a", "0", "procedures")] == ["0"]


def test_procedures_come_first_but_only_if_relevant_and_reliable():
    memory = memory_of()
    sources = [live(memory, "a", "10"), live(memory, "a", "-10")]
    procedure = draw(memory, "a", sources)
    assert memory.recall("a", "5", "procedures") == [procedure]
    assert memory.recall("a", "5", "episodes") == sources
    assert memory.recall("a", "55", "procedures") == sources[:1]

    for score in (0, 0, 100, 0, 0):
        live(memory, "a", "180", score, used=(procedure.id,))
    used = memory.procedures[procedure.id]
    assert (used.successes, used.failures, used.reliability, used.updated) == (3, 4, 3 / 7, 7)
    assert memory.recall("a", "5", "procedures") == sources


def test_advice_that_has_begun_to_fail_is_not_shown_or_drawn_again_whatever_its_past():
    memory = memory_of("shared")
    sources = [live(memory, "a", "0") for _ in range(9)]
    procedure = draw(memory, "a", sources)
    for time, score in [(20, 0), (21, 100), (22, 0), (22, 0), (22, 0), (23, 0), (24, 0)]:
        assert memory.recall("a", "0", "procedures")[0].id == procedure.id
        live(memory, "a", "180", score, time, used=(procedure.id,))
    live(memory, "a", "1")
    assert [note.task for note in memory.recall("a", "0", "procedures")] == ["1"]
    assert new_clusters(memory, "a") == []


def test_who_knows_what():
    memory = memory_of("hybrid")
    own = [
        live(memory, "a", "0"),
        live(memory, "a", "90", score=0),
        live(memory, "a", "85", score=0),
    ]
    (
        live(memory, "b", "90", team=("b", "c"), time=9),
        live(memory, "c", "90", 100, 9, team=("b", "c")),
    )
    assert transactive.record_of(own).reliability == 1 / 3
    # Weights 1, .25 and 0; the prior, (1 + 1) / (3 + 2), weighs .01.
    assert transactive.expertise(own, np.array([1, 0.75, 0.2]), 0.5) == pytest.approx(1.004 / 1.26)
    assert memory.bid("a", "5") > memory.bid("b", "5")
    assert memory.bid("b", "88") > memory.bid("new", "88") > memory.bid("a", "88")
    assert memory.team_records_for("a")["b", "c"] == transactive.Record(successes=1, tasks=1)


def test_a_cluster_needs_successes_in_two_different_tasks():
    memory = memory_of("shared")
    first = [live(memory, agent, "0", time=0) for agent in "abc"]
    live(memory, "a", "2", score=0), live(memory, "a", "90")
    assert new_clusters(memory, "a") == []
    later = live(memory, "b", "4")
    assert [cluster.successes for cluster in new_clusters(memory, "a")] == [[*first, later]]


def test_a_procedure_whose_sources_are_a_subset_of_anothers_is_dropped():
    memory = memory_of()
    sources = [live(memory, "a", "0"), live(memory, "a", "2")]
    old = draw(memory, "a", sources)
    assert new_clusters(memory, "a") == []
    sources.append(live(memory, "a", "4", used=(old.id,)))
    (cluster,) = new_clusters(memory, "a")
    assert [p.id for p in cluster.subsumed] == [old.id] == [cluster.confirmed().id]
    new = draw(memory, "a", sources, replacing=[old.id])
    assert list(memory.procedures) == [new.id]
    assert sorted(memory.evidence.origins(new.id)) == [episode.id for episode in sources]


@pytest.mark.parametrize(
    ("topology", "episodes", "procedures", "teams"),
    [("local", False, False, False), ("hybrid", False, True, True), ("shared", True, True, True)],
)
def test_what_another_member_can_read(topology, episodes, procedures, teams):
    memory = memory_of(topology)
    draw(memory, "a", [live(memory, "a", "0"), live(memory, "a", "2")])
    assert bool(memory.episodes_for("b")) == episodes
    assert bool(memory.recall("b", "0", "episodes")) == episodes
    assert bool(memory.recall("b", "0", "history")) == episodes
    assert bool(memory.recall("b", "0", "procedures")) == procedures
    assert bool(memory.team_records_for("b")) == teams


@pytest.mark.parametrize("topology", ["local", "hybrid"])
def test_no_procedure_can_rest_on_anothers_private_episodes(topology):
    memory = memory_of(topology)
    theirs = [live(memory, "a", "0"), live(memory, "b", "2")]
    assert theirs[0].id != theirs[1].id
    assert new_clusters(memory, "b") == []
    with pytest.raises(ValueError, match="cannot know"):
        draw(memory, "b", theirs)


def test_thresholds_follow_an_embedder_that_finds_everything_alike():
    plain = Embedder(Settings(embedder="lexical"))

    def crowded(texts):
        return np.hstack([plain(texts) * 0.6, np.full((len(texts), 1), 0.8)])

    for name in ("relevant", "trusted", "clustered"):
        expected = 0.64 + 0.36 * getattr(calibrated(plain), name)
        assert getattr(calibrated(crowded), name) == pytest.approx(expected, abs=0.011)
