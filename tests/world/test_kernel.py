from datetime import datetime, timedelta
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphville.runs.room_kinds import guessed
from graphville.scenario.layout import lay_out
from graphville.scenario.world_tree import addresses, build_tree
from graphville.world.kernel import Kernel
from graphville.world.proposals import Act, Talk
from graphville.world.senses import Senses, noticed
from graphville.world.state import World
from graphville.world.tiles import distance
from tests.towns import NORA, PIET, lane

ADA = {"name": "Ada Roe", "home": "Mill House", "about": "Ada is a weaver"}
SCENARIO = guessed(lane(NORA, PIET, ADA))
NAMES = [resident.name for resident in SCENARIO.residents]
TICK = timedelta(minutes=10)


class Stage:
    def __init__(self, speed=500):
        tree = build_tree(SCENARIO)
        self.world = World(tree, lay_out(tree))
        self.kernel = Kernel(self.world, seed=0, tiles_a_tick=speed)
        for name, room in zip(
            NAMES, ["Mill House: bedroom", "Barn: loft", "Mill House: bedroom"], strict=True
        ):
            self.kernel.admit(name, room, SCENARIO.start)

    def decide(self, *proposals, hour=9):
        now = datetime(2024, 5, 6, hour)
        self.pairs = self.kernel.decide(proposals, now, now + TICK)
        return {n: b.rejections[0].rule for n, b in self.world.bodies.items() if b.rejections}


def go(name, address, **keys):
    return Act(
        resident=name,
        activity="idling",
        step="idling",
        emoji="",
        address=address,
        until=SCENARIO.start,
        **keys,
    )


@pytest.mark.parametrize(
    ("act", "hour", "rule"),
    [
        (go("Ada Roe", "Bakery: shop"), 9, None),
        (go("Ada Roe", "Bakery: shop"), 15, "closed"),
        (go("Nora Quist", "Bakery: shop"), 15, None),
        (go("Piet Vos", "Mill House: parlour"), 9, "private"),
        (go("Ada Roe", "Moon"), 9, "unknown"),
    ],
)
def test_an_act_is_checked(act, hour, rule):
    stage = Stage()
    assert stage.decide(act, hour=hour).get(act.resident) == rule
    assert (stage.world.area_of(act.resident) == act.address) == (rule is None)


def test_a_bathroom_takes_one_and_is_free_as_soon_as_it_is_left():
    stage, bathroom = Stage(), "Mill House: bathroom: shower"
    (loser,) = stage.decide(go("Nora Quist", bathroom), go("Ada Roe", bathroom))
    winner = "Ada Roe" if loser == "Nora Quist" else "Nora Quist"
    assert (
        stage.world.bodies[loser].rejections[0].reason == "the bathroom at Mill House is occupied"
    )
    assert not stage.decide(go(loser, bathroom), go(winner, "Green"))


def test_customers_are_turned_out_at_closing_time():
    stage = Stage()
    stage.decide(go("Ada Roe", "Bakery"))
    assert stage.decide(hour=15) == {"Ada Roe": "closed"}
    assert stage.world.area_of("Ada Roe") == "Mill House: bedroom"


def test_a_host_opens_the_house_but_not_the_bedroom_and_only_while_someone_is_in():
    stage, hosting = Stage(), go("Nora Quist", "Mill House", welcomes_guests=True)
    assert not stage.decide(go("Piet Vos", "Mill House"), hosting)
    assert stage.decide(go("Piet Vos", "Mill House: bedroom")) == {"Piet Vos": "private"}
    assert not stage.decide(go("Nora Quist", "Mill House: parlour"))
    everyone_out = [go(name, "Green") for name in NAMES if name != "Piet Vos"]
    assert stage.decide(*everyone_out) == {"Piet Vos": "private"}


def test_a_walled_up_place_is_unreachable():
    stage = Stage()
    tile_map = stage.world.map
    x, y, _, height = tile_map.areas["Green"][0]
    rows = [
        row[:x] + "#" + row[x + 1 :] if y <= n < y + height else row
        for n, row in enumerate(tile_map.rows)
    ]
    stage.world.map = type(tile_map)(rows=rows, areas=tile_map.areas)
    assert stage.decide(go("Ada Roe", "Green")) == {"Ada Roe": "unreachable"}


def test_nobody_talks_to_someone_elsewhere_or_joins_a_private_talk():
    stage = Stage()
    assert stage.decide(Talk(resident="Ada Roe", partner="Piet Vos")) == {"Ada Roe": "absent"}
    stage.decide(*(go(name, "Green") for name in NAMES))
    assert stage.decide(*(Talk(resident=name, partner="Ada Roe") for name in NAMES[:2])) == {}
    assert len(stage.pairs) == 2
    private = Talk(resident=NAMES[0], partner="Ada Roe", private=True)
    rejected = stage.decide(private, Talk(resident=NAMES[1], partner="Ada Roe"))
    assert list(rejected.values()) == ["busy"]
    assert len(stage.pairs) == 1


def test_a_sleeper_is_not_talked_to_and_one_who_mends_a_thing_can_be_helped():
    stage, oven = Stage(), "Bakery: kitchen: oven"
    stage.decide(go("Nora Quist", "Mill House: bedroom", asleep=True))
    assert stage.decide(Talk(resident="Ada Roe", partner="Nora Quist")) == {"Ada Roe": "busy"}
    menders = [go(name, oven, leaves_object="mended") for name in NAMES[:2]]
    assert Stage().decide(*menders, Talk(resident=NAMES[0], partner=NAMES[1])) == {}


def test_a_long_walk_takes_several_ticks_and_crosses_no_wall():
    stage = Stage(speed=5)
    start = stage.world.bodies["Ada Roe"].tile
    stage.decide(go("Ada Roe", "Green"))
    body = stage.world.bodies["Ada Roe"]
    path = stage.world.map.path(start, body.goal)
    assert body.tile == path[5] != body.goal
    assert all(distance(a, b) == 1 for a, b in pairwise(path))
    assert all(stage.world.map.rows[y][x] == "." for x, y in path)


def test_walls_distance_and_attention_limit_what_is_noticed():
    stage = Stage()
    stage.decide(
        go("Nora Quist", "Bakery: shop: counter"),
        go("Ada Roe", "Bakery: shop: table"),
        go("Piet Vos", "Bakery: kitchen"),
    )
    stage.kernel.set_state("Bakery: shop: table", "sticky", cause="test")
    stage.kernel.set_state("Bakery: kitchen: oven", "cold", cause="test")

    def subjects(sight, attention):
        return [
            p.subject for p in noticed(Senses(stage.world, sight).of("Nora Quist"), {}, attention)
        ]

    assert subjects(sight=10, attention=5) == ["Bakery: shop: table", "Ada Roe"]
    assert subjects(sight=10, attention=1) == ["Bakery: shop: table"]
    assert subjects(sight=1, attention=5) == []
    stage.kernel.set_state("Bakery: kitchen: oven", "on fire", cause="test", alarming=True)
    assert subjects(sight=1, attention=5) == ["Bakery: kitchen: oven"]


WISHES = st.dictionaries(st.sampled_from(NAMES), st.sampled_from(list(addresses(SCENARIO))))


@given(st.lists(st.tuples(st.integers(0, 23), WISHES), max_size=8))
def test_no_proposals_in_any_order_break_the_rules(ticks):
    stage, mirror = Stage(), Stage()
    for hour, wishes in ticks:
        acts = [go(name, address) for name, address in wishes.items()]
        stage.decide(*acts, hour=hour)
        mirror.decide(*reversed(acts), hour=hour)
        areas = {name: stage.world.area_of(name) for name in NAMES}
        assert list(areas.values()).count("Mill House: bathroom") <= 1
        assert 7 <= hour < 15 or not areas["Ada Roe"].startswith("Bakery")
        assert not areas["Piet Vos"].startswith("Mill House")
        assert stage.world.bodies == mirror.world.bodies
