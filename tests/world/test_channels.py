"""A plug-in's own channel. The built-in ones are lived in tests/runs."""

from pathlib import Path

import pytest

import graphville
from graphville import Channel, InputError, Plugin, RunStopped
from graphville.graphs.plugin_set import PluginSet
from tests.towns import NORA, PIET, ROOT, advance, digest, events, lane, town_of

RADIO = "--plugin", ROOT / "examples/plugins/radio.py"
FIRE = {"at": "2024-05-06 08:20", "set": "Bakery: kitchen: oven", "to": "on fire"}
UNA = {"name": "Una Berg", "home": "Barn", "about": "Una is retired"}


def hearers(history, words):
    return [(m.resident.split()[0], f"{m.created:%H:%M}") for m in history.memories if words in m.text and m.kind == "observation"]  # fmt: skip


def with_channel(kind, *residents, only=None, node=None):
    plugin = Plugin("mine", only=only)
    plugin.channel(kind)
    if node:
        plugin.node(after="perceive")(node)
    return town_of(lane(*residents), plugin_set=PluginSet((plugin,)))


class Crier(Channel):
    minutes = 20

    def broadcast(self, scene):
        return "Hear ye" if f"{scene.now:%H:%M}" == "08:10" else None


def test_the_radio_is_heard_traced_exported_and_replayed(cli):
    Path("town.json").write_text(lane(NORA, UNA, hours=1.5, events=[FIRE]).model_dump_json(exclude_defaults=True))  # fmt: skip
    cli("run", "town.json", "--out", "run", "--mind", "rules", *RADIO)
    run = graphville.read("run")
    bulletin = run.why("Una", "The coast road is closed")["tree"]
    assert [(link["kind"], link["text"]) for link in bulletin[-1:]] == [
        ("message", "The coast road is closed by a landslide.")
    ]
    call = run.why("Una", "The oven at Bakery is on fire")["tree"]
    assert [(link["kind"], link["resident"]) for link in call[:4]] == [
        ("observation", "Una Berg"), ("message", "Nora Quist"), ("observation", "Nora Quist"), ("intervention", None),
    ]  # fmt: skip
    cli("export", "run", "--format", "csv", "--out", "tables")
    assert "closed by a landslide" in Path("tables/messages.csv").read_text()
    cli("replay", "run", *RADIO)
    # A fork is loaded from the log: once between a call and its hearing, and once after a bulletin.
    for time in ("08:30", "09:10"):
        cli("fork", "run", time[-2:], "--at", f"2024-05-06 {time}")
        cli("resume", time[-2:], *RADIO)
        assert digest(time[-2:]) == digest("run")


def test_what_is_up_reaches_each_once_and_only_those_who_have_the_plugin():
    history = advance(with_channel(Crier, NORA, PIET, UNA, only=["Nora", "Una"]), 1)
    assert hearers(history, "Hear ye") == [("Nora", "08:10"), ("Una", "08:10")]
    (sent,) = events(history, "message")
    assert (sent["channel"], sent["speaker"], sent["listener"]) == ("crier", "crier", "")


def test_what_is_not_delivered_waits_until_its_time_is_up():
    class Slow(Crier):
        def deliver(self, resident, waiting, scene):
            return waiting if scene.now.minute >= (20 if resident == NORA["name"] else 30) else []

    assert hearers(advance(with_channel(Slow), 1), "Hear ye") == [("Nora", "08:20")]


def test_what_is_sent_to_one_reaches_nobody_else():
    class Telephone(Channel):
        is_personal = True

    async def ring(me):
        if me.name == NORA["name"] and me.now.minute == 0 and not me.talking_to:
            await me.send("telephone", "Bring eggs", to=UNA["name"], because=me.latest(1))

    town = with_channel(Telephone, NORA, PIET, UNA, node=ring)
    calls = [m for m in advance(town, 0.5).memories if "Bring eggs" in m.text and m.kind == "dialogue"]  # fmt: skip
    assert [(m.resident, m.hearsay) for m in calls] == [(NORA["name"], False), (UNA["name"], True)]
    assert town.evidence.origins(calls[1].id)[0].startswith(NORA["name"])


@pytest.mark.parametrize(
    ("methods", "message"),
    [
        ({"broadcast": lambda self, scene: [7]}, "must return text"),
        ({"deliver": lambda self, resident, waiting, scene: ["Hear ye"]}, "some of `waiting`"),
        ({"remembered": lambda self, delivery: 1 / 0}, "ZeroDivisionError"),
    ],
)
def test_a_faulty_channel_stops_the_run_and_is_named(methods, message):
    with pytest.raises(RunStopped, match=f"plug-in 'mine'.*{message}"):
        advance(with_channel(type("Faulty", (Crier,), methods)), 0.5)


@pytest.mark.parametrize(
    ("how", "message"),
    [(("crer", "Hi"), "no channel 'crer'"), (("crier", "Hi", "Peit Vos"), "Piet Vos"), (("message", "Hi"), "`to`")],
)  # fmt: skip
def test_sending_wrongly_is_explained(how, message):
    async def shout(me):
        await me.send(*how)

    with pytest.raises(RunStopped, match=message):
        advance(with_channel(Crier, node=shout), 0.5)


@pytest.mark.parametrize("kind", [print, type("Notice", (Channel,), {}), type("Brief", (Channel,), {"minutes": 0})])  # fmt: skip
def test_what_is_no_channel_is_refused(kind):
    with pytest.raises(InputError, match="channel"):
        Plugin("mine").channel(kind)
