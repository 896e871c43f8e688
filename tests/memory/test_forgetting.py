"""Forgetting in a town: by age and importance, and by an intervention."""

from datetime import timedelta

import graphville
from graphville.runs.storage.log import RunLog
from tests.towns import NORA, PIET, lane, lived

NEWS = "The mill wheel is cracked"


def accesses(run):
    with RunLog.open(run) as log:
        at = log.setup.clock.at
        return [(at(step.began), memory) for _, step in log.steps() for memory in step.accessed]


def test_what_has_faded_is_never_recalled_again(tmp_path):
    def stale_recalls(run):
        memories = {m.id: m for m in graphville.read(run).table("memories").itertuples()}
        used = {key: memory.created for key, memory in memories.items()}
        for time, key in accesses(run):
            memory = memories[key]
            if (
                time - used[key] > timedelta(hours=1)
                and memory.importance < 6
                and memory.kind != "seed"
            ):
                yield key
            used[key] = time

    keys = {"hours": 5, "reflection": {"threshold": 20}}
    assert list(stale_recalls(lived(tmp_path / "plain", lane(), **keys)))
    run = lived(
        tmp_path / "run", lane(), **keys, forgetting={"after_hours": 1, "below_importance": 6}
    )
    assert not list(stale_recalls(run))
    history = graphville.read(run)
    early, late = (set(history.memories("Piet", at=at)) for at in ("2024-05-06 08:30", None))
    assert early - late
    assert all(m.importance < 6 and m.kind != "seed" for m in early - late)
    assert {hit.memory for hit in history.recall("Piet", "bakery", 100)} <= late


def test_an_intervention_removes_memories_and_replays(tmp_path, cli):
    whisper = {"at": "2024-05-06 08:00", "whisper": "Piet Vos", "text": NEWS}
    run = lived(tmp_path / "run", lane(events=[whisper]), hours=0.1)
    history = graphville.read(run)
    told = next(memory for memory in history.memories("Piet") if memory.text == NEWS)
    cli("forget", run, "piet", "MILL WHEEL")
    cli("forget", run, "Nora", "Nora Quist#0")
    assert "Piet Vos forgets “MILL WHEEL”" in cli("resume", run, "--hours", 3).out
    assert not [hit for hit in history.recall("Piet", NEWS, 100) if "mill wheel" in hit.memory.text]
    assert history.recall("Piet", NEWS, at="2024-05-06 08:00")[0].memory == told
    assert not history.why("Piet", NEWS)["held"]
    assert not [
        m for m in history.memories("Nora") if "mill wheel" in m.text or m.id == "Nora Quist#0"
    ]
    assert not [key for time, key in accesses(run) if key == told.id and f"{time:%H:%M}" > "08:00"]
    cli("replay", run)


def test_an_insight_shows_that_its_evidence_is_forgotten(tmp_path):
    plugin = graphville.Plugin("concluding", only=["Piet"])

    @plugin.node(after="perceive")
    async def conclude(me):
        for memory in [m for m in me.new_memories if m.text == NEWS]:
            await me.remember("Flour will be scarce", because=[memory])

    (tmp_path / "town.json").write_text(lane(NORA, PIET).model_dump_json(exclude_defaults=True))
    with graphville.load(
        tmp_path / "town.json", out=tmp_path / "run", mind="rules", plugins=[plugin]
    ) as town:
        town.intervene(whisper="Piet", text=NEWS)
        town.step()
        town.intervene(forget="Piet", text=NEWS)
        town.step()
        tree = town.why("Piet", "Flour will be scarce")["tree"]
    assert [(link["text"], link["forgotten"]) for link in tree[:2]] == [
        ("Flour will be scarce", False),
        (NEWS, True),
    ]
