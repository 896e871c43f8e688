"""A scenario's feeds, and a town that is nothing but its feeds."""

from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field

from graphville.scenario.networks import Network
from graphville.scenario.part import Part
from graphville.scenario.values import Name, Text, listed
from graphville.world.channels import CHANNELS

# The one place of a town that is only a feed. Nobody sees or does anything there.
ONLINE = "online"
MOST_FEEDS = 20
# The kinds of event that are done to a post, and all that concern a feed, with the keys that each
# needs and those that it may have.
ON_A_POST = ("like", "dislike", "label", "take_down")
FEED_EVENTS: dict[str, tuple[set[str], set[str]]] = {
    "post": (set(), {"by", "feed", "channel", "called", "to"}),
    "like": (set(), {"count", "feed", "to"}),
    "dislike": (set(), {"count", "feed", "to"}),
    "label": ({"text"}, {"feed", "to"}),
    "take_down": (set(), {"feed", "to"}),
    "ranking": (set(), {"feed", "to"}),
}
RankingName = Annotated[Name, AfterValidator(str.lower)]


class Feed(Part):
    ranking: RankingName = Field("latest", description="latest, hot, interest, or a plug-in's.")
    about: Text | None = Field(None, description="What residents know the feed to be for.")
    accounts: Annotated[list[Name], listed(",\uff0c")] = Field(
        [], description="Accounts from outside the town. Everyone follows them at first."
    )
    follows: Network | None = Field(None, description="Everyone follows everyone if left out.")
    screenful: int = Field(5, ge=1, le=20, description="The most posts that one look shows.")
    looks: int = Field(4, ge=1, le=48, description="The most times that a resident looks in a day.")


class FeedKeys(Part):
    """The keys of the events that concern a feed."""

    post: Text | None = None
    like: Text | None = Field(None, description="A post: what it is `called`, or its id.")
    dislike: Text | None = None
    label: Text | None = None
    take_down: Text | None = None
    ranking: RankingName | None = None
    by: Name | None = Field(None, description="A resident, or one of the feed's `accounts`.")
    feed: Name | None = Field(None, description="It may be left out if the town has only one.")
    channel: Name | None = Field(None, description="A plug-in's channel, in place of a feed.")
    called: Name | None = Field(None, description="The name by which later events find the post.")


def _named_only(given: Any) -> Any:
    """`feeds: chirp` and `feeds: [chirp]` name feeds and say no more of them."""
    names = [given] if isinstance(given, str) else given
    is_names = isinstance(names, list) and all(isinstance(name, str) for name in names)
    return dict.fromkeys(names) if is_names else given


def _named_apart(feeds: dict[str, Feed]) -> dict[str, Feed]:
    taken = list(CHANNELS)
    for name in feeds:
        if name.casefold() in taken:
            raise ValueError(f"there is already a channel called '{name}'. Rename this feed.")
        taken.append(name.casefold())
    return feeds


Feeds = Annotated[
    dict[Name, Feed],
    Field(max_length=MOST_FEEDS),
    BeforeValidator(
        _named_only, json_schema_input_type=dict[Name, Feed | None] | list[Name] | Name
    ),
    AfterValidator(_named_apart),
]


def is_a_feed_alone(data: Any) -> bool:
    given = {key.lower() for key, value in data.items() if value} if isinstance(data, dict) else ()
    return "feeds" in given and "places" not in given and "map" not in given


def with_all_online(data: Any) -> Any:
    """A town with feeds and no places gets the one place that the engine needs to keep people."""
    if not is_a_feed_alone(data):
        return data

    def changed(part: Any, key: str, change: Any) -> Any:
        if isinstance(part, list):
            return [changed(each, key, change) for each in part]
        if not isinstance(part, dict):
            return part
        tidy = {name.lower(): value for name, value in part.items()}
        return tidy | {key: change(tidy.get(key))}

    def housed(residents: Any) -> Any:
        return changed(residents, "home", lambda home: home or ONLINE)

    data = changed(data, "residents", housed) | {"places": [ONLINE]}
    return changed(data, "events", lambda events: changed(events, "add", housed))
