"""Settings from earlier versions that are still accepted, and no longer change what happens."""

from collections.abc import Iterator

from graphville.minds.mind import MAIN, models_in_use
from graphville.questions import RETIRED_KINDS
from graphville.questions.speak import Speak
from graphville.settings import Settings, resolve


def notes_on_retired(settings: Settings) -> Iterator[str]:
    for kind in settings.routes:
        if kind in RETIRED_KINDS:
            yield (
                f"routes.{kind} has no effect: no such question is asked any more. A resident "
                "answers in `speak`, and makes up its mind in `intend`."
            )
    # A run stores every setting, so only a value other than the default shows a user's choice.
    is_chosen = settings.talk.min_turns != resolve({"profile": settings.profile}).talk.min_turns
    if is_chosen and settings.routes.get(Speak.kind, MAIN) in models_in_use(settings):
        yield (
            "talk.min_turns has no effect on a model, which decides for itself when a talk ends. "
            "Only the rules mind follows it."
        )
