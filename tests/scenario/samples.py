"""One small hamlet, as each of the other tools would keep it."""

import base64
import json
import zlib

import numpy as np

# Upper case is a room and lower case an object in it. The counter cannot be stood on, the `?` is a
# sealed pocket of the shop, and the field below the hedge is larger than the hamlet.
PLAN = [
    "##########.",
    "#Bb#SSc#?#.",
    "#BB#SSS###.",
    "##.##.####.",
    "...........",
    "###########",
    *["..........."] * 5,
]
WIDTH, HEIGHT = len(PLAN[0]), len(PLAN)
ADDRESSES = {
    "B": ["Reed Cottage", "bedroom"],
    "b": ["Reed Cottage", "bedroom", "bed"],
    "S": ["Tea Shop", "shop"],
    "?": ["Tea Shop", "shop"],
    "c": ["Tea Shop", "shop", "counter"],
}
CELLS = [(x, y, mark) for y, row in enumerate(PLAN) for x, mark in enumerate(row)]
WALLS = [int(mark in "#c") for *_, mark in CELLS]
KNOWN = {"Fen": {"Reed Cottage": {"bedroom": ["bed"]}, "Tea Shop": {"shop": ["counter"]}}}
PROSE = {
    "Ada Reed": (
        "Ada Reed is the owner of the Tea Shop. She loves baking.",
        "Ada Reed is planning on having a harvest party at the Tea Shop on May 7th, 2024 at 5pm.",
    ),
    "Bo Reed": ("Bo Reed is a clerk at the Tea Shop.", "Bo Reed is writing a novel."),
}
LIFESTYLE = "{} goes to bed around 11pm, awakes up around 6am."


def save(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content if isinstance(content, str) else json.dumps(content), "utf-8")
    return path


def node(kind, text, filling=None, at="2024-05-05 09:10:00"):
    return {"type": kind, "created": at, "subject": "Bo Reed", "description": text, "poignancy": 4, "filling": filling}  # fmt: skip


def stanford(root, nodes=()):
    server = root / "environment/frontend_server"
    matrix, simulation = server / "static_dirs/assets/fen/matrix", server / "storage/base_fen"
    save(matrix / "maze_meta_info.json", {"maze_width": WIDTH, "maze_height": HEIGHT})
    save(matrix / "maze/collision_maze.csv", ", ".join(str(7 * wall) for wall in WALLS))
    for depth, level in enumerate(("sector", "arena", "game_object")):
        at = ["".join(ADDRESSES.get(mark, [])[depth : depth + 1]) for *_, mark in CELLS]
        names = ["", *sorted(set(at) - {""})]
        save(matrix / f"maze/{level}_maze.csv", ", ".join(str(names.index(name)) for name in at))
        blocks = (f"{number}, Fen, {name} " for number, name in enumerate(names) if number)
        save(matrix / f"special_blocks/{level}_blocks.csv", "\n".join(blocks))
    meta = {"curr_time": "May 06, 2024, 06:00:00", "maze_name": "fen", "step": 3}
    save(simulation / "reverie/meta.json", meta | {"persona_names": list(PROSE)})
    save(simulation / "environment/3.json", {"Ada Reed": {"x": 1, "y": 2}, "Bo Reed": {"x": 9, "y": 4}})  # fmt: skip
    for name, (learned, currently) in PROSE.items():
        folder = simulation / "personas" / name / "bootstrap_memory"
        scratch = {"age": 40, "innate": "friendly", "learned": learned, "currently": currently}
        scratch |= {"lifestyle": LIFESTYLE.format(name), "daily_plan_req": "", "vision_r": 8}
        save(folder / "scratch.json", scratch | {"living_area": "Fen:Reed Cottage:bedroom"})
        save(folder / "spatial_memory.json", KNOWN)
        newest_first = reversed(list(enumerate(nodes if name == "Bo Reed" else (), 1)))
        save(folder / "associative_memory/nodes.json", {f"node_{n}": v for n, v in newest_first})
    return simulation


def village(root):
    folder = root / "generative_agents/frontend/static/assets/village"
    tiles = [
        {"coord": [x, y], "address": ADDRESSES.get(mark, []), "collision": mark in "#c"}
        for x, y, mark in CELLS
        if mark != "."
    ]
    save(folder / "maze.json", {"world": "Fen", "size": [HEIGHT, WIDTH], "tiles": tiles})
    for name, (learned, currently) in PROSE.items():
        scratch = {"age": 40, "innate": "friendly", "learned": learned, "daily_plan": ""}
        spatial = {"address": {"living_area": ["Fen", *ADDRESSES["B"]]}, "tree": KNOWN}
        agent = {"name": name, "coord": [1, 2], "currently": currently, "spatial": spatial}
        scratch["lifestyle"] = LIFESTYLE.format(name)
        save(folder / "agents" / name / "agent.json", agent | {"scratch": scratch})
    return folder


SHAPES = {
    "Reed Cottage": (0, 0, 4, 4),
    "bedroom": (1, 1, 2, 3),
    "bed": (2.5, 1.5, 0, 0),
    "Tea Shop": (4, 0, 6, 4),
    "counter": (6, 1, 1, 1),
}
_OBJECTS = [
    {"name": name, **dict(zip(("x", "y", "width", "height"), (16 * n for n in box), strict=True))}
    for name, box in SHAPES.items()
]
_SIZE = {"width": WIDTH, "height": HEIGHT}


def tiled_json(path, **changes):
    objects = [dict(shape) for shape in _OBJECTS]
    objects[3]["properties"] = [{"name": "open", "type": "string", "value": "08:00-18:00"}]
    layers = [
        {"type": "tilelayer", "name": "Collisions", "data": WALLS, **_SIZE},
        {"type": "objectgroup", "name": "Objects", "objects": objects},
    ]
    return save(path, {**_SIZE, "tilewidth": 16, "tileheight": 16, "layers": layers} | changes)


def tiled_xml(path, encoding="csv"):
    packed = base64.b64encode(zlib.compress(np.array(WALLS, "<u4").tobytes())).decode()
    data = {
        "csv": f'<data encoding="csv">{",".join(map(str, WALLS))}</data>',
        "zlib": f'<data encoding="base64" compression="zlib">\n {packed}\n</data>',
        "xml": "<data>" + "".join(f'<tile gid="{wall}"/>' for wall in WALLS) + "</data>",
    }[encoding]
    hours = '<properties><property name="open" value="08:00-18:00"/></properties>'
    objects = "".join(
        f"<object {_attributes(shape)}>{hours * (shape['name'] == 'Tea Shop')}</object>"
        for shape in _OBJECTS
    )
    return save(
        path,
        f'<?xml version="1.0" encoding="UTF-8"?>\n<map orientation="orthogonal" {_attributes(_SIZE)}'
        f' tilewidth="16" tileheight="16"><layer name="Collisions" {_attributes(_SIZE)}>{data}'
        f'</layer><group name="All"><objectgroup name="Objects">{objects}</objectgroup></group></map>',
    )


def _attributes(values):
    return " ".join(f'{key}="{value}"' for key, value in values.items())
