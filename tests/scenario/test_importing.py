import json
from itertools import pairwise
from pathlib import Path

import pytest

from graphville.runs.storage.log import RunLog
from graphville.scenario.maps import map_of
from graphville.scenario.reader import load_scenario
from graphville.scenario.world_tree import addresses
from graphville.world.tiles import distance
from tests.scenario import samples
from tests.scenario.samples import node, save

ON_RULES = ("--mind", "rules", "--embedder", "lexical", "--quiet")
INVITATION = "I am holding a harvest party at the Tea Shop on May 7 at 5pm."
PAST = [
    node("event", "bed is idle", []),
    node("event", "Ada Reed is baking", []),
    node("chat", "conversing about a party", [["Ada Reed", INVITATION], ["Bo Reed", "Lovely."]]),
    node("thought", "this is blank"),
    node("thought", "Ada Reed is generous", ["node_2", "node_3", "node_4"]),
    node("thought", "Ada Reed is worth knowing", "node_5"),
]


@pytest.fixture
def imported(cli):
    def scenario(path, *flags, out="town.yaml"):
        cli("import", path, "--out", out, *flags)
        return load_scenario(out)

    return scenario


@pytest.mark.parametrize("tool", [samples.stanford, samples.village])
def test_a_town_comes_with_its_map_and_all_of_it_can_be_walked_to(imported, tmp_path, tool):
    town = imported(tool(tmp_path / "checkout"))
    assert town == imported("checkout", out="again.yaml")
    ada, tile_map = town.residents[0], map_of(town)
    assert (ada.home, ada.work, ada.tile) == ("Reed Cottage: bedroom", "Tea Shop", (1, 2))
    assert ada.knows == ["Reed Cottage", "Tea Shop"]
    assert tile_map.rows == ["".join("#" if m in "#c" else "." for m in r) for r in samples.PLAN]
    assert len(list(addresses(town))) == 6
    for address in addresses(town):
        assert tile_map.tiles(address)
        assert all(tile_map.path(ada.tile, tile) for tile in tile_map.tiles(address))


def test_word_spreads_from_a_personas_prose_on_the_imported_map(cli, imported, tmp_path):
    town = imported(samples.stanford(tmp_path))
    report = cli("run", "town.yaml", "--hours", 12, "--out", "run", "--json", *ON_RULES).json
    assert report["topics"]["party"]["knowers"] == 2
    with RunLog.open(Path("run")) as log:
        assert log.setup.map.rows == town.map.rows
        first = next(walk for _, walk in log.events("walk") if walk.resident == "Bo Reed")
    assert first.data["path"][0] == [9, 4]


def test_memories_keep_their_times_and_evidence(cli, imported, tmp_path):
    town = imported(samples.stanford(tmp_path, PAST))
    assert "heard that Ada Reed is holding a harvest party" in town.residents[1].about
    cli("run", "town.yaml", "--hours", 0.2, "--out", "run", *ON_RULES)
    cli("resume", "run", "--hours", 0.2)
    assert cli("replay", "run", "--json").json["matches"]
    with RunLog.open(Path("run")) as log:
        old = {m.id: m for m in log.memories("Bo Reed") if m.created < town.start}
    rests_on = {m.text: [old[cited].text for cited in m.evidence] for m in old.values()}
    line, reply = f'Ada Reed said to Bo Reed: "{INVITATION}"', 'Bo Reed said to Ada Reed: "Lovely."'
    assert rests_on == {
        "Ada Reed is baking": [],
        line: [],
        reply: [],
        "Bo Reed was conversing about a party": [line, reply],
        "Ada Reed is generous": ["Ada Reed is baking", "Bo Reed was conversing about a party"],
        "Ada Reed is worth knowing": ["Ada Reed is generous"],
    }
    assert INVITATION in cli("why", "run", "Bo", "Ada Reed is worth knowing", "--json").out


def test_a_history_is_added_with_its_unquoted_commas(cli, tmp_path):
    save(
        tmp_path / "past.csv", "Name,Whisper\nBo Reed,Lately, you sing;; You like Ada\nCy,You swim"
    )
    result = cli("import", samples.stanford(tmp_path), "--history", "past.csv")
    assert "'Cy'" in result.err
    assert "Lately, you sing; You like Ada" in load_scenario("town.yaml").residents[1].about


def test_a_simulation_outside_its_checkout_needs_its_maze(cli, imported, tmp_path):
    samples.stanford(tmp_path / "checkout").rename("moved")
    assert "--maze" in cli("import", "moved", expect=2).err
    maze = "checkout/environment/frontend_server/static_dirs/assets/fen"
    assert imported("moved", "--maze", maze).map


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("scratch.json", "{", "scratch.json, line 1: this is not JSON"),
        ("scratch.json", "{}", "living_area is missing"),
        ("scratch.json", '{"living_area": "Fen:Red Cottage"}', "Did you mean 'Reed Cottage'"),
        ("nodes.json", "[" * 100_000, "nested too deeply"),
        ("arena_maze.csv", "0, 0", "has 2 tiles"),
        ("maze_meta_info.json", '{"maze_width": 99999, "maze_height": 99999}', "A map may have"),
    ],
    ids=range(6),
)
def test_a_damaged_file_is_named_and_nothing_is_written(cli, tmp_path, file, content, message):
    simulation = samples.stanford(tmp_path)
    next(tmp_path.rglob(file)).write_text(content)
    assert message in cli("import", simulation, expect=2).err
    assert not Path("town.yaml").exists()


def test_nothing_is_overwritten(cli, tmp_path):
    mine = save(tmp_path / "town.yaml", "mine")
    for command in (["import", samples.village(tmp_path)], ["new"]):
        assert "already there" in cli(*command, expect=2).err
    assert mine.read_text() == "mine"


@pytest.mark.parametrize("encoding", ["csv", "zlib", "xml"])
def test_a_tiled_map_reads_alike_in_every_form(imported, tmp_path, encoding):
    town = imported(samples.tiled_xml(tmp_path / "fen.tmx", encoding))
    assert town == imported(samples.tiled_json(tmp_path / "fen.json"), out="again.yaml")
    assert set(addresses(town)) >= {"Reed Cottage: bedroom: bed", "Tea Shop: main area: counter"}
    assert str(town.places["Tea Shop"].open) == "08:00-18:00"
    assert map_of(town).tiles("Reed Cottage: bedroom: bed") == [(2, 1)]


def test_a_run_needs_neither_the_map_nor_the_csv_that_its_scenario_names(cli, tmp_path):
    files = [
        samples.tiled_xml(tmp_path / "town/fen.tmx"),
        save(
            tmp_path / "town/roster.csv",
            "name,home,work,about\nAda,reed cottage,Tea Shop,Ada bakes",
        ),
    ]
    text = "start: 2024-05-06 08:00\nmap: fen.tmx\nresidents: roster.csv\n"
    save(tmp_path / "town/fen.yaml", text + "places: {tea shop: {capacity: 3}}")
    assert load_scenario("town/fen.yaml").places["Tea Shop"].capacity == 3
    cli("run", "town/fen.yaml", "--hours", 1, "--out", "run", *ON_RULES)
    for file in files:
        file.unlink()
    assert "Tea Shop" in cli("resume", "run", "--hours", 1).out


@pytest.mark.parametrize(
    ("changes", "message"),
    [({"layers": []}, "no named areas"), ({"orientation": "isometric"}, "Only orthogonal")],
)
def test_a_tiled_map_that_cannot_be_used_says_why(cli, tmp_path, changes, message):
    assert message in cli("import", samples.tiled_json(tmp_path / "m.tmj", **changes), expect=2).err


def test_movement_is_in_the_form_that_the_cn_replay_plays(cli, imported, tmp_path):
    town = imported(samples.village(tmp_path))
    cli("run", "town.yaml", "--start", "20240506-07:30", "--hours", 6, "--out", "run", *ON_RULES)
    cli("export", "run", "--format", "movement", "--out", "replay")
    film = json.loads(Path("replay/movement.json").read_text("utf-8"))
    frames = film.pop("all_movement")
    assert film == {
        "start_datetime": "2024-05-06T07:30:00",
        "stride": 10,
        "sec_per_step": 10,
        "persona_init_pos": {"Ada Reed": [1, 2], "Bo Reed": [1, 2]},
    }
    assert set(frames) == {"description", "conversation", *map(str, range(36 * 60 + 1))}
    assert all(len(frames[str(tick * 60 + 1)]) == 2 for tick in range(36))
    assert "harvest party" in "".join(frames["conversation"].values())
    trail = [f["Ada Reed"]["movement"] for n in range(2161) if "Ada Reed" in (f := frames[str(n)])]
    assert {distance(a, b) for a, b in pairwise(trail)} == {0, 1}
    assert all(town.map.rows[y][x] == "." for x, y in trail)
