"""Numbers and ages, as tables write them."""

import re
from collections.abc import Sequence

OLDEST = 120
# An open band, such as 'under 25' or '65+', ends here unless that would leave it too narrow.
_ADULT, _AGED, _NARROWEST = 18, 89, 5
_GROUPED = r"[+-]?[1-9]\d{{0,2}}(?:[{} ']\d{{3}})+"
_STYLES = {
    mark: re.compile(rf"(?:{_GROUPED.format(other)}|[+-]?\d*)(?:[{mark}]\d*)?(?:[eE][+-]?\d+)?%?")
    for mark, other in (".,", ",.")
}
_YEARS = re.compile(r"(?:years?|yrs?)\.?(?: old| of age)?|^aged?|岁|\.0+$|\.$")
_BANDS = {
    "closed": r"(\d+) ?(?:[-\u2013\u2014~]|to) ?(\d+)",
    "from": r"(\d+) ?(?:\+|plus|(?:and|or|&) (?:over|older|above|more|up)|及?以上)|(?:>=|≥) ?(\d+)",
    "over": r"(?:over|above|older than|more than|>) ?(\d+)",
    "under": r"(?:under|below|younger than|less than|<) ?(\d+)",
    "up to": r"(\d+) (?:and|or|&) (?:under|younger|below|less)|(?:up to|<=|≤) ?(\d+)",
}


def readings(cell: str) -> dict[str, float]:
    """What a cell is worth with each decimal mark under which it is a number."""
    return {
        mark: float(re.sub(rf"[^\d{mark}eE+-]", "", cell).replace(mark, "."))
        / (100 if cell.endswith("%") else 1)
        for mark, style in _STYLES.items()
        if style.fullmatch(cell) and re.match(r"[+-]?[.,]?\d", cell)
    }


def decimal_marks(cells: Sequence[str]) -> set[str]:
    """Those under which every cell that is a number can be read."""
    return set(_STYLES).intersection(*filter(None, map(readings, set(cells))))


def is_numeric(cells: Sequence[str]) -> bool:
    return all(map(readings, set(filter(None, cells))))


def plain_numbers(cells: Sequence[str], mark: str) -> list[str]:
    """A column of numbers as a clean file has it, where its worth is beyond doubt. `mark` is the
    file's decimal mark. pandas writes 3.0 for 3 once a cell is missing."""
    marks = decimal_marks(cells)
    if mark not in marks:
        return list(cells)
    marks = {mark} if mark == "," else marks
    plain = {}
    for cell in set(filter(None, cells)):
        values = {value for each, value in readings(cell).items() if each in marks}
        if re.fullmatch(rf"-?\d+(?:[{mark}]\d+)?|.*%|\+.*", cell):
            plain[cell] = cell.replace(mark, ".")
        else:
            plain[cell] = f"{values.pop():.15g}" if len(values) == 1 else cell
    is_whole = all(cell.endswith(".0") for cell in plain.values())
    return [plain[cell].removesuffix(".0" * is_whole) if cell else "" for cell in cells]


def ages_in(text: str) -> range:
    """An age or a band of them. It is empty if the text is neither."""
    text = " ".join(_YEARS.sub("", text.lower()).split())
    if re.fullmatch(r"\d{1,3}", text):
        return range(int(text), min(int(text), OLDEST) + 1)
    for kind, pattern in _BANDS.items():
        if len(text) < 40 and (found := re.fullmatch(pattern, text)):
            ends = [int(end) for end in found.groups() if end]
            first, last = ends[0] + (kind == "over"), ends[-1] - (kind == "under")
            if kind in ("from", "over"):
                last = min(max(_AGED, first + _NARROWEST), OLDEST)
            elif kind != "closed":
                first = _ADULT if last >= _ADULT else max(0, last - _NARROWEST)
            return range(first, last + 1) if last <= OLDEST else range(0)
    return range(0)
