"""Finds the ways to reach a person that stand in running text."""

import re

MASK = "[…]"
# Chinese has no spaces, so its characters are no part of an address beside them.
_LETTER = r"[^\W\u4e00-\u9fff]"
_USER, _HOST = rf"(?:{_LETTER}|[.+'-]){{1,64}}", rf"(?:{_LETTER}|-){{1,64}}"
_DOT = r"(?: dot | ?[(\[]dot[)\]] ?)"
_DOMAIN = rf"{_HOST}(?:(?:\.|{_DOT}){_HOST})+"
_END = rf"(?!{_LETTER}|[.,:]\d)"
_PLAIN = re.compile(
    rf"(?i)(?<!{_LETTER}){_USER}(?:(?:[@\uff20]| @ | ?[(\[]at[)\]] ?){_DOMAIN}"
    rf"| at {_HOST}(?:{_DOT}{_HOST})+)|(?<!\S)@[a-z_]\w\w+|(?:https?://|\bwww\.)[!-~]*[a-z\d/]"
    rf"|(?<!{_LETTER})(?<!\d[.,-])(?:\+\d(?:[ ().-]{{0,2}}\d){{7,}}|\d{{3}}-\d\d-\d{{4}}"
    r"|(?:1[ .-])?\(?\d{3}\)?[ .-]\d{3}[ .-]\d{4}|1\d\d[ -]\d{4}[ -]\d{4}|0\d(?:\.\d\d){4}"
    r"|\(?0(?:\)?[ /-]?\d){9,}|\d{10,}|\d{1,3}(?:\.(?:1?\d?\d|2[0-5]\d)){3}"
    rf"|(?:[\da-f]{{1,4}}:){{7}}[\da-f]{{1,4}}|(?:[\da-f]{{1,4}}:){{2,6}}:[\da-f:]*){_END}"
)
# These look like a sum or a shop, but for the words before them.
_ANNOUNCED = (
    re.compile(
        r"(?i)((?:\b(?:\w*phone|t[eé]l(?:[eé]fono?)?|call|ring|text|reach|mobile|cell|whatsapp|fax"
        r"|my number|n[uú]m[eé]ro|\w*nummer|handy|móvil)\b|电话|手机)[^\d.!?$€£]{0,20}?\.? ?)"
        rf"(?!\d{{4}}-\d\d(?:-\d\d|\d\d)\b)\(?\d(?:[ ()/-]{{0,2}}\d){{5,}}{_END}"
    ),
    re.compile(
        rf"(?i)(^|\b(?:\w*mail|address|write|reach|contact)\b[^.!?]{{0,30}}?)\b{_USER} at {_DOMAIN}"
    ),
)


def masked(text: str) -> str:
    text = _PLAIN.sub(MASK, text)
    for pattern in _ANNOUNCED:
        text = pattern.sub(rf"\1{MASK}", text)
    return text
