"""Which node each Ray worker is sent to."""

from graphville.runs.executors.ray_cluster import seats_in


def node(name, processors, alive=True):
    resources = {"CPU": float(processors)} if processors else {}
    return {"NodeID": name, "Alive": alive, "Resources": resources}


def test_workers_take_turns_over_the_live_nodes_that_have_processors():
    nodes = [node("head", 0), node("b", 1), node("a", 3), node("gone", 8, alive=False)]
    assert seats_in(nodes) == ["a", "b", "a", "a"]


def test_a_cluster_that_counts_no_processors_still_takes_workers():
    assert seats_in([node("head", 0)]) == ["head"]
