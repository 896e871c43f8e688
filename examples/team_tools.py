"""Tools for a team that answers questions about a small shop's stock.

graphville team examples/team_tools.jsonl --plugin examples/team_tools.py
"""

from typing import Annotated

from pydantic import Field

import graphville

plugin = graphville.Plugin("shop")
STOCK = {"rope": 12, "lantern": 0, "compass": 3}
PRICES = {"rope": 4, "lantern": 15, "compass": 9}


@plugin.tool
def stock(item: Annotated[str, Field(examples=["rope"])]) -> int:
    """Counts how many of an item the shop has."""
    return STOCK[item]


@plugin.tool
def quote(item: str, quantity: int) -> int:
    """Gives the price of an order, in euros."""
    return PRICES[item] * quantity
