"""Gets and uses one of what it needs, gives one of what another needs, and shares evenly."""

from pydantic import BaseModel

from graphville.questions.deal import Deal, Dealing, Details, Option
from graphville.questions.header import Header
from graphville.rules.reader import Reader
from graphville.text.phrases import worded
from graphville.text.segmenting import sentences
from graphville.text.words import any_of, quoted

_NEEDING = any_of("needs?, wants?, give me, could i have, may i have, can i have, 需要, 想要, 给我")


def deal(asked: Deal, reader: Reader) -> Dealing:
    """The last option is to do nothing, or to refuse."""
    option = next((o for o in asked.options if _is_called_for(o, asked)), asked.options[-1])
    count = option.most // 2 if option.action == "split" else 1 if option.most else None
    return Dealing(thought=worded("carrying on"), choice=str(option), count=count)


def details(asked: Details, reader: Reader) -> BaseModel:
    """Only the defaults. If one is lacking, the kernel refuses the action."""
    return asked.arguments.model_construct()


def to_ask_for(header: Header, other: str, reader: Reader) -> str | None:
    """An item that the resident needs and lacks, on first talking with someone."""
    is_first = any(each.short == other and not each.talks for each in header.present)
    lacking = (item for item in reader.town.items if is_first and item not in header.has)
    return next((i for i in lacking if _is_needed(i, [m.text for m in header.about])), None)


def _is_called_for(option: Option, asked: Deal) -> bool:
    header, item = asked.header, option.item or ""
    speech = [text for text in asked.noticed if quoted(text)]
    own = [*(memo.text for memo in header.about), *(t for t in asked.noticed if t not in speech)]
    match option.action:
        case "accept" | "split":
            return True
        case "take" | "buy":
            return _is_needed(item, own) and item not in header.has
        case "use":
            is_new = any(item in text for text in asked.noticed if text not in speech)
            return _is_needed(item, own) and is_new
        case "give":
            other = next(each.name for each in header.present if each.short == option.person)
            theirs = [quoted(text) for text in speech if text.startswith(other)]
            return _is_needed(item, theirs) and not _is_needed(item, own)
    return False


def _is_needed(item: str, texts: list[str]) -> bool:
    said = (sentence.casefold() for text in texts for sentence in sentences(text))
    return any(item.casefold() in sentence and _NEEDING.search(sentence) for sentence in said)
