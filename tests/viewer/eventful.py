"""One short morning on the rules mind, in which a little of everything happens."""

from tests.towns import lane

NORA, PIET, WIM, ADA = "Nora Quist", "Piet Vos", "Wim Haas", "Ada Brink"
CONCERT = "Nora is holding a concert"
MARKUP = "<img id=x src=x> &amp; </script>"
WHISPER = f"You have lost your keys {MARKUP}"
IN_THE_FORK = "You should sell the mill"
OVEN = "Bakery: kitchen: oven"
# The steps in which things are made to happen.
GROUP_TALK, GIFT, MEETING, VOTE, PARTING, WHISPERED, LATE_COMER, LEAVING, LAST = (
    1,
    2,
    6,
    7,
    8,
    9,
    10,
    11,
    12,
)


def at(step):
    return f"2024-05-06 {8 + step // 6:02}:{step % 6}0"


def baker(name, home, *about, **more):
    return {"name": name, "home": home, "work": "Bakery", "about": "; ".join(about), **more}


def scenario():
    invites = f"{CONCERT} at the Green on May 6 at 9:30am and wants people to come"
    return lane(
        baker(NORA, "Mill House", "Nora runs the Bakery", invites, has={"coin": 5}),
        baker(PIET, "Barn", "Piet is a baker", "Nora Quist is a good friend of Piet's"),
        baker(WIM, "Barn", "Wim is a baker", "Wim wants a new oven"),
        hours=(LAST + 1) / 6,
        topics={"concert": {"statement": CONCERT}},
        surveys={
            "oven": {"ask": "Do you want a new oven?", "scale": [1, 7], "at": ["08:10", "09:30"]}
        },
        meetings={
            "oven": {
                "place": "Bakery",
                "at": at(MEETING),
                "asked": "everyone",
                "matter": "Should the Bakery buy a new oven?",
                "vote": "open",
            }
        },
        events=[
            {"at": at(GIFT), "give": NORA, "to": PIET, "item": "coin", "count": 2},
            {"at": at(GIFT + 1), "give": WIM, "to": PIET, "item": "coin"},
            {"at": at(GIFT + 1), "announce": "The ferry is cancelled", "to": [WIM]},
            {"at": at(WHISPERED), "whisper": WIM, "text": WHISPER},
            {"at": at(WHISPERED), "visit": ADA, "to": "Green"},
            {"at": at(LATE_COMER), "move": ADA, "to": "Mill House"},
            {"at": at(LATE_COMER), "announce": "The ferry is cancelled", "to": [PIET]},
            {"at": at(LEAVING), "remove": NORA},
            {"at": at(LAST + 6), "set": OVEN, "to": "cold"},
        ],
    )
