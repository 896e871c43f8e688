"""Finds the columns that identify a person or reach them. A model cannot be asked, since keeping
them from its host is the point."""

import re
from collections.abc import Sequence

from graphville.scenario.contact_details import masked

_OWNER = r"(?:(?:your|respondent|participant|contact|recipient|spouse|partner)'?s? ?)"
_WHATEVER_IT_HOLDS = re.compile(
    rf"^{_OWNER}?(?:id|name|initials|signature|handle|login|index|row)$"
    r"|\b(?:recipient)?(?:first|last|given|family|full|middle|maiden|sur|fore|nick|user|screen"
    rf"|real) ?name\b|\b{_OWNER}name\b|(?:address|\baddr|\bstreet)(?: ?line)?(?: ?\d)?$"
    r"|\b(?:zip|post(?:al)? ?code|zipcode|dob|birth ?(?:date|day)|date of birth|ssn|iban|uuid|guid"
    r"|(?:location)?(?:latitude|longitude)|lat|lon|lng|gps"
    r"|vorname|nachname|adresse|anschrift|plz|nom|prénom|nombre|apellidos?|direcci[oó]n"
    r"|c[oó]d(?:e|igo) postal|postleitzahl|geburts(?:datum|tag)|geboortedatum|date de naissance"
    r"|(?:fecha|data) d[ei] na[sc]+i(?:mi?ento|ta)|indirizzo|endereço|cognome|sobrenome"
    r"|emergency contact|next of kin)\b|姓名|地址|住址|邮编|身份证|微信号|出生日期|生日|联系人"
)
_A_WAY_TO_REACH = re.compile(
    r"(?:\b(?:e ?mail|mail|courriel|correo(?: electr[oó]nico)?|ip(?:v[46])?|(?:tele|cell)?phone|tel"
    r"|mobile|móvil|handy|t[eé]l[eé](?:fon[oe]?|phone)(?:nummer)?|fax|whatsapp|twitter|instagram"
    r"|facebook|linkedin|tiktok|snapchat|telegram|skype|discord|wechat|mrn|medical record|nino"
    r"|national (?:insurance|id)|passport|dni|nif|cpf|bsn|aadhaar|contact (?:details|info\w*))"
    r"|邮箱|邮件|电话|手机|微信|联系方式)"
    r"(?: ?(?:number|num|no|nr|handle|name|id|account|profile|home|work|\d|号码?))*$"
)
# 'How often do you use Twitter?' asks for no account, and nor does 'email' with yes and no.
_OF_A_HABIT = re.compile(r"\b(?:how|do you|uses?|used|trusts?|hours|time on|frequency)\b")
_A_RATING = re.compile(r"(?i)\d\d?|yes|no|y|n|true|false|never|rarely|sometimes|often|daily|weekly")
_NOT_OF_PEOPLE = re.compile(
    r"\b(?:occupation|job|profession|role|position|title|work|career|industry|sector|employer"
    r"|company|department|education|degree|major|subject|school|university|party|religion"
    r"|ethnicity|language|city|town|region|state|county|country|district|birthplace|hobby|hobbies"
    r"|interests?|favou?rite|brand|status|beruf|stadt|métier|ville|ocupación|profesión|ciudad)\b"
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
    asks_how_to_reach = any(_A_WAY_TO_REACH.search(h) and not _OF_A_HABIT.search(h) for h in heads)
    may_be_names = is_unique and not any(map(_NOT_OF_PEOPLE.search, heads))
    return (
        any(map(_WHATEVER_IT_HOLDS.search, heads))
        or (asks_how_to_reach and not all(map(_A_RATING.fullmatch, distinct)))
        or (has_long_numbers and any(map(_IF_LONG_NUMBERS.search, heads)))
        or (has_codes and bool(_IF_CODES.search(heads[0])))
        or any(masked(cell) != cell or _A_STREET.match(cell) for cell in distinct)
        or (may_be_names and sum(map(bool, map(_A_FULL_NAME.fullmatch, filled))) >= most_of_them)
        or (is_unique and len(filled) > 1 and all(map(_A_CODE.fullmatch, distinct)))
    )
