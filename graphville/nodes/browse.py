"""Browse: the resident reads a screenful of a feed, and one question says all that comes of it."""

from langgraph.runtime import Runtime

from graphville.memory.records import Memory, Utterance
from graphville.nodes import intentions, takeaways
from graphville.nodes.briefing import Brief
from graphville.nodes.context import Context
from graphville.nodes.find_time import habit_of, keep_habit
from graphville.nodes.state import Step
from graphville.nodes.takeaways import Said
from graphville.nodes.talk.speak import MOST_KNOWN
from graphville.nodes.thinker import Thinker
from graphville.questions.browse import VOTES, Browse, Deed
from graphville.text.words import unstopped
from graphville.world.channels.screen import Shown
from graphville.world.feeds.channel import Feed

# The share of `retrieval.top` for what bears on one post.
FOR_A_POST = 0.4
OWN_POSTS_SHOWN = 2


async def browse(state: Step, runtime: Runtime[Context]) -> Step:
    thinker = Thinker("browse", state, runtime.context)
    for delivery in state.get("deliveries", ()):
        if delivery.screen and isinstance(feed := thinker.context.channels[delivery.kind], Feed):
            await _look(thinker, feed, list(delivery.screen.posts))
    return thinker.update()


async def _look(thinker: Thinker, feed: Feed, posts: list[Shown]) -> None:
    """An empty screen costs no call, unless the resident has learnt something since it looked."""
    habit = habit_of(thinker, feed)
    if not posts and habit.learnt == thinker.state.learnt:
        return
    read = [await _remember(thinker, feed, post) for post in posts]
    question, brief = await _question(thinker, feed, posts, read, habit.posted)
    answer = question.with_notes(await thinker.ask(question))
    if thoughts := dict.fromkeys(unstopped(move.thought) for move in answer.moves if move.thought):
        thinker.report("decision", on=[feed.name], thought="; ".join(thoughts), choice="browse")
    written: list[Said] = []
    for deed, move in question.deeds(answer.moves):
        post = question.on_screen.get(move.on or 0)
        if post and deed not in ("reply", "repost"):
            _react(thinker, feed, deed, post, move.target(deed, post))
            continue
        key = f"{feed.name} {thinker.context.tick}.{len(written)} {thinker.name}"
        evidence = [read[move.on - 1].memory.id] if move.on else []
        evidence += [memory.id for memory in brief.cited(move.because or ())] * (deed != "repost")
        written.append(await _post(thinker, feed, key, deed, move.text, post, evidence))
        thinker.share(evidence, feed.name)
        if deed != "repost":
            habit.posted = [*habit.posted, written[-1].memory.id][-OWN_POSTS_SHOWN:]
    if said := [*read, *written]:
        await takeaways.keep(thinker, question, answer, brief, said)
    # What it learnt from the feed is no news to the feed, nor to those who put it there.
    notes = [m for m in thinker.effects.memories if m.kind == "note"]
    thinker.share([note.id for note in notes], feed.name)
    for post in posts:
        for account in (post.author, post.account):
            thinker.share([note.id for note in notes if note.conversation == post.id], account)
    habit.learnt = thinker.state.learnt
    keep_habit(thinker, feed, habit)


async def _question(
    thinker: Thinker, feed: Feed, posts: list[Shown], read: list[Said], posted: list[str]
) -> tuple[Browse, Brief]:
    """It shows what bears on the posts, what is on the resident's mind, and what it last posted.
    A small model would post any secret that it was shown, and mixes old posts up with new."""
    sources, is_small = [each.memory for each in read], thinker.is_propped(Browse)
    withheld = thinker.state.secrets if is_small else []

    def is_of_use(memory: Memory) -> bool:
        is_left_out = memory in sources or (is_small and memory.kind == "dialogue")
        return not is_left_out and thinker.adds_to_header(memory)

    await thinker.ready_to_recall([post.text for post in posts])
    found = [m for post in posts for m in thinker.recall(post.text, FOR_A_POST, is_of_use)]
    doubted = await takeaways.open_to_correction(thinker, read) if read else []
    ids = [*(m.id for m in [*found, *doubted, *thinker.on_the_mind(feed.name)]), *posted]
    memories = [each for each in thinker.in_order(ids) if not thinker.rests_on(each.id, withheld)]
    seen = [each for post in posts for each in (post, post.answers) if each]
    accounts = dict.fromkeys(name for each in seen for name in (each.account, each.author))
    names = [name for name in accounts if name != thinker.name]
    known = [name for name in names if name in (*thinker.state.ties, *thinker.identity.acquainted)]
    brief = thinker.brief(memories, known[:MOST_KNOWN], withheld)
    question = Browse(
        header=brief.header,
        memories=brief.memories,
        **intentions.options(thinker, sources, names),
        feed=feed.name,
        about=feed.about,
        posts=posts,
        doubtful=[number for number, memory in enumerate(brief.numbered, 1) if memory in doubted],
        luck=thinker.luck(feed.name, thinker.now),
    )
    return question, brief


async def _remember(thinker: Thinker, feed: Feed, post: Shown) -> Said:
    """As a quotation, so that what a post claims stays its author's."""
    labels = (each.labelled_by for each in (post, post.answers) if each and each.label)
    told = {"speaker": post.account, "conversation": post.id}
    memory = await thinker.remember(
        feed.worded(post), "dialogue", "speech", "utterance", [post.id, *labels], None, **told
    )
    return Said(thinker.name if post.account == thinker.name else post.author, post.text, memory)


def _react(thinker: Thinker, feed: Feed, deed: Deed, post: Shown, account: str) -> None:
    """A vote goes to the original."""
    key = post.original if deed in VOTES else post.id
    thinker.report("reaction", channel=feed.name, reaction=deed, post=key, account=account)


async def _post(
    thinker: Thinker,
    feed: Feed,
    key: str,
    deed: Deed,
    text: str | None,
    parent: Shown | None,
    evidence: list[str],
) -> Said:
    if parent and deed == "repost":
        own = parent.model_copy(update={"id": key, "reposter": thinker.name})
    else:
        quoted = parent and parent.model_copy(update={"answers": None})
        mine = {"id": key, "original": key, "author": thinker.name, "time": thinker.now}
        own = Shown.model_validate({"text": text, "answers": quoted, **mine})
    said = {"speaker": thinker.name, "listener": "", "text": own.text, "evidence": evidence}
    sent = Utterance.model_validate({"id": key, "conversation": key, **said})
    place = {"channel": feed.name, "form": deed, "parent": parent and parent.id}
    thinker.report("message", **sent.model_dump(mode="json"), **place)
    return await _remember(thinker, feed, own)
