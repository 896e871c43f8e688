"""A Qualtrics survey's flow and blocks, as the steps of a questionnaire."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from graphville.errors import InputError
from graphville.faults import describe
from graphville.scenario.qualtrics.questions import Keys, keys_of
from graphville.scenario.qualtrics.references import NotCarried, References, Test
from graphville.scenario.questionnaire import MOST_POINTS, SurveyStep, each_step, questions_in
from graphville.scenario.tables.qsf import keyed, read_qsf
from graphville.scenario.tables.sheet import column_name
from graphville.scenario.values import LONGEST_NAME, LONGEST_STATEMENT

_DIE = re.compile(r"\$\{rand://int/(-?\d{1,9}):(-?\d{1,9})\}")
_ANY_OF_THEM = "{~Randomized~}"


def imported(path: Path) -> tuple[Keys, list[str]]:
    """The keys of the questionnaire, and a line for each thing that is not carried over."""
    refer = References(qsf := read_qsf(path))
    used = (key for key, block in qsf.blocks.items() if block.get("Type") != "Trash")
    try:
        steps = _steps(qsf.flow or [{"Type": "Block", "ID": key} for key in used], refer)
        if not qsf.blocks:
            steps = _questions([{"QuestionID": key} for key in qsf.questions], refer)
        checked = list(map(SurveyStep.model_validate, steps))
    except (AttributeError, LookupError, TypeError, ValueError, RecursionError) as error:
        cause = describe(error, SurveyStep)[0] if isinstance(error, ValidationError) else ""
        raise InputError(
            f"{path} cannot be imported: its flow is damaged. Export it again. {cause}".strip()
        ) from None
    every = list(each_step(checked))
    own = {*questions_in(checked), *(n for step in every for n in (step.name, *(step.set or ())))}
    fields = list(dict.fromkeys(name for step in every for name in step.needs() if name not in own))
    for name in fields:
        refer.lose(
            name, "nothing here sets this, so it is blank unless a column or an attribute has it"
        )
    notes = [f"{name}: {'; '.join(losses)}." for name, losses in refer.lost.items()]
    return {"questions": steps} | ({"fields": fields} if fields else {}), notes


def _steps(flow: Any, refer: References) -> list[Keys]:
    return [step for element in flow or () for step in _element(element, refer)]


def _element(element: Keys, refer: References) -> Iterator[Keys]:
    """One step at most, so that a randomiser's arms are its elements."""
    name, inner = _name(element.get("FlowID")), element.get("Flow")
    match element["Type"]:
        case "Block" | "Standard":
            yield _block(refer.qsf.blocks[element["ID"]], refer)
        case "Group":
            yield {"name": name, "block": _steps(inner, refer)}
        case "BlockRandomizer":
            yield _shuffle(name, _steps(inner, refer), element.get("SubSet"))
        case "EmbeddedData":
            yield {"name": name, "block": list(_fields(element.get("EmbeddedData") or (), refer))}
        case "EndSurvey":
            yield {"name": name, "end": True}
        case "Branch":
            try:
                when = refer.when(element["BranchLogic"])
                yield {"name": name, "when": when, "block": _steps(inner, refer)}
            except NotCarried as why:
                refer.lose(name.upper(), f"this branch is never taken, as it needs {why}")
                yield {"name": name, "when": {"any": []}, "block": _steps(inner, refer)}
        case kind:
            refer.lose(name.upper(), f"an element of the type {kind} is passed over")
            yield {"name": name, "block": _steps(inner, refer)}


def _shuffle(name: str, arms: list[Keys], pick: Any = None) -> Keys:
    count = int(pick or len(arms))
    if not arms:
        return {"name": name, "block": []}
    return {"name": name, "shuffle": arms} | ({"pick": count} if count < len(arms) else {})


def _fields(fields: Any, refer: References) -> Iterator[Keys]:
    """One that has no value comes from outside, such as from the survey's link."""
    for each in fields:
        name, value = _name(each.get("Field")), str(each.get("Value", ""))
        if not name or each.get("Type") == "Recipient" or each.get("Value") is None:
            continue
        die = _DIE.fullmatch(value.strip())
        if die and 1 < len(faces := range(int(die[1]), int(die[2]) + 1)) <= MOST_POINTS:
            yield _shuffle(
                f"{name} draw", [{"name": str(n), "set": {name: str(n)}} for n in faces], 1
            )
        elif "$e{" in value or len(text := refer.text(value, name)) > LONGEST_STATEMENT:
            refer.lose(name, "its formula, or its long value, is not carried over")
        else:
            yield {"set": {name: text}}


def _block(block: Keys, refer: References) -> Keys:
    name, options = (
        _name(block.get("Description")) or _name(block["ID"]),
        keyed(block.get("Options")),
    )
    elements = [each for each in block.get("BlockElements") or () if each["Type"] == "Question"]
    if options.get("Looping") in (None, "None"):
        return {"name": name, "block": _ordered(block, _questions(elements, refer), refer)}
    looping = keyed(options.get("LoopingOptions"))
    if options["Looping"] != "Static":
        tags = ", ".join(refer.qsf.questions[each["QuestionID"]].tag for each in elements)
        refer.lose(name, f"this block loops over an answer, and is left out, with {tags}")
        return {"name": name, "block": []}
    rounds, looped = [], {each["QuestionID"] for each in elements}
    for number, merged in keyed(looping.get("Static")).items():
        own = replace(refer, prefix=f"{number}_", merged=keyed(merged), looped=looped)
        rounds.append({"name": number, "block": _ordered(block, _questions(elements, own), own)})
    if looping.get("Randomization") in (None, "None"):
        return {"name": name, "block": rounds}
    pick = looping.get("TotalRandSubset") if looping["Randomization"] == "Subset" else None
    return {"name": name, "block": [_shuffle(f"{_name(block['ID'])} loop", rounds, pick)]}


def _ordered(block: Keys, steps: list[Keys], refer: References) -> list[Keys]:
    """Questions that are shuffled among fixed ones all stand where the first of them does."""
    options, name = keyed(block.get("Options")), refer.prefix + _name(block["ID"])
    how = str(options.get("RandomizeQuestions", "false"))
    details = keyed(keyed(options.get("Randomization")).get("Advanced"))
    if how.lower() in ("false", "none", ""):
        return steps
    if how != "Advanced":
        pick = details.get("TotalRandSubset") if how == "RandomWithOnlyX" else None
        return [_shuffle(name, steps, pick)]
    by_name = {step.get("name"): step for step in steps}

    def listed(ids: Any) -> list[Keys]:
        known = filter(None, map(refer.qsf.questions.get, ids or ()))
        return [by_name[name] for name in map(refer.name, known) if name in by_name]

    order, shuffled = details.get("FixedOrder") or [], listed(details.get("RandomizeAll"))
    some = _shuffle(name, listed(details.get("RandomSubSet")), details.get("TotalRandSubset"))
    if shuffled:
        some = (
            _shuffle(f"{name} order", [*shuffled, some])
            if "shuffle" in some
            else _shuffle(name, shuffled)
        )
    places = [n for n, each in enumerate(order) if each == _ANY_OF_THEM] or [len(order)]
    if places[-1] - places[0] >= len(places):
        refer.lose(_name(block.get("Description")), "its shuffled questions come together")
    ends = [step for step in steps if step.get("end")]
    return [*listed(order[: places[0]]), some, *listed(order[places[0] :]), *ends]


def _questions(elements: list[Keys], refer: References) -> list[Keys]:
    """A skip becomes a condition on each question that it would pass over."""
    steps: list[Keys] = []
    skips: list[tuple[Test, str]] = []
    for element in elements:
        question = refer.qsf.questions[element["QuestionID"]]
        skips = [(test, to) for test, to in skips if to != question.id]
        try:
            keys = keys_of(question, refer)
            SurveyStep.model_validate({"name": "any", **(keys or {"end": True})})
        except (NotCarried, ValidationError) as why:
            fault = describe(why, SurveyStep)[0] if isinstance(why, ValidationError) else why
            refer.lose(question.tag, f"it is left out ({str(fault).rstrip('.')})")
            continue
        tests: list[Test] = [{"none": [test for test, _ in skips]}] * bool(skips)
        for logic in filter(None, map(question.get, ("DisplayLogic", "InPageDisplayLogic"))):
            try:
                tests.append(refer.when(logic))
            except NotCarried as why:
                refer.lose(question.tag, f"it is always shown, as its display logic needs {why}")
        when = {"when": tests[0] if len(tests) == 1 else {"all": tests}} if tests else {}
        steps += [{"name": refer.name(question), **when, **keys}] * bool(keys)
        for skip in element.get("SkipLogic") or ():
            try:
                locator = skip.get("ChoiceLocator") or skip["Locator"]
                test = refer.test(locator, skip["Condition"], skip.get("Value", ""))
            except NotCarried as why:
                refer.lose(question.tag, f"nothing is skipped after it, as that needs {why}")
                continue
            test = {"all": [{"of": refer.name(question), "shown": True}, test]}
            skips.append((test, skip["SkipToDestination"]))
            if skips[-1][1].upper() == "ENDOFSURVEY":
                steps.append({"when": skips.pop()[0], "end": True})
    return steps


def _name(text: Any) -> str:
    return column_name(str(text or ""))[: LONGEST_NAME - 10].strip()
