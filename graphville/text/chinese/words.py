"""Cuts Chinese, which has no spaces, into words, clauses and sentences."""

import re
from functools import lru_cache

HAN = re.compile(r"[\u3400-\u9fff]")
STOP_WORDS = frozenset(
    """的 地 得 了 着 过 是 在 正 正在 于 和 与 跟 及 或 或者 并 并且 而 而且 但 但是 也 还 都 就 又
    再 才 很 太 最 更 非常 不 没 没有 有 有没有 要 会 将 能 可以 把 被 给 对 向 从 到 为 以 让 吗 呢
    吧 啊 呀 哦 嗯 啦 嘛 我 你 您 他 她 它 我们 你们 他们 她们 咱们 这 那 这个 那个 这些 那些 这里
    那里 这儿 那儿 这件 一 个 一个 一位 一名 一家 一场 一次 一些 一下 一直 场 位 件 些 谁 什么 哪
    哪里 哪儿 哪个 哪些 怎么 怎么样 怎样 如何 为什么 是不是 是否 还是 关于 上 里 中 等 所 之 已经
    因为 所以 如果 然后 左右""".split()
)


def terms(text: str) -> tuple[str, ...]:
    """The words that carry meaning, a long one with the shorter ones in it."""
    runs = re.findall(f"{HAN.pattern}+", text)
    return tuple(word for run in runs for word in _searchable(run) if word not in STOP_WORDS)


@lru_cache(maxsize=4096)
def tagged(text: str) -> list[tuple[str, str]]:
    """Each word with its part of speech: 'v' opens a verb's tag, and 'n' a noun's."""
    import rjieba

    return list(rjieba.tag(text, False))


def roots(text: str) -> set[str]:
    """The characters that say what a phrase is about."""
    return (
        set(HAN.findall(text))
        - STOP_WORDS
        - set("看坐做用打旁边前后面下子忙活公共顾客休息室机器大小学生")
    )


def clauses(text: str) -> list[str]:
    return [clause.strip() for clause in re.split(r"[，,；;。！？!?]", text) if clause.strip()]


def _searchable(run: str) -> list[str]:
    # Its dictionary takes a moment to load, which an English town is spared.
    import rjieba

    # Left to guess at unknown words, it would cut one name differently in each sentence.
    return list(rjieba.cut_for_search(run, False))
