"""The built-in plug-in of a town that has things, or whose plug-ins bring actions."""

from graphville.graphs.plugins import Plugin
from graphville.nodes.deal import deal

plugin = Plugin("things")
plugin._edits.append(lambda graph: graph.add_after("perceive", "deal", graph.one_of(step=deal)))
