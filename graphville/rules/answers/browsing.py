"""A feed, plainly: it looks in its free time, posts its own news, and passes some news on.

It takes no notice of counts or labels, so a study of those finds no effect that was built in.
"""

from graphville.chance import chance, number
from graphville.questions.browse import Browse, Browsing, Deed, Move
from graphville.questions.debrief import MOST_LEARNT, Learnt
from graphville.questions.look_times import Looks, LookTimes
from graphville.rules import cues
from graphville.rules.answers.listening import is_known
from graphville.rules.reader import Reader
from graphville.text.phrases import worded
from graphville.text.words import capitalised, unstopped

LIKES, REPOSTS = 0.3, 0.3


def look_times(asked: LookTimes, reader: Reader) -> Looks:
    busy = [item for item in asked.plan if item.purpose not in ("routine", "leisure")]
    marks = [at for at in asked.waking_times() if not any(i.start <= at < i.end for i in busy)]
    # One look falls in each equal share of those.
    count = min(asked.most, len(marks))
    shares = (marks[n * len(marks) // count : (n + 1) * len(marks) // count] for n in range(count))
    times = (share[number(asked.luck, share[0]) % len(share)] for share in shares)
    return Looks(thought=worded("carrying on"), times=sorted(f"{at:%H:%M}" for at in times))


def browse(asked: Browse, reader: Reader) -> Browsing:
    header, moves, learnt = asked.header, list[Move](), list[Learnt]()
    thought = worded("carrying on")
    for place, post in asked.on_screen.items():
        worth, fact = reader.worth(post.text), unstopped(post.text)
        is_news = worth >= cues.NEWS and not is_known(header, asked.memories, fact, None, reader)
        odds: dict[Deed, float] = {"like": LIKES, "repost": REPOSTS * is_news}
        does = [deed for deed in odds if chance(asked.luck, deed, post.original) < odds[deed]]
        moves.append(Move(on=place, thought=thought, does=does or ["ignore"]))
        learnt += [Learnt(fact=fact, importance=worth, line=place)] * is_news
    own = (
        news
        for news in reader.held(header, asked.memories)
        if news.first_hand and asked.feed not in asked.numbered[news.number].shared_with
    )
    news = max(own, key=lambda news: news.worth, default=None)
    if news:
        text = worded("{point}.", point=capitalised(news.statement))
        moves.append(Move(thought=thought, does=["post"], text=text, because=[news.number]))
    return Browsing(moves=moves, learnt=learnt[:MOST_LEARNT])
