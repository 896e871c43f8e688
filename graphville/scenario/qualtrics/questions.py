"""One Qualtrics question, as the keys of a step."""

from contextlib import suppress
from typing import Any

from graphville.scenario.qualtrics.references import NotCarried, References
from graphville.scenario.questionnaire import LARGEST, MOST_POINTS
from graphville.scenario.scales import is_scale, off_scale
from graphville.scenario.tables.qsf import Question, keyed

Keys = dict[str, Any]
_SIDE_BY_SIDE = ("SAHR", "NPS", "Likert", "Bipolar")


def keys_of(question: Question, refer: References) -> Keys:
    """It is empty for what shows nothing, such as a timer."""
    if question.kind in ("Timing", "Meta", "Captcha"):
        raise NotCarried("a page timer, a browser's details or a captcha")
    if question.carried_forward:
        raise NotCarried("a question whose choices are carried forward")
    text = refer.text(question.markup, question.tag)
    _note_losses(question, refer)
    if question.kind == "DB":
        return {"show": text} if text else {}
    return {"ask": text or "Please answer."} | _answers(question, refer)


def _answers(question: Question, refer: References) -> Keys:
    labels = refer.labels(question)
    rows = {"rows": labels} if labels else {}
    match question.kind, question.selector:
        case "MC", _:
            return _options(question, labels, refer)
        case "RO", _:
            return {"rank": list(labels.values()), "order": _order(question, refer)}
        case "Matrix", "Likert" | "Bipolar":
            if question.selector == "Bipolar":
                ends = {key: label.partition(":") for key, label in labels.items()}
                rows = {
                    "rows": {k: f"from {a} to {b}" if b else a for k, (a, _, b) in ends.items()}
                }
            return rows | _options(question, refer.labels(question, of_answers=True), refer)
        case "Slider", _:
            return rows | _slider(question, refer)
        case "CS", _:
            refer.lose(question.tag, "the amounts are asked one by one, and need not add up")
            total = _number(question.get("Validation", "Settings", "ChoiceTotal"), LARGEST)
            return rows | {"number": [0, total]}
        case "TE", "FORM":
            return rows | {"text": True}
        case "TE", _:
            settings = keyed(question.get("Validation", "Settings"))
            if (settings.get("Type"), settings.get("ContentType")) != (
                "ContentType",
                "ValidNumber",
            ):
                return {"text": True}
            limits = keyed(settings.get("ValidNumber"))
            return {
                "number": [
                    _number(limits.get("Min"), -LARGEST),
                    _number(limits.get("Max"), LARGEST),
                ]
            }
    raise NotCarried(f"a question of the type {question.kind} ({question.selector})")


def _options(question: Question, labels: dict[str, str], refer: References) -> Keys:
    options, order = list(labels.values()), _order(question, refer)
    if len(options) == 1:
        options.append("Leave it unticked")
    if question.is_multiple:
        settings = keyed(question.get("Validation", "Settings"))
        is_limited = settings.get("Type") == "ChoiceRange" and _number(
            settings.get("MaxChoices"), 0
        )
        limit = {"at_most": settings["MaxChoices"]} if is_limited else {}
        return {"several": options, "order": order} | limit
    analysed = keyed(question.get("AnalyzeChoices"))
    aside = {*off_scale(options), *(labels[k] for k in labels if analysed.get(k) == "No")}
    points = [option for option in options if option not in aside]
    if is_scale(points) or (question.selector in _SIDE_BY_SIDE and question.kind != "MC"):
        if order == "random":
            refer.lose(question.tag, "the points of its scale are not shuffled or reversed")
        order = "scale"
    off = {"off_scale": [option for option in options if option in aside]} if aside else {}
    return {"choices": options, "order": order} | off


def _order(question: Question, refer: References) -> str:
    how = question.get("Randomization", "Type")
    if how in (None, "None"):
        return "fixed"
    if question.kind == "Matrix":
        refer.lose(question.tag, "its rows are all shown, in a fixed order")
        return "fixed"
    if how != "All":
        refer.lose(question.tag, "all of its choices are shuffled, and not only some")
    return "random"


def _slider(question: Question, refer: References) -> Keys:
    setup = question.configuration
    low, high = _number(setup.get("CSSliderMin"), 0), _number(setup.get("CSSliderMax"), 100)
    is_whole = not (_number(setup.get("NumDecimals"), 0) or low % 1 or high % 1)
    given = (keyed(label).get("Display") for label in keyed(question.get("Labels")).values())
    labels = [text for label in given if (text := refer.text(str(label or ""), question.tag))]
    ends = {"labels": [labels[0], labels[-1]]} if len(labels) > 1 else {}
    if is_whole and high - low < MOST_POINTS:
        return {"scale": [int(low), int(high)]} | ends
    return {"number": [low, high]} | ends


def _note_losses(question: Question, refer: References) -> None:
    choices = [choice.model_extra or {} for choice in question.choices.values()]
    losses = {
        "its JavaScript is not run": question.get("QuestionJS"),
        "a picture, a sound or a video is not shown": question.get("Graphics")
        or any(choice.get("Image") for choice in choices),
        "every choice is shown, whatever its display logic": any(
            choice.get("DisplayLogic") for choice in choices
        ),
        "nothing is typed beside a choice": question.kind != "TE"
        and any(str(choice.get("TextEntry")).lower() in ("true", "on") for choice in choices),
        "its custom validation is not applied": question.get("Validation", "Settings", "Type")
        == "CustomValidation",
    }
    for what in (what for what, is_lost in losses.items() if is_lost):
        refer.lose(question.tag, what)


def _number(value: Any, otherwise: float) -> float:
    with suppress(TypeError, ValueError):
        return max(-LARGEST, min(LARGEST, float(value)))
    return otherwise
