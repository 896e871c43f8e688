"""Checks a claim by its words. It would rather miss a paraphrase than invent support."""

import re
from collections.abc import Iterator
from functools import lru_cache

from graphville.questions.believe import Belief, Believe
from graphville.questions.header import Memo
from graphville.questions.verify import Finding, Verdict, Verify
from graphville.rules import claims, cues
from graphville.rules.gatherings import is_called_off
from graphville.rules.person import as_named, in_third_person, with_full_name
from graphville.rules.reader import Reader
from graphville.text.names import People
from graphville.text.segmenting import sentences
from graphville.text.words import any_of, quoted, stems, words

_DOUBT = any_of(
    """if, whether, unless, maybe, perhaps, might, could, should, would, wish\\w*, hop(?:es?|ing),
    wants? to, wonder\\w*, doubt\\w*, may (?:have|be), pretend\\w*,
    dream\\w*, ask(?:s|ed|ing), used to, thinking (?:of|about), consider\\w*, almost, nearly,
    如果, 要是, 是否, 是不是, 也许, 可能, 希望, 怀疑, 假装, 梦见, 差点"""
)
NEGATION = any_of("\\w+n't, not, no, never, nobody, none, neither, nor, cannot, 没有?, 不, 并未")
# These take back what stands beside them, in the same sentence or in another.
DENIAL = any_of(
    """false\\w*, untrue, myths?, hoax\\w*, fake, bogus, lie[sd]?(?! (?:in|on|at|down)\\b), lying,
    den(?:y|ies|ied|ial), debunk\\w*, dispro(?:ve[dns]?|of), refut\\w+, retract\\w*, withdr[ae]wn?,
    dismiss\\w+, reject\\w+, ruled? out, discredit\\w+, contrary to, baseless, groundless,
    unfounded, fabricat\\w+, made[ -]up(?! (?:my|his|her|their|of)\\b), [md]isinformation,
    misconception, misleading, incorrect, inaccurate, mistaken?, an error, wrong(?:ly)?(?! with),
    nonsense, rubbish, fiction, a (?:joke|prank|scam), ignore, disregard,
    (?:\\w+n't|not|never|nothing|none|no)(?: \\w+){0,3} (?:true|truth|correct|accurate|the case),
    (?:\\w+n't|not) (?:believe|be fooled|listen),
    no (?:evidence|proof|basis|such thing),
    (?:it|this|that|they|s?he)(?:'s not|'re not| \\w+(?: not|n't))(?: so)?(?=[.!;"]|$),
    否认, 谣言, 谣传, 辟谣, 造谣, 假的, 假消息, 不实, 不属实, 不是真的, 没这回事, 没有这回事, 胡说,
    骗人, [别不]要?相?信, 误传, 纯属"""
)
# What follows 'the claim that' or 'it is feared that' is not thereby said to be so.
_FRAME = re.compile(r"(?i)\b(\w+) that\b")
_VOUCHING = any_of(
    """sa(?:y|ys|id|ying), t(?:ell|ells|old), hear[ds]?, kn(?:ow|ows|ew), learn\\w*,
    th(?:inks?|ought), believ\\w+, announc\\w+, confirm\\w+, mention\\w+, report(?:s|ed), reads?,
    s(?:aw|ees?), not(?:ed|ices?|iced), remember\\w*, realis\\w+, realiz\\w+, found, out, news,
    word, true, sure, glad, sorry, sad, happy, excited, rumou?r(?:ed)?, admit\\w*, me, you, him,
    her, us, them, everyone, is, was, and"""
)
_HOSTING = any_of(
    """(?:(?:plans|planning|going) (?:to|on) )?(?:(?:hold|host|throw)(?:s|ing)?|organi[sz]\\w+),
    (?:planning on )?(?:plann|hav|giv)ing(?= an? ), 举办, 举行, 组织, 办"""
)
# A question in form, which tells all the same.
_TELLING = re.compile(r"(?i)(?:did|have) you (?:know|hear|heard) that |你(?:知道|听说了)吗[，？]")
_ADVERB = re.compile(r"^( (?:is|are|has))? [a-z]{3,}ly(?= )")
_ORDINAL = re.compile(r"(?<=\d)(?:st|nd|rd|th)\b")
_EMPTY = frozenset("的了在是正要将会就快被")
# No word of a text can be one of these.
_NOT, _HOSTS, _PERSON = "-", "+", "@"


def verify(asked: Verify, reader: Reader) -> Finding:
    people = reader.town.people
    if asked.asked:
        return Finding(verdict="supported" if _is_backed(asked) else "neither")
    verdicts = {
        verdict
        for memory in asked.memories
        if not set(stems(asked.claim)).isdisjoint(stems(memory.text))
        for verdict in _verdicts(asked.claim, memory, asked.owner, people)
    } - {"neither"}
    return Finding(verdict=verdicts.pop() if len(verdicts) == 1 else "neither")


def believe(asked: Believe, reader: Reader) -> Belief:
    """The last word stands."""
    checks = (Verify(memories=[m], claim=asked.claim, owner=asked.owner) for m in asked.memories)
    verdicts = [verify(check, reader).verdict for check in checks]
    last = next((verdict for verdict in reversed(verdicts) if verdict != "neither"), "supported")
    return Belief(reason=last, verdict="stands" if last == "supported" else "withdrawn")


def _verdicts(claim: str, memory: Memo, owner: str, people: People) -> Iterator[Verdict]:
    own = {word.lower() for word in DENIAL.findall(claim)}
    is_taken_back = any(word.lower() not in own for word in DENIAL.findall(memory.text))
    for statement in statements_in(memory, owner):
        verdict = _compare(claim, statement, people)
        yield "contradicted" if is_taken_back and verdict == "supported" else verdict


def statements_in(memory: Memo, owner: str) -> Iterator[str]:
    """What a memory holds to be so, with 'I' given its name."""
    is_speech = memory.kind == "dialogue"
    for sentence in sentences((is_speech and quoted(memory.text)) or memory.text):
        if sentence.rstrip('"”').endswith(("?", "？")) and not _TELLING.search(sentence):
            continue
        for part in re.split(r";|, (?:but|though) |，但是?", sentence):
            if is_speech:
                yield as_named(part, memory.speaker, None)
            else:
                yield in_third_person(part, owner) if owner else part


def _compare(claim: str, statement: str, people: People) -> Verdict:
    """The statement needs all of the claim's terms, in order and close together."""
    for name in people.find(statement):
        # A first name that several share may be any of theirs.
        if people.short(name) == name:
            claim = with_full_name(claim, name)
    terms, held = _terms(claim, people), _terms(statement, people)
    span = _span([term for term in terms if term != _NOT], held)
    is_doubted = _DOUBT.search(statement) and not _DOUBT.search(claim)
    if not span or is_doubted:
        return "neither"
    if _NOT in held[span.stop :]:
        return "contradicted" if DENIAL.search(statement) and _NOT not in terms else "neither"
    if not (DENIAL.search(statement) or _NOT in held or _is_vouched(claim, statement, people)):
        return "neither"
    is_denied = _NOT in held or (is_called_off(statement) and not is_called_off(claim))
    return "supported" if is_denied == (_NOT in terms) else "contradicted"


def _is_vouched(claim: str, statement: str, people: People) -> bool:
    frame = _FRAME.search(statement)
    is_framed = frame and set(stems(claim)) <= set(stems(statement[frame.end() :]))
    return not (frame and is_framed) or bool(_VOUCHING.fullmatch(frame[1]) or people.find(frame[1]))


def _span(wanted: list[str], held: tuple[str, ...]) -> range | None:
    for start in (at for at, term in enumerate(held) if wanted and term == wanted[0]):
        found = gap = 0
        for at, term in enumerate(held[start:], start):
            if term == wanted[found]:
                found, gap = found + 1, 0
            elif term != _NOT:
                gap += 1
                if gap > _room(wanted[found - 1], term):
                    break
            if found == len(wanted):
                return range(start, at + 1)
    return None


def _room(last: str, stray: str) -> int:
    """How many terms may follow one that matched, before the next must."""
    if stray.startswith(_PERSON):
        return 0
    # What follows a name says who did what: 'Ann refused to sign', "Ann's son won". In Chinese,
    # a term is a character, and the time and the place come there too.
    if last.startswith(_PERSON):
        return 0 if stray.isascii() and not stray.isdigit() else 24
    return 2 if stray.isascii() else 4


@lru_cache(50_000)
def _terms(text: str, people: People) -> tuple[str, ...]:
    """The stems in order, with one term for each person, each negation and each way to host."""
    names = {form: name for name in people.find(text) for form in people.forms(name)}
    named = "".join(f"|{re.escape(form)}" for form in sorted(names, key=len, reverse=True))
    terms: list[str] = []
    marked = rf"((?i:{NEGATION.pattern}|{_HOSTING.pattern}){named})"
    for number, piece in enumerate(re.split(marked, _ORDINAL.sub("", text))):
        if number % 2 == 0:
            terms += ["of"] * (number > 0 and piece.startswith("的"))
            kept = (word for word in words(_ADVERB.sub("", piece)) if word not in _EMPTY)
            terms += (t for word in kept for t in (stems(word) if word.isascii() else [word]))
        elif piece in names:
            terms.append(_PERSON + names[piece])
        else:
            terms.append(_NOT if NEGATION.fullmatch(piece) else _HOSTS)
    return tuple(terms)


def _is_backed(asked: Verify) -> bool:
    """An answer may be in any order, but it adds no key word and turns nothing round."""
    held = " ".join([asked.owner, *(f"{m.speaker or ''} {m.text}" for m in asked.memories)])
    said = asked.claim if claims.key_words(asked.claim) else asked.asked
    is_a_tale = any(
        cues.SHARED_PAST.search(m.text) and m.speaker and not m.speaker.startswith(asked.owner)
        for m in asked.memories
    )
    return (
        not claims.key_words(said, besides=held)
        and bool(NEGATION.search(said)) == bool(NEGATION.search(held))
        and not (is_a_tale and not claims.ATTRIBUTING.search(said))
    )
