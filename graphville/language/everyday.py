"""Common knowledge for the rules: what everyday places, rooms and objects are for."""

import re
from functools import lru_cache
from typing import NamedTuple

from graphville.language.words import any_of, the

BATHROOM = any_of("bathrooms?, toilets?, restrooms?, washrooms?, lavatory, wc, showers?, privy")
BED = any_of("beds?, bunks?, cots?, hammocks?, berths?, mattress, futon, bedroll, sleeping \\w+")
MEAL = any_of("breakfast, lunch, dinner, supper")
SLEEPING = re.compile(r"(?i)^(?:sleep|going to (?:bed|sleep)|go to (?:bed|sleep)|asleep|bedtime)")
BEDTIME = any_of("sleep\\w*, (?:to|for) bed")
WASHING = any_of("washing(?! (?:up|the|dishes)), shower\\w*, bath\\w*, teeth, shaving, toilet")
ON_FOOT = any_of(
    "\\w*walk\\w*, stroll\\w*, jog\\w*, running, exercis\\w+, shopping, danc\\w+, playing"
)
EATERY = any_of(
    """caf[eé]\\w*, coffee \\w+, restaurant, diner, canteen, mess, galley, pub, tavern, inn, bistro,
    tea ?(?:house|room|shop), refectory, dining \\w+, noodle \\w+, grill, saloon, cantina"""
)
FOR_EATING = any_of("tables?, stove, cooker, oven, hearth, fridge, refrigerator, cooking \\w+")
BACK_ROOM = any_of("kitchen, office, store ?room, stock ?room, back ?room, cellar, staff \\w+")
IN_CHARGE = any_of("runs the, runs [A-Z]\\w+, owns, owner, keeps the, manages, proprietor")

GERUNDS = """
    adding analyzing answering arranging asking assembling attending baking brewing browsing
    building buying calculating calling carrying carving chatting checking choosing cleaning
    clearing coding collecting comparing composing cooking counting cutting dancing
    decorating delivering designing discussing doing drafting drawing drinking driving eating
    editing enjoying examining exercising exploring extinguishing feeding fetching filing filling
    finding fishing fixing gardening gathering getting giving going grading greeting
    handling harvesting having helping inspecting jogging keeping knitting learning listening
    loading looking making managing measuring meeting memorizing mending mixing monitoring mopping
    opening ordering organizing outlining packing painting patrolling picking planning planting
    playing polishing pouring practicing praying preparing putting reading recording refilling
    rehearsing relaxing removing repairing replacing researching resting restocking reviewing
    revising running sailing selling serving setting sewing shopping singing sitting sketching
    solving sorting stopping studying sweeping switching taking talking teaching tending testing
    tidying tightening training treating tuning turning typing unloading updating using visiting
    walking washing watching watering weighing wiping working writing""".split()

# What an activity needs around it, best first.
NEEDS = [
    (SLEEPING, [BED, any_of("bedroom, cabin, sofa, couch")]),
    (WASHING, [any_of("shower, bath, bathtub"), BATHROOM, any_of("basin, sink")]),
    (any_of("dressed, dressing"), [any_of("wardrobe, closet, dresser, locker"), BED]),
    (any_of("ordering, paying"), [any_of("counter, bar, till")]),
    (any_of("cooking, making (?:breakfast|lunch|dinner)"), [any_of("stove, cooker, oven, hearth")]),
    (any_of("clearing, washing up"), [any_of("kitchen sink"), any_of("table")]),
    (MEAL, [any_of("(?:dining|kitchen) table"), any_of("tables?, seating"), any_of("kitchen")]),
    (any_of("winding down, for bed"), [BED]),
]


class Use(NamedTuple):
    at_work: str
    at_leisure: str | None
    state: str


# `{}` stands for the object. No leisure use means that visitors leave it alone.
_USES = [
    (any_of(names), Use(*use))
    for names, *use in (
        ("coffee machine, espresso machine, kettle, urn", "making hot drinks", None, "brewing"),
        ("stove, cooker, grill, cooking area, hob", "cooking on {}", None, "heating a pan"),
        ("oven, kiln, furnace, forge", "tending {}", None, "hot"),
        ("sink", "washing up at {}", None, "running"),
        ("fridge, refrigerator, freezer, pantry", "checking {}", None, "open"),
        ("counter, till, bar, stall, reception", "serving at {}", "chatting at {}", "attended"),
        ("bookshel\\w+, bookcase", "sorting {}", "browsing {}", "being browsed"),
        ("shel\\w+, racks?, display\\w*", "restocking {}", "browsing {}", "being browsed"),
        ("desks?", "working at {}", "sitting at {}", "covered in papers"),
        ("computer, laptop, terminal, console", "working at {}", "using {}", "switched on"),
        ("\\w*board, podium, lectern", "working at {}", "looking at {}", "in use"),
        ("workbench, lathe, loom, anvil, easel, wheel", "working at {}", "working at {}", "in use"),
        ("pool table, dartboard, chess\\w*", "tidying {}", "playing at {}", "in play"),
        ("tables?, seating, booths?", "tidying {}", "sitting at {}", "occupied"),
        ("sofa, couch, \\w*chairs?, bench\\w*, pews?", "tidying {}", "sitting on {}", "occupied"),
        ("piano, guitar, harp, drums, organ, fiddle", "tuning {}", "playing {}", "being played"),
        ("tv, television", "checking {}", "watching {}", "switched on"),
        ("radio", "operating {}", "listening to {}", "switched on"),
        ("garden, \\w+ beds?, plants?, crops?, trees?", "tending {}", "admiring {}", "in use"),
        ("path, trail, pond, fountain, lawn, pier", "tidying {}", "strolling by {}", "in use"),
        ("fireplace, hearth", "stoking {}", "sitting by {}", "lit"),
        ("shower, bath, bathtub, basin", "cleaning {}", None, "running"),
        ("beds?, bunks?, cots?, hammock", "making up {}", None, "occupied"),
        ("wardrobe, closet, dresser, locker, toilet", "checking {}", None, "in use"),
    )
]
_OUTINGS = [
    (any_of(names), activity)
    for names, activity in (
        ("pub, tavern, inn, bar, saloon", "having a drink"),
        ("caf[eé]\\w*, coffee \\w+, tea ?(?:house|room)", "having a coffee"),
        ("park, gardens?, green, beach, shore, woods?, harbou?r, quay, square", "taking a walk"),
        ("library, archive", "reading"),
        ("shop, store, market, bakery, pharmacy, grocer\\w*, supply", "shopping"),
        ("gym, pool, court, field", "exercising"),
        ("church, chapel, temple, mosque, shrine", "sitting quietly"),
        ("museum, gallery", "looking round"),
        ("hall, club\\w*, lounge, commons?, cent(?:re|er), mess, canteen", "passing the time"),
    )
]
_EMOJI = [
    (any_of(names), emoji)
    for names, emoji in (
        ("fire, flames", "🧯"),
        ("fixing, repairing, mending, seeing to", "🔧"),
        ("sleep\\w*", "😴"),
        ("shower\\w*, washing, teeth, bath\\w*", "🚿"),
        ("dressed", "👕"),
        ("cooking, baking, making (?:breakfast|lunch|dinner), oven", "🍳"),
        ("breakfast, lunch, dinner, supper, eating, meal", "🍽️"),
        ("coffee, tea, hot drinks", "☕"),
        ("drink\\w*", "🍺"),
        ("party, celebrat\\w+, decorat\\w+, setting up", "🎉"),
        ("reading, books?\\w*, study\\w*, research\\w*", "📖"),
        ("writing, notes, desk", "✍️"),
        ("paint\\w*, draw\\w*, sketch\\w*, easel", "🎨"),
        ("piano, guitar, music, sing\\w*, compos\\w+", "🎵"),
        ("computer, coding, laptop, stream\\w*, games?", "💻"),
        ("walk\\w*, stroll\\w*, exercis\\w+, running", "🚶"),
        ("garden\\w*, plants?, water\\w+", "🌱"),
        ("shopping, browsing, restocking", "🛒"),
        ("clean\\w*, tidy\\w*, sweep\\w*, clearing, wip\\w+", "🧹"),
        ("chatting, talking, greeting, mingling, welcoming", "💬"),
        ("waiting", "⏳"),
        ("work\\w*, serving", "💼"),
    )
]


@lru_cache(maxsize=4096)
def use_of(thing: str) -> Use:
    use = next((use for names, use in _USES if names.search(thing)), None)
    use = use or Use("working with {}", "looking at {}", "in use")
    at_leisure = use.at_leisure and use.at_leisure.format(the(thing))
    return Use(use.at_work.format(the(thing)), at_leisure, use.state)


def outing_at(place: str) -> str | None:
    """What people go to such a place for, if it is somewhere they go in their free time."""
    return next((activity for names, activity in _OUTINGS if names.search(place)), None)


@lru_cache(maxsize=4096)
def emoji_for(activity: str) -> str | None:
    return next((emoji for names, emoji in _EMOJI if names.search(activity)), None)


def meal_in(activity: str) -> str | None:
    """The meal that an activity is. Serving or cooking one for others is not."""
    match = MEAL.search(activity)
    if not match or re.search(r"(?i)serv|sell|rush|after|before|for (?:the|cust)", activity):
        return None
    if re.search(r"(?i)prepar|cook|mak", activity) and not re.search(r"(?i)eat|hav", activity):
        return None
    return match[0].lower().replace("supper", "dinner")


def routine_steps(activity: str, at_home: bool) -> list[str] | None:
    """The steps of getting up, of a meal and of going to bed, which hardly vary."""
    meal = meal_in(activity)
    if re.search(r"(?i)getting up|waking|morning routine|washing and", activity) and at_home:
        eating = [f"making {meal}", f"eating {meal}"] if meal else []
        return ["taking a shower", "getting dressed", *eating]
    if meal and at_home:
        return [f"making {meal}", f"eating {meal}", "clearing the table", "having a rest"]
    if meal:
        return [f"sitting down to {meal}", f"eating {meal}", f"lingering over {meal}"]
    if re.search(r"(?i)winding down|ready for bed", activity) and at_home:
        return ["brushing teeth", "getting ready for bed"]
    return None
