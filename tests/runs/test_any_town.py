"""Towns drawn at random must live without a fault."""

from hypothesis import given, settings
from hypothesis import strategies as st

from graphville.nodes.state import ResidentState
from graphville.scenario.schema import Scenario
from graphville.world.tree import place_of
from tests.towns import advance, town_of

PLACES, NAMES = ["Inn", "Yard", "Hut", "Dorm"], ["Ada", "Bo Li", "Dr. Cy"]
ROOMS = {"hall": ["table", "stove"], "bathroom": [], "loft": ["bed"], "kitchen": ["sink"]}
place, name = st.sampled_from(PLACES), st.sampled_from(NAMES)
clock = st.builds("{:02}:{:02}".format, st.integers(0, 23), st.sampled_from([0, 25]))
area = st.fixed_dictionaries(
    {
        "rooms": st.lists(st.sampled_from(list(ROOMS)), unique=True).map(
            lambda names: {n: ROOMS[n] for n in names}
        )
    },
    optional={
        "open": st.builds("{}-{}".format, clock, clock).filter(
            lambda h: h[0] == "0" or h[6] != "1"
        ),
        "capacity": st.integers(1, 2),
        "private": st.booleans(),
    },
)
statement = st.one_of(
    st.builds("I wake at {} and go to bed at {}".format, clock, clock),
    st.builds("I work from {} to {}".format, clock, clock),
    st.builds(
        "I am holding a {} at the {} today at {}".format,
        st.sampled_from(["dance", "supper"]),
        place,
        clock,
    ),
    st.builds("I sing at the {} from {} to {}".format, place, clock, clock),
    st.builds("{} is my friend".format, name),
)
event = st.one_of(
    st.fixed_dictionaries(
        {"whisper": name, "text": st.builds("You should go to the {}".format, place)}
    ),
    st.fixed_dictionaries(
        {"set": st.builds("{}: hall: stove".format, place), "to": st.just("on fire")}
    ),
    *(st.fixed_dictionaries({kind: name}) for kind in ("control", "release", "remove")),
    st.fixed_dictionaries({"visit": st.just("Zed"), "to": place}),
    st.fixed_dictionaries(
        {"speak": st.sampled_from([*NAMES, "Zed"]), "to": name, "text": statement}
    ),
)


@st.composite
def towns(draw):
    residents = [
        {
            "name": n,
            "home": draw(place),
            "work": draw(st.none() | place),
            "about": draw(st.lists(statement, min_size=1, max_size=3)),
        }
        for n in NAMES
    ]
    events = [e | {"at": f"2024-05-06 {draw(clock)}"} for e in draw(st.lists(event, max_size=6))]
    return Scenario.model_validate(
        {
            "start": "2024-05-06 00:00",
            "places": {p: draw(area) for p in PLACES},
            "residents": residents,
            "events": events,
        }
    )


@settings(max_examples=8)
@given(towns(), st.sampled_from([30, 45, 60]))
def test_any_town_lives_a_day(scenario, stride):
    town = town_of(scenario, stride=stride, reflection={"threshold": 40})
    advance(town, hours=27)
    for resident_name, resident in town.residents.items():
        state = resident.state
        assert (
            ResidentState.model_validate_json(state.model_dump_json(exclude_defaults=True)) == state
        )
        where = town.world.bodies[resident_name].act.address
        is_guest = any(body.act.welcomes_guests for body in town.world.bodies.values())
        assert is_guest or town.world.tree.is_open_to(resident_name, place_of(where))
