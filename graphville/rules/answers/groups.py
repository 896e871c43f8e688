"""Plain answers in groups: it comes if it is free, states a fact, and votes by shared words."""

from graphville.questions.attend import Attend, Attendance
from graphville.questions.header import Memo
from graphville.questions.message import Draft, Message
from graphville.questions.speak import EVERYONE, WRAPS_UP, Remark, SpeakInGroup
from graphville.questions.vote import Choice, Vote
from graphville.rules import cues
from graphville.rules.answers import listening, speaking
from graphville.rules.person import as_spoken
from graphville.rules.reader import ANYONE, Reader, own_words
from graphville.text.phrases import worded
from graphville.text.words import capitalised, overlap, unstopped


def speak(asked: SpeakInGroup, reader: Reader) -> Remark:
    """Outside a meeting, it talks to one person as it would if they were alone."""
    if asked.matter:
        return _on_the_matter(asked, reader)
    lines = _up_to_an_invitation(asked, reader)
    speakers = [name for name, _ in lines if name in asked.others and not asked.comes_up]
    other = [asked.other, *speakers][-1]
    said = speaking.speak(asked.model_copy(update={"other": other, "lines": lines}), reader)
    if said.talk == WRAPS_UP:
        return Remark(line=said.line, talk="leaves")
    to = other if other in asked.addressable else EVERYONE
    return Remark(line=said.line, because=said.because, to=to)


def attend(asked: Attend, reader: Reader) -> Attendance:
    header = asked.header
    if header.awake and not header.awake.cover(asked.start, asked.end):
        return Attendance(thought=worded("asleep"), choice="stay away")
    for each in header.intentions:
        if each.start and each.end and each.start < asked.end and asked.start < each.end:
            return Attendance(thought=each.what, choice="stay away")
    return Attendance(thought=worded("attending the meeting"), choice="go")


def vote(asked: Vote, reader: Reader) -> Choice:
    """For the choice that its own memories name most, and else for the first that is listed."""
    memos = _numbered(asked.numbered)
    backing = {
        option: [(number, memo) for number, memo in memos if overlap(option, memo.text) == 1]
        for option in asked.options
    }
    choice = max(asked.options, key=lambda option: len(backing[option]))
    for number, memo in backing[choice][:1]:
        return Choice(reason=memo.text, choice=choice, because=[number])
    return Choice(reason=worded("no reason to prefer any"), choice=choice)


def message(asked: Message, reader: Reader) -> Draft:
    text = worded("This is about {matter}.", matter=asked.business)
    return Draft(thought=asked.business, choice="send", text=text)


def _up_to_an_invitation(asked: SpeakInGroup, reader: Reader) -> listening.Lines:
    """One that was made since its last turn gets its answer, whatever others said after it."""
    for count in range(len(asked.lines), 0, -1):
        if asked.lines[count - 1][0] == asked.header.name:
            break
        if listening.announced(asked.header, asked.lines[:count], reader):
            return asked.lines[:count]
    return asked.lines


def _on_the_matter(asked: SpeakInGroup, reader: Reader) -> Remark:
    header = asked.header
    forms, said = reader.town.people.forms, [text for _, text in asked.lines]
    memos = _numbered(asked.numbered)
    for number, memo in sorted(memos, key=lambda each: -overlap(asked.matter, each[1].text)):
        statement = own_words(memo.text, header.who)
        point = as_spoken(statement, forms(header.who.name), [ANYONE], others=True)
        line = worded("{point}.", point=capitalised(unstopped(point)))
        if line not in said and overlap(asked.matter, memo.text):
            return Remark(line=line, because=[number])
    return Remark(line=worded("I have nothing to add."))


def _numbered(memos: dict[int, Memo]) -> list[tuple[int, Memo]]:
    """Its story and the news that it has had, but not what it has merely seen or heard said."""
    return [
        (number, memo)
        for number, memo in memos.items()
        if memo.kind == "seed" or (memo.kind != "dialogue" and memo.importance >= cues.NEWS)
    ]
