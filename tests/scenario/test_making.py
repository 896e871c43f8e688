import json
from pathlib import Path

import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.scripted import completion
from graphville.lab.authoring.generator import make_town
from graphville.scenario.maps import map_of, rectangles
from graphville.scenario.reader import load_scenario
from graphville.scenario.writer import as_yaml
from graphville.scenario.yaml_file import read_yaml
from graphville.text.names import People
from graphville.text.words import one_line
from graphville.world.tiles import TileMap, distance


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    path = tmp_path_factory.mktemp("made") / "town.yaml"

    def file(town):
        path.write_text(as_yaml(town, "A test"), "utf-8")
        return path

    return file


@settings(max_examples=15)
@given(st.integers(1, 90), st.integers(0, 1000))
def test_a_town_of_any_size_is_sound_and_everyone_knows_someone(written, size, seed):
    town = load_scenario(written(make_town(size, seed)))
    people = People(resident.name for resident in town.residents)
    knows = nx.DiGraph({r.name: people.find(r.about) for r in town.residents})
    assert len(knows) == size
    assert all(knows.has_edge(b, a) for a, b in knows.edges)
    assert nx.is_weakly_connected(knows)
    assert town.start.hour == 8


def test_the_seed_decides_the_town():
    assert make_town(30, 1) == make_town(30, 1) != make_town(30, 2)


def test_work_stays_near_home_in_a_large_town(written):
    town = load_scenario(written(make_town(1000, 0)))
    areas = map_of(town).areas
    walks = [distance(areas[r.home][0], areas[r.work][0]) for r in town.residents if r.work]
    assert len(walks) > 800
    assert sorted(walks)[len(walks) * 95 // 100] < 250


@given(st.text(st.characters(max_codepoint=0x2FF), min_size=1).map(one_line).filter(bool))
def test_any_text_is_written_so_that_it_reads_back(written, text):
    data = {"name": text, "places": {text: {"rooms": {"a": [text, "b"]}}}}
    assert read_yaml(written(data)).data == data


@given(st.sets(st.tuples(st.integers(0, 6), st.integers(0, 6)), min_size=2))
def test_paths_are_shortest_and_rectangles_exact_on_any_floor(floor):
    rows = ["".join(".#"[(x, y) not in floor] for x in range(7)) for y in range(7)]
    tile_map = TileMap(rows=rows, areas={"all": rectangles(floor)})
    assert sorted(tile_map.tiles("all")) == sorted(floor)
    lengths = nx.shortest_path_length(nx.grid_2d_graph(7, 7).subgraph(floor), min(floor))
    for goal in floor:
        assert len(tile_map.path(min(floor), goal)) == lengths.get(goal, -1) + 1


def test_a_models_sketch_is_used_and_the_stock_fills_what_it_botches(cli, server):
    places = [{"name": name, "things": ["table", "a: b"]} for name in ("Mess", "Ice Lab")]
    person = {"name": "Ivo Berg", "job": "Driller", "traits": ["calm"], "project": "coring ice"}
    news = {"town": "Pole", "dwelling": "cabin", "occasion": "quiz", "rumour": "The fuel is low."}
    reply = json.dumps({"places": places, **person, **news})
    server.script = lambda request: completion(reply)
    result = cli("new", "a polar base", "--residents", 2, "--base-url", server.url, "--model", "m")
    assert "the name is taken" in result.err
    town = load_scenario("town.yaml")
    assert (town.name, len(town.residents)) == ("Pole", 2)
    assert town.places["Mess"].rooms["main area"].objects == ["table"]
    assert town.residents[0].about.startswith("Ivo is a driller at Mess; Ivo is coring ice")
    assert "heard that the fuel is low" in Path("town.yaml").read_text()
