from hypothesis import given
from hypothesis import strategies as st
from scipy.ndimage import label

from graphville.world.tiles import FLOOR, WALL, TileMap

ROWS = st.integers(1, 9).flatmap(
    lambda width: st.lists(st.text(FLOOR + WALL, min_size=width, max_size=width), min_size=1)
)


@given(ROWS)
def test_regions_are_the_connected_stretches_of_floor_in_reading_order(rows):
    tiles = TileMap(rows=rows, areas={})
    found = [tiles.region((x, y)) for y, row in enumerate(rows) for x in range(len(row))]
    rank = {number: n for n, number in enumerate(sorted({0, *found}))}
    expected = label([[tile == FLOOR for tile in row] for row in rows])[0]
    assert [rank[number] for number in found] == expected.ravel().tolist()
