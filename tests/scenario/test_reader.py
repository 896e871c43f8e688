from datetime import datetime
from pathlib import Path

import pytest

from graphville.errors import InputError
from graphville.scenario.layout import lay_out
from graphville.scenario.linking import match_name
from graphville.scenario.reader import bundled, load_scenario
from graphville.scenario.schema import Scenario, statements
from graphville.scenario.world_tree import addresses, build_tree
from graphville.text.names import People

LANE = """\
name: Mill Lane
start: 2024-05-06 07:00
places:
  Bakery:
    open: 07:00-15:00
    rooms:
      shop: [counter, table]
  Mill House:
    rooms:
      bathroom: {capacity: 1, objects: [shower]}
residents:
  - name: No
    home: Mill House
    about: >
      No runs the Bakery; No wakes at 5am
events:
  - {at: 2024-05-06 09:00, set: "Bakery: shop: table", to: on fire}
"""


@pytest.fixture
def load(tmp_path):
    def loaded(content):
        (tmp_path / "town.yaml").write_bytes(
            content if isinstance(content, bytes) else content.encode()
        )
        return load_scenario(tmp_path / "town.yaml")

    return loaded


def test_a_scenario_is_read(load):
    scenario = load(LANE)
    assert scenario.start == datetime(2024, 5, 6, 7)
    assert scenario.residents[0].name == "No"
    assert str(scenario.places["Bakery"].open) == "07:00-15:00"


@pytest.mark.parametrize(
    "variant",
    [
        LANE.encode("utf-8-sig"),
        LANE.encode("utf-16"),
        LANE.replace("\n", "\r\n"),
        LANE.replace("07:00-15:00", "7am - 3pm"),
        LANE.replace("2024-05-06 07:00", "May 6, 2024 at 7am"),
        LANE.replace("2024-05-06 07:00", "2024-05-06T07:00:00"),
        LANE.replace("home: Mill House", "home: mill  house "),
        LANE.replace("Bakery: shop: table", "bakery:shop:Table"),
        LANE.replace("2024-05-06 07:00", "20240506-07:00"),
        LANE.replace("2024-05-06 07:00", "6-May-2024 7:00"),
        LANE.replace("places:", "Places:").replace("home:", "HOME:"),
        LANE.replace("  ", "\t"),
        LANE.replace("  ", "\xa0\xa0"),
        LANE.replace("[counter, table]", "counter, table"),
        f"```yaml\n{LANE}```\n",
    ],
    ids=range(15),
)
def test_other_ways_of_writing_it_give_the_same_scenario(load, variant):
    assert load(variant) == load(LANE)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("home: Mill House", "home: Mil House", "line 13: .*Did you mean 'Mill House'"),
        ("    home:", "    hmoe:", "line 13: .*Did you mean 'home'"),
        ("    open:", "    shop: [till]\n    open:", "line 5: .*The keys are: open, capacity"),
        ("home: Mill House", "home: Attic", "The places are: Bakery, Mill House"),
        ("start: 2024-05-06 07:00", "", "start: is required"),
        ("2024-05-06 07:00", "05/06/2024 07:00", "line 2: .*day first or month first"),
        ("07:00-15:00", "9-5", "line 5: .*morning or evening"),
        ("Bakery: shop: table", "Bakery: table", "Did you mean 'Bakery: shop: table'"),
        ("Bakery: shop: table", "Bakery: shop", "place: room: object"),
        ("at: 2024-05-06 09:00", "at: 2024-05-05 09:00", "before the scenario's start"),
        ("residents:", "residents:\n  - {name: NO, home: Bakery, about: x}", "two residents are"),
        ("to: on fire", "text: hello", "`set` goes with `to`"),
        ("  Mill House:", "  Bakery:", "line 8: 'Bakery' appears twice"),
        ("    open:", "\t\t\topen:", "line 5: .*not tabs"),
        ("events:", "settings: {base_url: 'http://elsewhere'}\nevents:", "base_url: is not a key"),
        ("events:", "x: " + "[" * 50 + "]" * 50 + "\nevents:", "nested more than"),
    ],
)
def test_a_fault_is_named_with_its_line(load, old, new, message):
    with pytest.raises(InputError, match=message):
        load(LANE.replace(old, new))


HUT = """\
start: 2024-05-06 07:00
places: {Hut: {rooms: {cabin: [bed], porch: []}}}
residents: [{name: Ann, home: Hut, about: Ann fishes, tile: [1, 1]}]
map:
  rows: ["######", "#....#", "######"]
  areas: {"Hut: cabin": [[1, 1, 2, 1]], "Hut: porch": [[4, 1, 1, 1]]}
"""


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("tile: [1, 1]", "tile: [0, 0]", "is in a wall"),
        ("#....#", "#..#.#", "no way into 'Hut: porch'"),
        ("[4, 1, 1, 1]", "[4, 1, 9, 1]", "within the 6 by 3 tiles"),
    ],
)
def test_a_fault_in_a_map_is_named(load, old, new, message):
    assert load(HUT).residents[0].tile == (1, 1)
    with pytest.raises(InputError, match=message):
        load(HUT.replace(old, new))


def test_a_name_that_fits_two_people_matches_neither():
    names = ["Ann Lee", "Bo Lee"]
    assert [match_name(name, names) for name in ("ann", "Lee")] == ["Ann Lee", None]


def test_an_address_needs_no_quotes(load):
    scenario = load(LANE.replace("home: Mill House", "home: Mill House: bathroom  # for now"))
    assert scenario.residents[0].home == "Mill House: bathroom"


def test_an_alias_bomb_is_refused(load):
    levels = [f"l{n}: &l{n} [{', '.join([f'*l{n - 1}'] * 10)}]" for n in range(1, 12)]
    with pytest.raises(InputError, match="aliases repeat"):
        load("\n".join(["l0: &l0 [x]", *levels]))


@pytest.mark.parametrize("name", bundled())
def test_a_bundled_town_is_stored_whole_and_all_of_it_can_be_walked_to(name):
    scenario = load_scenario(name)
    assert (
        Scenario.model_validate(scenario.model_dump(mode="json", exclude_defaults=True)) == scenario
    )
    tile_map = lay_out(build_tree(scenario))
    assert all(tile_map.path((0, 0), tile_map.tiles(address)[0]) for address in addresses(scenario))


def test_smallville_starts_as_the_papers_town_does():
    residents = load_scenario("smallville").residents
    people = People(resident.name for resident in residents)
    knows = {
        (r.name, other) for r in residents for other in people.find(r.about) if other != r.name
    }
    assert len(residents) == 25
    assert sum((b, a) in knows for a, b in knows) / (25 * 24) == pytest.approx(1 / 6, abs=0.02)
    assert [sum(word in r.about for r in residents) for word in ("party", "mayor", "crush")] == [
        1,
        1,
        1,
    ]


def test_a_description_is_split_at_semicolons_and_full_stops():
    about = "Dr. Lee is a vet. She is holding a fair. It starts at 6 p.m. today;; she sings."
    assert statements(about) == [
        "Dr. Lee is a vet",
        "She is holding a fair. It starts at 6 p.m. today",
        "she sings",
    ]


@pytest.mark.parametrize("command", ["check", "estimate"])
@pytest.mark.parametrize(
    ("file", "remedy"),
    [("a.QSF", "graphville validate"), ("a.tmx", "graphville import"), ("a.csv", "residents: a")],
)
def test_a_file_for_another_command_is_refused_with_that_command(cli, command, file, remedy):
    Path(file).write_text("{}")
    said = " ".join(cli(command, file, expect=2).err.split())
    assert f"{file} is not a scenario" in said and remedy in said
