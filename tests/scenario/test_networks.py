"""Who knows and follows whom, from files and from generators."""

from pathlib import Path

import networkx as nx
import pytest
import yaml

from graphville.errors import InputError
from graphville.runs.starting import set_up
from graphville.scenario.networks import Network, acquaintances, edges
from graphville.scenario.networks.generating import generated
from graphville.scenario.reader import load_scenario
from graphville.scenario.schema import Scenario

ANN, BO, CY, DI = NAMES = ["Ann Lee", "Bo de Wit", "Cy Lee", "Zoë"]
PAIRS = [(ANN, BO), (BO, CY), (DI, ANN)]
CLEAN = "source,target\nAnn Lee,Bo de Wit\nBo de Wit,Cy Lee\nZoë,Ann Lee\n"


@pytest.fixture
def town(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def loaded(follows=None, notes=None, **keys):
        people = [
            {"name": name, "home": "Barn", "about": "Farms", "attributes": {"id": number}}
            for number, name in enumerate(NAMES)
        ]
        keys |= {"feeds": {"chirp": {"follows": follows, "accounts": ["Crier"]}}}
        data = {"start": "2024-05-06 08:00", "places": ["Barn"], "residents": people, **keys}
        Path("town.yaml").write_text(yaml.safe_dump(data, sort_keys=False))
        return load_scenario("town.yaml", notes)

    return loaded


def follows(scenario):
    return sorted(edges(scenario.feeds["chirp"].follows, scenario, 0))


def both_ways(pairs):
    return sorted({*pairs, *((b, a) for a, b in pairs)})


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode(),
        CLEAN.replace(",", ";").replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.partition("\n")[2].encode(),
        CLEAN.replace(",", " ").encode(),
        f"# {CLEAN}".encode(),
        '"","V1","V2"\n"1","Ann","Bo"\n"2","Bo","Cy"\n"3","Zoë","Ann"\n'.encode(),
        "user_id,follower_id\nBo,Ann\nCy,Bo\nAnn,Zoë\n".encode(),
        f"Wave 1\n\n{CLEAN},\n{CLEAN}Cy,Cy\n".encode(),
        "who,whom\n ann ,  BO\n@bo,Cy_Lee\nZoe\u0308,Ann\u00a0Lee\n".encode(),
        ',Followed,Follower,Weight\n0,"Bo",Ann,2\n1,Cy,Bo,1\n2,Ann,Zoë,1\n3,Cy,Ann,0\n'.encode(),
        '# Made by us, in May\n"Ann Lee" "Bo de Wit" 0.5\nBo Cy 2\nZoë Ann\n'.encode(),
    ],
)
def test_an_edge_list_reads_alike_however_it_was_saved(town, saved):
    Path("edges.csv").write_bytes(saved)
    assert follows(town("edges.csv")) == sorted(PAIRS)


@pytest.mark.parametrize("write", [nx.write_edgelist, nx.write_weighted_edgelist, nx.write_graphml])
def test_what_networkx_writes_is_read(town, write):
    graph = nx.DiGraph()
    graph.add_edges_from(PAIRS, weight=1.5, colour="red")
    write(graph, "saved")
    assert follows(town("saved")) == sorted(PAIRS)


def test_graphml_gives_labels_kinds_and_direction(town):
    graph = nx.Graph()
    graph.add_edges_from(PAIRS, kind="cousin")
    nx.write_graphml(nx.convert_node_labels_to_integers(graph, label_attribute="label"), "g.xml")
    scenario = town("g.xml", network="g.xml")
    assert follows(scenario) == both_ways(PAIRS)
    assert acquaintances(scenario)[ANN] == {BO: "cousin", DI: "cousin"}


def test_knowing_goes_both_ways_unless_it_is_directed(town):
    given = [["Ann", "Bo", "mother"], ["Bo", "Ann", "son"], ["Cy", "Ann"]]
    scenario = town("network", network=given)
    assert acquaintances(scenario) == {ANN: {BO: "mother", CY: ""}, BO: {ANN: "son"}, CY: {ANN: ""}}
    assert follows(scenario) == both_ways([(ANN, BO), (CY, ANN)])
    assert acquaintances(town(network={"edges": given, "directed": True}))[ANN] == {BO: "mother"}


@pytest.mark.parametrize("nobody", ["nobody", []])
def test_a_feed_may_begin_with_no_follows(town, nobody):
    assert follows(town(nobody)) == []


def test_gephi_says_which_edges_go_both_ways_and_ids_can_stand_for_names(town):
    Path("e.csv").write_text("Source,Target,Type\n0,1,Undirected\n2,3,Directed\n0,Crier,Directed\n")
    found = follows(town({"file": "e.csv", "by": "id"}))
    assert found == sorted([(ANN, BO), (BO, ANN), (CY, DI), (ANN, "Crier")])


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("from,to\nAnn,Bo\nAnn,Cy Lea\n", "e.csv, line 3: .* nobody: .*'Cy Lea'.*mean 'Cy Lee'"),
        ("Ann Lee Cy Lea\nAnn Bo\n", "line 1: .* called 'Cy Lea'"),
        ("Al Ng,Ed Ho\nAnn,Bo\n", "line 1: .* called 'Al Ng'.* If this line is a header"),
        ("Bo,Lee\n", "'Lee' could be Ann Lee or Cy Lee"),
        ("Ann,Bo\nCy,\n", "line 2: an edge needs two names"),
        ("0,1\n1,2\n", "`by: id`"),
        ("Ann,Bo,Cy\n", "more than two names"),
        (",Ann,Bo\nAnn,0,1\nBo,1,0\n", "as a matrix"),
        ("source,target\n", "has no edges"),
        ("<graphml><graph>", "cannot be read as GraphML"),
        ('<!DOCTYPE g [<!ENTITY a "b">]><graphml>&a;</graphml>', "cannot be read as GraphML"),
    ],
)
def test_a_faulty_file_is_refused_with_its_cause(town, text, problem):
    Path("e.csv").write_text(text)
    with pytest.raises(InputError, match=f"feeds.chirp.follows: .*{problem}"):
        town("e.csv")


@pytest.mark.parametrize(
    ("network", "problem"),
    [
        ("towm.csv", "there is no file towm.csv"),
        ([["Ann", "Nobody"]], "no resident called 'Nobody'"),
        ([["Ann", "Crier"]], "no resident called 'Crier'"),
        (["Ann", "Bo"], "each should be two names"),
        ({"generator": "small"}, "watts_strogatz"),
        ({"generator": "watts_strogatz", "k": 2}, "takes `k` and `p`"),
        ({"generator": "barabasi_albert", "m": 4}, "less than the 4 residents"),
        ({"generator": "complete", "homophily": {"party": 1}}, "attribute called 'party'"),
    ],
)
def test_a_faulty_network_is_refused_with_its_cause(town, network, problem):
    with pytest.raises(InputError, match=f"network.*{problem}"):
        town(network=network)


@pytest.mark.parametrize(
    ("keys", "count"),
    [
        ({"generator": "Watts-Strogatz", "k": 2, "p": 0.5}, 4),
        ({"generator": "barabasi_albert_graph", "m": 1}, 3),
        ({"generator": "powerlaw_cluster", "m": 1, "p": 0.5}, 3),
        ({"generator": "erdos_renyi", "p": 0}, 0),
        ({"generator": "random_regular", "d": 1}, 2),
        ("complete", 6),
    ],
)
def test_a_run_stores_the_edges_that_it_drew(town, keys, count):
    drawn = set_up(town("network", network=keys), {"mind": "rules"}).scenario
    stored = Scenario.model_validate(drawn.model_dump(mode="json", exclude_defaults=True))
    assert (stored.network.generator, len(stored.network.edges)) == (None, count)
    assert len(follows(stored)) == 2 * count
    assert acquaintances(stored) == acquaintances(drawn)


@pytest.mark.parametrize(
    "homophily", [{}, {"party": 0.5}, {"party": 1}, {"party": 0.7, "age": 0.4}]
)
def test_homophily_is_the_assortativity_and_leaves_degrees_as_they_were(homophily):
    people = {f"P{n}": {"party": "aab"[n % 3], "age": str(n % 4)} for n in range(600)}

    def drawn(homophily, seed=1):
        network = Network(generator="barabasi_albert", m=3, homophily=homophily)
        graph = nx.Graph(edge[:2] for edge in generated(network, people, seed))
        nx.set_node_attributes(graph, people)
        return graph

    graph, plain = drawn(homophily), drawn({})
    for key in ("party", "age"):
        found = nx.attribute_assortativity_coefficient(graph, key)
        assert found == pytest.approx(homophily.get(key, 0), abs=0.07)
    assert sum(abs(graph.degree[name] - plain.degree[name]) for name in people) < 20
    assert graph.edges == drawn(homophily).edges != drawn(homophily, seed=2).edges
