"""Tiled maps with object templates, and with other names for their walls."""

import json

import pytest

from graphville.errors import InputError
from graphville.scenario.tiled import read_tiled

WALL = {"type": "tilelayer", "width": 4, "height": 4, "data": [1] * 4 + [0] * 12}
SHOP = {"name": "Shop", "x": 0, "y": 10, "width": 40, "height": 30}
TEMPLATES = {
    "shop.tx": '<template><object name="Shop" width="40" height="30"><properties>'
    '<property name="capacity" value="3"/><property name="open" value="08:00-12:00"/>'
    "</properties></object></template>",
    "oven.tj": '{"type": "template", "object": {"name": "oven", "gid": 1, "width": 10, "height": 10}}',
}
TMX = """<map width="4" height="4" tilewidth="10" tileheight="10"><objectgroup name="Things">
<object template="parts/shop.tx" x="0" y="10">
<properties><property name="capacity" value="5"/></properties></object>
<object template="parts/oven.tj" x="0" y="20"/>
<object template="parts/oven.tj" name="stove" x="20" y="40"/>
</objectgroup></map>"""


def saved(folder, wall, shapes=(SHOP,)):
    layers = [wall, {"type": "objectgroup", "name": "Things", "objects": list(shapes)}]
    size = {"width": 4, "height": 4, "tilewidth": 10, "tileheight": 10}
    (folder / "map.tmj").write_text(json.dumps(size | {"layers": layers}))
    return folder / "map.tmj"


def test_objects_take_from_their_templates_whatever_they_do_not_change(tmp_path):
    (tmp_path / "parts").mkdir()
    for name, text in TEMPLATES.items():
        (tmp_path / "parts" / name).write_text(text)
    (tmp_path / "map.tmx").write_text(TMX)
    shapes = [
        {"template": "parts/shop.tx", "x": 0, "y": 10, "properties": [{"name": "capacity", "value": "5"}]},
        {"template": "parts/oven.tj", "x": 0, "y": 20},
        {"template": "parts/oven.tj", "name": "stove", "x": 20, "y": 40},
    ]  # fmt: skip
    for path in (tmp_path / "map.tmx", saved(tmp_path, WALL, shapes)):
        drawing = read_tiled(path, [])
        assert set(drawing.tiles["Shop: main area: oven"]) == {(0, 1)}
        assert set(drawing.tiles["Shop: main area: stove"]) == {(2, 3)}
        assert drawing.rules["Shop"] == {"capacity": "5", "open": "08:00-12:00"}


def test_a_missing_template_is_named(tmp_path):
    (tmp_path / "map.tmx").write_text(TMX)
    with pytest.raises(InputError, match=r"object template parts/shop\.tx"):
        read_tiled(tmp_path / "map.tmx")
    read_tiled(saved(tmp_path, WALL, [SHOP, {"template": "gone.tx"}]), notes := [])
    assert "object template gone.tx" in notes[0]


@pytest.mark.parametrize(
    "layer",
    [
        *(WALL | {"name": n} for n in ("Kollision", "Colisión", "Barriers", "No Walk", "Murs")),
        WALL | {"name": "Layer 2", "class": "Collision"},
        {"type": "group", "name": "Collisions", "layers": [WALL | {"name": "North"}]},
    ],
)
def test_the_walls_are_found_under_other_names(tmp_path, layer):
    assert read_tiled(saved(tmp_path, layer)).walls == {(x, 0) for x in range(4)}


def test_a_map_without_walls_names_its_layers_even_inside_a_scenario(tmp_path, caplog):
    read_tiled(saved(tmp_path, WALL | {"name": "Meta"}))
    assert "no walls" in caplog.text
    assert "'Meta', 'Things'" in caplog.text
