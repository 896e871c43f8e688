"""Finds the columns that identify a person or reach them. A model cannot be asked, since keeping
them from its host is the point."""

import re
from collections.abc import Sequence

_OWNER = r"(?:(?:your|respondent|participant|contact|recipient|spouse|partner)'?s? ?)"
_WHATEVER_IT_HOLDS = re.compile(
    rf"^{_OWNER}?(?:id|name|initials|signature|handle|login|index|row)$"
    r"|\b(?:recipient)?(?:first|last|given|family|full|middle|maiden|sur|fore|nick|user|screen"
    rf"|real) ?name\b|\b{_OWNER}name\b|(?:address|\baddr|\bstreet)(?: line)?(?: ?\d)?$"
    r"|\b(?:zip|post(?:al)? ?code|zipcode|dob|birth ?(?:date|day)|date of birth|ssn|iban|uuid|guid"
    r"|(?:location)?(?:latitude|longitude)|lat|lon|lng|gps"
    r"|vorname|nachname|adresse|anschrift|plz|nom|prénom|nombre|apellidos?|dirección)\b"
    r"|姓名|地址|住址|邮编|身份证|微信号"
)
_IF_LONG_NUMBERS = re.compile(
    r"phone|\b(?:tel|cell|mobile?|fax|whatsapp|contact|handy|móvil)\b|tel[eé]f|téléphone|电话|手机"
    r"|passport|licen[cs]e|insurance|social security|\b(?:nhs|account|card|tax)\b.*(?:number|no)"
)
_IF_CODES = re.compile(
    r"\b(?:[up]?id|identifier|serial)\b|编号"
    r"|^(?:response|respondent|participant|subject|case|person|record|user|worker|student|patient"
    r"|employee|member|customer|household|hh|family|session|assignment) ?(?:id|no|number|code)?$"
)
_IN_ANY_CELL = re.compile(
    r"[\w.+-]{1,64}@[\w-]+\.\w|(?<!\S)@\w{3}|https?://|\bwww\."
    r"|(?<![\w.,-])(?:\+\d(?:[ ().-]{0,2}\d){7,}|\(?\d{3}\)?[ .-]\d{3}[ .-]\d{4}|\d{3}-\d\d-\d{4}"
    r"|0(?:[ /-]?\d){9,}|\d{10,}|\d{1,3}(?:\.(?:1?\d?\d|2[0-5]\d)){3})(?![\w]|[.,]\d)"
)
_A_STREET = re.compile(
    r"(?i)\d+\w? [\w .']{2,40} (?:street|st|road|rd|avenue|ave|lane|ln|drive|dr|blvd)\b"
)
_A_CODE = re.compile(r"(?=.*[A-Za-z])(?=.*\d{3}|(?=[^\W_]{10}).*\d|R_)[\w-]{5,}")
_A_FULL_NAME = re.compile(r"(?:[^\W\d_a-z][\w'.-]*,? ){1,3}[^\W\d_a-z][\w'-]+")
_FEWEST_NAMES = 5


def is_personal(name: str, wording: str, cells: Sequence[str]) -> bool:
    """By its name, by the question that it answers, or by what it holds."""
    filled = list(filter(None, cells))
    distinct = set(filled)
    heads = [" ".join(re.findall(r"[^\W_]+(?:'s)?", text.lower())) for text in (name, wording)]
    heads = [head for head in heads if len(head) <= 80]
    is_unique = len(distinct) == len(filled)
    # 'Party ID' holds a few words, or a few small numbers again and again.
    has_codes = all(re.fullmatch(r"\S*\d\S*", cell) for cell in distinct) and (
        is_unique or len(distinct) > 12 or all(len(cell) > 2 for cell in distinct)
    )
    most_of_them = max(_FEWEST_NAMES, 0.8 * len(filled))
    has_long_numbers = any(len(re.findall(r"\d", cell)) >= 7 for cell in distinct)
    return (
        any(map(_WHATEVER_IT_HOLDS.search, heads))
        or (has_long_numbers and any(map(_IF_LONG_NUMBERS.search, heads)))
        or (has_codes and bool(_IF_CODES.search(heads[0])))
        or any(_IN_ANY_CELL.search(cell) or _A_STREET.match(cell) for cell in distinct)
        or (is_unique and sum(map(bool, map(_A_FULL_NAME.fullmatch, filled))) >= most_of_them)
        or (is_unique and len(filled) > 1 and all(map(_A_CODE.fullmatch, distinct)))
    )
