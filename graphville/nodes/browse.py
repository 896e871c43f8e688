"""Browse: the resident reads a screenful of a feed, and one question says all that comes of it."""

from langgraph.runtime import Runtime

from graphville.memory.records import Memory, Utterance
from graphville.nodes.context import Context
from graphville.nodes.find_time import habit_of, keep_habit
from graphville.nodes.state import Step
from graphville.nodes.thinker import Thinker
from graphville.questions.browse import Browse, Move
from graphville.world.channels.screen import Form, Shown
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
    recalled = await _recalled(thinker, feed, posts, habit.posted)
    brief = thinker.brief(recalled, withheld=thinker.state.secrets)
    read = [await _remember(thinker, feed, post) for post in posts]
    question = Browse(
        header=brief.header,
        memories=brief.memories,
        feed=feed.name,
        about=feed.about,
        posts=posts,
        luck=thinker.luck(feed.name, thinker.now),
    )
    answer = await thinker.ask(question)
    thinker.report("decision", on=[feed.name], thought=answer.thought, choice="browse")
    because = [memory.id for memory in brief.cited(answer.because)]
    memory_of = dict(zip(question.on_screen, read, strict=True))
    for number, move in enumerate(question.possible(answer.moves)):
        post = question.on_screen.get(move.on or 0)
        if move.does in ("post", "reply", "repost"):
            key = f"{feed.name} {thinker.context.tick}.{number} {thinker.name}"
            evidence = [memory_of[move.on].id] if move.on else []
            evidence += because * (move.does != "repost")
            habit.posted.append((await _post(thinker, feed, key, move, post, evidence)).id)
        elif post:
            is_a_vote = move.does in ("like", "dislike")
            on = (post.original, post.author) if is_a_vote else (post.id, post.account)
            thinker.report(
                "reaction", channel=feed.name, reaction=move.does, post=on[0], account=on[1]
            )
    if any(move.does == "post" for move in answer.moves):
        thinker.share(because, feed.name)
    habit.posted, habit.learnt = habit.posted[-OWN_POSTS_SHOWN:], thinker.state.learnt
    keep_habit(thinker, feed, habit)


async def _recalled(
    thinker: Thinker, feed: Feed, posts: list[Shown], posted: list[str]
) -> list[Memory]:
    """What bears on the posts, what is on its mind, and what it last posted. A feed is public, so
    its secrets stay out of sight."""
    texts = [post.text for post in posts]
    await thinker.ready_to_recall(texts)
    found = [m for text in texts for m in thinker.recall(text, FOR_A_POST, thinker.adds_to_header)]
    ids = [*(memory.id for memory in [*found, *thinker.on_the_mind(feed.name)]), *posted]
    return [memory for memory in thinker.in_order(ids) if not thinker.is_secret([memory.id])]


async def _remember(thinker: Thinker, feed: Feed, post: Shown) -> Memory:
    """As a quotation, so that what a post claims stays its author's."""
    labels = (each.labelled_by for each in (post, post.answers) if each and each.label)
    evidence, source = [post.id, *labels], post.account
    return await thinker.remember(
        feed.worded(post),
        "dialogue",
        "speech",
        "utterance",
        evidence,
        speaker=source,
        conversation=post.id,
    )


async def _post(
    thinker: Thinker, feed: Feed, key: str, move: Move, parent: Shown | None, evidence: list[str]
) -> Memory:
    own = Shown(id=key, original=key, author=thinker.name, text=move.text or "", time=thinker.now)
    form: Form = "post"
    if parent and move.does == "repost":
        form, own = "repost", parent.model_copy(update={"id": key, "reposter": thinker.name})
    elif parent:
        form, own = (
            "reply",
            own.model_copy(update={"answers": parent.model_copy(update={"answers": None})}),
        )
    said = {"speaker": thinker.name, "listener": "", "text": own.text, "evidence": evidence}
    sent = Utterance.model_validate({"id": key, "conversation": key, **said})
    place = {"channel": feed.name, "form": form, "parent": parent and parent.id}
    thinker.report("message", **sent.model_dump(mode="json"), **place)
    return await _remember(thinker, feed, own)
