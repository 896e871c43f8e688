"""What a sentence signals: news, a secret, trouble, closeness, a goodbye."""

import re

from graphville.language.person import IRREGULAR_PAST
from graphville.language.words import any_of, capitalised, sentences, stems

ALARMING = any_of(
    """on fire, fire, burning, ablaze, in flames, smoking, smoke, flood\\w*, overflowing, sparking,
    explod\\w+, collaps\\w+, alarm\\w*, gas leak, leaking gas, boiling over, burst"""
)
_FAULTY = any_of(
    """broken, leak\\w*, jammed, stuck, blocked, clogged, cracked, smashed, shattered, spilled,
    spilt, dirty, filthy, empty, out of order, not working, failing, failed, overheat\\w+, torn,
    malfunction\\w*, damaged, frozen, dripping, rotten, mouldy, offline, dead, loose, faulty"""
)
_HARMLESS = re.compile(r"(?i)\b(?:no longer|not(?! working)|no|put out|fixed|repaired|cosy|cozy)\b")
SECRET = any_of(
    """secret\\w*, crush, in love with, hiding, hides, ashamed, (?:nobody|no one) (?:else )?knows,
    (?:never|not) (?:to )?(?:tells?|told), told (?:nobody|no one), tell (?:nobody|no one),
    to (?:him|her|them)sel(?:f|ves)"""
)
_MOMENTOUS = any_of(
    """running for, standing for, run for, stand for, elect\\w+, candida\\w+, getting married,
    engaged, wedding, pregnant, expecting a baby, divorc\\w+, died, passed away, funeral, arrested,
    stolen, stole, robbed, missing, accident, injured, closing, shutting, shut down, retiring,
    moving away, leaving town, resign\\w*, fired, promoted, prize, strike, storm, outbreak,
    poison\\w*, contaminated, discover\\w+, cancell?ed, for sale, being sold, bankrupt, on fire,
    caught fire, flood\\w*, demolish\\w*, scandal, haunted, unsafe, dangerous"""
)
_WANTS_IT_KNOWN = any_of(
    """(?:tell|tells|telling|warn|warns|warning) (?:every\\w+|people|the \\w+|neighbou?rs|anyone),
    every\\w+ to know, people to know, spread the word, announc\\w+, rumou?rs?, gossip\\w* that,
    apparently, word (?:has|is), (?:they|people) say, or so \\w+ (?:was told|heard),
    (?:heard|learned|learnt|found out|read|knows|believes|suspects|been told|was told) that"""
)
_HAPPENED = re.compile(
    rf"^(?:\S+ ){{1,5}}?(?:will|(?:is|are) (?:going|about) to|(?:has|have) (?:just|been \w+e[dn])"
    rf"|just \w+ed|(?:has|have) (?!lived|worked|loved|liked)\w+ed|{IRREGULAR_PAST})\b"
)
_UNDER_WAY = re.compile(r"\b(?:is|are|am) (?:\w+ly )?\w{2,}ing\b|\b(?:wants|hopes|plans) to\b")
BACKGROUND = any_of(
    """years?, usually, always, every (?:day|morning|evening|night|week), as a child, grew up,
    each other, wakes, goes to bed"""
)
_PASSING = any_of(
    """will (?:\\w+ly )?(?:be there|be \\w+ing|come|see|try|think|let|make|bring|keep|do|help),
    will (?:have to|check), heard (?:about )?(?:that|it|so)$, glad, sounds, thanks?, sorry, sure"""
)
_VAGUE = re.compile(r"(?:It|That|This|They|We|Let's)\b")
_CLOSE = any_of(
    """wife, husband, married, partner, son, daughter, mother, father, parents?, sister, brother,
    crush, in love, (?:best|close|closest|good|dear|old|oldest|loyal) friends?, grand\\w+"""
)
_FRIENDLY = any_of(
    "friends?, (?:room|house|flat|class|ship|crew|dorm)mates?, colleagues?, likes, admires, trusts"
)
_HOSTILE = any_of(
    "dislikes?, hates?, distrusts?, avoids?, rivals?, resents?, (?:not|n't) (?:like|trust|stand)"
)
_OUTGOING = any_of(
    """outgoing, friendly, warm, sociable, chatty, talkative, hospitable, energetic, curious,
    cheerful, gregarious, generous, enthusiastic, nosy, playful, lively"""
)
_RESERVED = any_of(
    """shy, reserved, quiet, solitary, private, gruff, grumpy, introverted, reclusive, aloof,
    anxious, rude, withdrawn, taciturn, guarded"""
)
FAREWELL = any_of(
    """goodbye, bye, (?<!to )see you, take care, talk (?:to you )?(?:later|soon), catch you later,
    (?:must|should|better|have to|got to|need to) (?:go(?! to)|run|dash|be off|get back|get going),
    good night, I'll let you"""
)
ACCEPTING = any_of(
    "I'll (?:be there|come|help), (?:I'd|I would) love to, count me in, glad to help"
)
DECLINING = any_of("(?:can't|cannot|won't) (?:come|make it|be there), not for me, give it a miss")
MERE_POLITENESS = re.compile(
    r"You|I(?:'d| would| hope| can't wait)\b|I(?:'m| am) (?:doing|looking forward|feeling)\b"
    r"|I(?:'ll| will) (?:\w+ly )?(?:go|join|attend|be)\b"
)
YES_OR_NO_QUESTION = re.compile(r"\b(?:Are|Do|Did|Have|Is|Was|Were) [^.!?]*\?$")
OPEN_QUESTION = re.compile(r"(?:Who|What|When|Where|Why|How|Which)\b[^.!]*\?$")
ASKING_AFTER = re.compile(r"\b(?:[Hh]ow|[Ww]hat)\b[^.!?]*\?$")
SHARED_PAST = any_of(
    f"""remember (?:when|how|that time|the time), you (?:once|used to|promised|owe me),
    (?:we|you and I) (?:once|used to|were|\\w+[^e]ed|{IRREGULAR_PAST})"""
)
URGING = any_of("should, must, ought to, (?:needs?|wants?|has|have) to (?:go|visit|see), go to")
ASKING_FOR_HELP = any_of("help (?:\\w+ )?(?:set up|setting up|decorat\\w+|prepar\\w+|get ready)")
_OPENER = re.compile(
    r"(?i)^(?:(?:oh|well|so|and|but|hey|hi|hello|listen|anyway|also|by the way|actually|yes|wow"
    r"|guess what|apparently|you know|good (?:morning|afternoon|evening))\b[,:!]? *)+"
)
_REPORTED = re.compile(
    r"(?i)^(?:(?:did|have|do) you (?:hear|heard|know)|I (?:have |'ve )?(?:just )?(?:heard|hear)"
    r"|I(?:'ve| have) heard|word is|they say|I (?:just )?wanted to (?:tell you|let you know))"
    r"(?: the news)?(?: from \w+)?(?: that|[,:])? +(?!about|of |what|how|where|who|any)"
)
_PASSED_ON = re.compile(
    r"(?i)^(?:\S+ ){0,4}?(?:heard|overheard|learn\w+|found out|knows|says?|said|told|word|rumou?r)"
    r"(?: \S+){0,5}? that |^apparently,? |,? or so .*$"
)
_EAGER_TAIL = re.compile(
    r",? (?:and|so|but) (?:(?:s?he|[A-Z]\w+) )?(?:is |wants? |means |plans |keeps |will )?"
    r"(?:eager |keen |going )?(?:to )?(?:tell\w* (?:every|people|the|any|all)|warn\w* |invit\w+ "
    r"|(?:everyone|everybody|people|the \w+(?: \w+)?) to (?:know|come|hear)).*$"
)

SMALL_TALK, OWN_AFFAIRS, NEWS, BIG_NEWS = 2, 4, 6, 8


def is_trouble(state: str) -> bool:
    return bool(ALARMING.search(state) or _FAULTY.search(state)) and not _HARMLESS.search(state)


def is_alarming(state: str) -> bool:
    """Whether a state can be heard or smelt through a building's walls."""
    return bool(ALARMING.search(state)) and not _HARMLESS.search(state)


def newsworthiness(statement: str) -> int:
    """From 1 to 10. `NEWS` and up gets passed on; `OWN_AFFAIRS` is told only first-hand."""
    if _WANTS_IT_KNOWN.search(statement):
        return BIG_NEWS
    if BACKGROUND.search(statement) and not re.search(r"(?:next|this) year", statement):
        return SMALL_TALK
    if _MOMENTOUS.search(statement):
        return BIG_NEWS
    if _PASSING.search(statement) or _VAGUE.match(statement) or len(stems(statement)) < 3:
        return SMALL_TALK
    if _HAPPENED.search(statement):
        return NEWS
    return OWN_AFFAIRS if _UNDER_WAY.search(statement) else SMALL_TALK


def claims(utterance: str, listener: list[str]) -> list[tuple[str, bool]]:
    """What an utterance asserts, without its greetings, and whether each is offered as news."""
    names = "|".join(map(re.escape, listener))
    found = []
    for sentence in sentences(utterance):
        sentence = _OPENER.sub("", sentence)
        sentence = re.sub(rf"^(?:{names})[,!.] *|, (?:{names})(?=[,.!?])", "", sentence)
        sentence, reported = _REPORTED.subn("", _OPENER.sub("", sentence))
        if sentence and (reported or not sentence.endswith("?")):
            found.append((sentence.rstrip(".!? "), bool(reported)))
    return found


def gist(statement: str) -> str:
    """The news itself, without how it was come by or the wish to spread it."""
    return capitalised(_EAGER_TAIL.sub("", _PASSED_ON.sub("", statement)).rstrip(". "))


def closeness(statement: str) -> int:
    """How a statement about another person rates them, from -1 (dislike) to 3 (family, love)."""
    statement = re.sub(r"\b(?:Brother|Sister|Father|Mother) (?=[A-Z])", "", statement)
    if _HOSTILE.search(statement):
        return -1
    return 3 if _CLOSE.search(statement) else 2 if _FRIENDLY.search(statement) else 1


def sociability(traits: str) -> int:
    """-1, 0 or 1."""
    return bool(_OUTGOING.search(traits)) - bool(_RESERVED.search(traits))
