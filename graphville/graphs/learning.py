"""The built-in plug-in that the setting `learning` switches on."""

from graphville.graphs.blueprint import Blueprint
from graphville.graphs.plugins import Plugin
from graphville.nodes.learning.nodes import consult, heed, learn, learn_from_talk, seek


def _wire(graph: Blueprint) -> None:
    graph.add_after("perceive", "learn", graph.one_of(step=learn, parting=learn_from_talk))
    graph.add_before("react", "heed", heed)
    graph.add_after("react", "seek", seek)
    graph.add_before("converse", "consult", graph.one_of(turn=consult))


plugin = Plugin("learning")
plugin._edits.append(_wire)
