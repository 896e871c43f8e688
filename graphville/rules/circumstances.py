"""What a respondent's answers say of their work and household, as the rules mind reads them."""

import re
from collections.abc import Mapping, Sequence

from graphville.text.words import any_of

_OF_ANOTHER = any_of("father, mother, parents?, spouse, partner, husband, wife, child, children")
_TOPICS = {
    "age": r"(?:respondent )?age(?: (?:in )?(?:years|yrs|group|band|range|bracket))?"
    r"|年龄|age of respondent|(?:what is your (?:current )?age|how old are you)(?: in years)?",
    "sex": r"(?:respondent'?s? |what is your )?(?:sex|gender)(?: identity)?|性别",
    "work": r"(?:(?:current|main|respondent'?s?) )?(?:occupation|job|job title|profession|trade"
    r"|employment|employed|retired|student|work|working|wrkstat"
    r"|(?:employment|work|job|labou?r force) ?status|economic activity|职业|工作)"
    r"|.*\byour (?:current |main )?(?:occupation|job title|profession|employment status)"
    r"|what is your (?:current )?job|what do you do for a living|are you (?:currently )?employed"
    r"|.*\bdid you do any work for\b.*",
    "household": r".*\b(?:(?:household|hh|family) ?(?:size|type|members)|hompop|marital|married"
    r"|living (?:arrangements?|situation)|li(?:ves?|ving) (?:with|alone))\b.*|household"
    r"|(?:.*\bhow many|number of) (?:people|persons)\b.*\b(?:household|home)\b.*",
}
_NO_JOB = {
    "retired": any_of("retired, retiree, pensioner, 退休"),
    "out of work": any_of(
        "unemployed, jobless, not (?:currently )?(?:employed|working), out of work, laid off, "
        "looking for (?:work|a job), job ?seeker, not in (?:the )?(?:labou?r force|work), inactive"
        ", 无业, 失业, 待业"
    ),
    "a homemaker": any_of("home ?maker, house ?wife, house ?husband, keeping house, stay.at.home"),
    "unable to work": any_of("disabled(?! \\w), unable to work, long.term sick"),
}
_UNTITLED = any_of(
    "(?:self.)?employed.*, employee, working.*, works, (?:full|part).?time, in (?:paid )?work.*"
)
_UNSAID = re.compile(r"[\W\d]*|none|other|unknown|refused|don't know|prefer not.*|not .*")
_WORKPLACES = {
    "College": any_of("students?, lecturer, professor, academic, researcher, studying, 学生"),
    "School": any_of("teacher, pupil, teaching"),
    "Clinic": any_of("nurse, doctor, physician, dentist, midwife, surgeon, therapist, pharmacist"),
    "Cafe": any_of("barista, cook, chef, waiter, waitress"),
    "Inn": any_of("bartender, publican, hotel"),
    "Market": any_of("cashier, shop\\w*, retail, sales\\w*, butcher, baker, grocer"),
    "Park": any_of("gardener, farm\\w*, ranger"),
    "Library": any_of("librarian, archivist"),
    "Works": any_of(
        "driver, mechanic, carpenter, welder, plumber, electrician, builder, labou?rer, factory, "
        "engineer, technician, construction, warehouse"
    ),
}
_FAMILY = any_of("married, partner\\w*, cohabit\\w*, couple, spouse, family, children, parents?")
_YES, _NO = ("yes", "true", "y", "1"), ("no", "false", "n", "0")


def topic_of(heading: str, values: Sequence[str]) -> str:
    """Whatever its heading, a column in which someone is retired or unemployed is about work."""
    words = " ".join(re.findall(r"[^\W_]+(?:'s)?", heading.lower()))
    topic = next((topic for topic, form in _TOPICS.items() if re.fullmatch(form, words)), "other")
    if any(re.fullmatch(r"(?i)retired|(?:un|self.)?employed", value) for value in values):
        topic = "work"
    return "other" if topic == "work" and _OF_ANOTHER.search(words) else topic


def job_of(answers: Mapping[str, str]) -> tuple[str, str]:
    """A role and a workplace. Being retired outweighs the trade that one had."""
    said = [_as_a_statement(heading, value) for heading, value in answers.items()]
    for role, pattern in _NO_JOB.items():
        if any(pattern.search(each) and each != "not retired" for each in said):
            return role, ""
    said = [each for each in said if not _UNSAID.fullmatch(each)]
    titles = [title for each in said if (title := _UNTITLED.sub("", each).strip(" ,-()"))]
    if not titles:
        return "", "Offices" if said else ""
    found = (place for place, pattern in _WORKPLACES.items() if pattern.search(titles[0]))
    return f"{'an' if titles[0][0] in 'aeiou' else 'a'} {titles[0]}", next(found, "Offices")


def _as_a_statement(heading: str, value: str) -> str:
    """'retired: no' is 'not retired'. A number under a heading such as 'job' is only a code."""
    asked = re.search(r"retired|student|employed|working|any work|married|alone", heading.lower())
    if not asked or value.lower() not in (*_YES, *_NO):
        return value.lower()
    return "not " * (value.lower() in _NO) + asked[0].replace("any work", "working")


def household_of(answers: Mapping[str, str]) -> tuple[int, bool]:
    """How many live there, or 0 if that is not said, and whether they are family."""
    said = [_as_a_statement(heading, value) for heading, value in answers.items()]
    said = [each for each in said if not re.search(r"\b(?:not|never|no)\b", each)]
    counted = (v for k, v in answers.items() if re.search(r"(?i)size|members|many|number|pop", k))
    sizes = [int(found[0]) for value in counted if (found := re.match(r"\d{1,2}\b", value))]
    is_alone = any(re.search(r"\balone\b|\b(?:one|single).person", each) for each in said)
    return 1 if is_alone else max(sizes, default=0), any(map(_FAMILY.search, said))


def sex_of(values: Sequence[str]) -> str:
    forms = {"female": ("female", "woman", "f", "女"), "male": ("male", "man", "m", "男")}
    return next((sex for sex, words in forms.items() if values[0].lower() in words), "other")
