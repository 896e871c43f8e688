"""What a sentence signals: news, a secret, trouble, closeness, a goodbye."""

import re

from graphville.rules.person import IRREGULAR_PAST
from graphville.text.words import any_of, stems

ALARMING = any_of(
    """on fire, fire, burning, ablaze, in flames, smoking, smoke, flood\\w*, overflowing, sparking,
    explod\\w+, collaps\\w+, alarm\\w*, gas leak, leaking gas, boiling over, burst,
    [着起失]火, 火灾, 燃烧, 烧[着起焦], 冒.?烟, 冒火, 淹, 溢出, 爆[炸裂], 塌, 警报, 漏气, 气泄漏"""
)
_FAULTY = any_of(
    """broken, leak\\w*, jammed, stuck, blocked, clogged, cracked, smashed, shattered, spilled,
    spilt, dirty, filthy, empty, out of order, not working, failing, failed, overheat\\w+, torn,
    malfunction\\w*, damaged, frozen, dripping, rotten, mouldy, offline, dead, loose, faulty, 坏,
    漏, 卡住, 堵, 裂, 碎, 洒了, 脏, 空了, 故障, 失灵, 过热, 破, 冻住, 滴水, 烂, 发霉, 松[了动],
    断"""
)
_HARMLESS = any_of(
    """no longer, not(?! working), no, put out, fixed, repaired, cosy, cozy, 不再, 没有, 不漏, 扑灭,
    修好"""
)
SECRET = any_of(
    """secret\\w*, crush, in love with, hiding, hides, ashamed, (?:nobody|no one) (?:else )?knows,
    (?:never|not) (?:to )?(?:tells?|told), told (?:nobody|no one), tell (?:nobody|no one),
    to (?:him|her|them)sel(?:f|ves), 秘密, 暗恋, 偷偷, 悄悄, 瞒着, 隐瞒, 保密, 没有?人知道,
    [没不]有?(?:敢|想)?告诉, 谁也没, 不想让.{1,5}知道, 藏在心"""
)
_MOMENTOUS = any_of(
    """running for, standing for, run for, stand for, elect\\w+, candida\\w+, getting married,
    engaged, wedding, pregnant, expecting a baby, divorc\\w+, died, passed away, funeral, arrested,
    stolen, stole, robbed, missing, accident, injured, closing, shutting, shut down, retiring,
    moving away, leaving town, resign\\w*, fired, promoted, prize, strike, storm, outbreak,
    poison\\w*, contaminated, discover\\w+, cancell?ed, for sale, being sold, bankrupt, on fire,
    caught fire, flood\\w*, demolish\\w*, scandal, haunted, unsafe, dangerous, [竞参当]选, 选举,
    候选, 结婚, 订婚, 婚礼, 怀孕, 离婚, 去世, 过世, 葬礼, 被[捕抓偷盗抢], 偷[了走], 失[踪窃], 事故,
    车祸, 受伤, 倒闭, 停[业水电], 关闭(?=.{0,4}了), [要将]退休, 搬走, 辞职, 解雇, 开除, 升职,
    [获中得]奖, 罢工, 暴[风雨雪], 台风, 洪水, 疫情, 中毒, 污染, 发现了, 取消, 出售, 卖掉, 破产,
    [着起失]火, 拆[迁除掉], 丑闻, 闹鬼, 不安全, 危险"""
)
_WANTS_IT_KNOWN = any_of(
    """(?:tell|tells|telling|warn|warns|warning) (?:every\\w+|people|the \\w+|neighbou?rs|anyone),
    every\\w+ to know, people to know, spread the word, announc\\w+, rumou?rs?, gossip\\w* that,
    apparently, word (?:has|is), (?:they|people) say, or so \\w+ (?:was told|heard),
    (?:heard|learned|learnt|found out|read|knows|believes|suspects|been told|was told) that,
    (?<![没不])(?:告诉|提醒|通知|警告)(?:大家|所有|每个|每一|邻居|街坊|全镇|人们), 大家都?知道,
    逢人, 宣布, 传[言闻], 据说, (?<![没回次])听说(?!过).{4}, 得知"""
)
_HAPPENED = re.compile(
    rf"^(?:\S+ ){{1,5}}?(?:will|(?:is|are) (?:going|about) to|(?:has|have) (?:just|been \w+e[dn])"
    rf"|just \w+ed|(?:has|have) (?!lived|worked|loved|liked)\w+ed|{IRREGULAR_PAST})\b"
    r"|刚刚?[^，]*了|即将(?!到来)|将[要于在]|[就快]要[^，]*了"
    r"|下个?[周月][^，]*[要会]|(?:昨|今[天早]|上周|\d日)[^，]*了"
    r"|^[^，]{5,}了$"
)
_UNDER_WAY = re.compile(
    r"\b(?:is|are|am) (?:\w+ly )?\w{2,}ing\b|\b(?:wants|hopes|plans) to\b"
    r"|正在|[也还近直]在|忙着|打算|计划|想要"
)
BACKGROUND = any_of(
    """years?, usually, always, every (?:day|morning|evening|night|week), as a child, grew up,
    each other, wakes, goes to bed, (?<=[\\d一两三四五六七八九十多几])年(?!\\d), 通常, 总是, 总在,
    每[天晚周], 一直, 从小, 小时候, 彼此, 起床, 醒来, 睡觉"""
)
# Having a subject on one's mind is not news of it.
_MUSING = any_of(
    """curious, wonders, has met, interested in, (?:talks?|chats?|cares?) (?:to \\w+ \\w+ )?about,
    knows that [A-Z][^.]* (?:is an?|are) \\w+, 好奇, 感兴趣, 想知道, 谈论, 关心"""
)
_TELLING = any_of("tell\\w*, warn\\w*, heard, 告诉, 听说")
PERSONAL = any_of("s?he, his, her, [他她]")
_PASSING = any_of(
    """will (?:\\w+ly )?(?:be there|be \\w+ing|come|see|try|think|let|make|bring|keep|do|help),
    will (?:have to|check), heard (?:about )?(?:that|it|so)$, glad, sounds, thanks?, sorry, sure,
    谢, 抱歉, 对不起, 高兴, 一定[去来到], 听起来, 顺利, 打扰, [先该得]走, 不去了, 去不了, 这会儿,
    传开了, 听说了$"""
)
_VAGUE = re.compile(r"(?:It|That|This|They|We|Let's)\b|[这那它]|[我他她咱]们")
_CLOSE = any_of(
    """wife, husband, married, partner, son, daughter, mother, father, parents?, sister, brother,
    crush, in love, (?:best|close|closest|good|dear|old|oldest|loyal) friends?, grand\\w+, 妻子,
    丈夫, 老[婆公伴], 爱人, 夫妻, 儿子, 女儿, [父母]亲, 父母, 爸, 妈, 哥哥, 姐姐, 弟弟, 妹妹,
    兄[弟妹], 姐[弟妹], 爷爷, 奶奶, 外[公婆], 孙[子女], 暗恋, 爱[上着], [男女好老]朋友, 最好的朋友,
    好友, 挚友, 闺蜜"""
)
_FRIENDLY = any_of(
    """friends?, (?:room|house|flat|class|ship|crew|dorm)mates?, colleagues?, likes, admires,
    close (?:with|to), trusts, 朋友, [室舍]友, 同[学事屋], 喜欢, 欣赏, 佩服, 信任, 师[傅父], 徒弟"""
)
_HOSTILE = any_of(
    """dislikes?, hates?, distrusts?, avoids?, rivals?, resents?,
    (?:not|\\w+n't) (?:really )?(?:like|trust|stand), annoying, 不太?(?:喜欢|信任), 讨厌, 恨,
    看不[惯起], 受不了, 躲着, 对头, 合不来"""
)
_OUTGOING = any_of(
    """outgoing, friendly, warm, sociable, chatty, talkative, hospitable, energetic, curious,
    cheerful, gregarious, generous, enthusiastic, nosy, playful, lively, 外向, (?<!不)友好,
    热[情心], 好客, 健谈, 开朗, 活泼, 好奇, 慷慨, 爽[朗快], 精力充沛, 爱聊"""
)
_RESERVED = any_of(
    """shy, reserved, quiet, solitary, private, gruff, grumpy, introverted, reclusive, aloof,
    anxious, rude, withdrawn, taciturn, guarded, 内向, 害羞, 腼腆, 安静, 文静, 孤僻, 寡言, 沉默,
    冷[淡漠], 粗鲁, 暴躁, 不友好"""
)
FAREWELL = any_of(
    """goodbye, bye, (?<!to )see you, take care, talk (?:to you )?(?:later|soon), catch you later,
    (?:must|should|better|have to|got to|need to) (?:go(?! to)|run|dash|be off|get back|get going),
    good night, I'll let you, 再见, 拜拜, 回头[见聊], 回见, 改天[再见聊], 下次[再见聊], [先该得]走,
    告辞, 保重, 晚安"""
)
ACCEPTING = any_of(
    """I'll (?:be there|come|help), (?:I'd|I would) love to, count me in, glad to help,
    我(?:一定|肯定)?会?[去来到](?![不过]), (?<!不)一定[去来到], 算我一个, (?<!不)乐意"""
)
DECLINING = any_of(
    """(?:can't|cannot|won't) (?:come|make it|be there), not for me, give it a miss, [去来]不[了成],
    不[去来]了, 不能[去来参], 没法[去来参], 参加不了"""
)
MERE_POLITENESS = re.compile(
    r"You|I(?:'d| would| hope| can't wait)\b"
    r"|I(?:'m| am) (?:doing|looking forward|feeling|going already)\b"
    r"|I(?:'ll| will) (?:\w+ly )?(?:go|join|attend|be)\b"
    r"|[你您祝]|我(?:也|很|真)?(?:乐意|希望|期待|一定|会去|会来|挺好)"
)
YES_OR_NO_QUESTION = re.compile(
    r"\b(?:Are|Do|Did|Have|Is|Was|Were) [^.!?]*\?$|(?:吗|(?:是不是|有没有)[^。！？]*)[？?]$"
)
OPEN_QUESTION = re.compile(
    r"(?:Who|What|When|Where|Why|How|Which)\b[^.!]*\?$"
    r"|(?![^。！]*[吗，])[^。！]*(?:谁|什么|哪|怎[么样]|几[点号]|如何|多少)[^。！]*$"
)
ASKING_AFTER = re.compile(
    r"\b(?:[Hh]ow|[Ww]hat)\b[^.!?]*\?$|(?:怎么样|什么|如何|好吗)[^。！？]*[？?]$"
)
ASKING_HOW = re.compile(r"\bHow\b[^.!]*\?$|(?:怎么样|如何|好吗)[？?]$")
SHARED_PAST = any_of(
    f"""remember (?:when|how|that time|the time), you (?:once|used to|promised|owe me),
    (?:we|you and I) (?:once|used to|were|\\w+[^e]ed|{IRREGULAR_PAST}), 还记得, 记不记得,
    你(?:曾经|以前|答应过|欠我), [我咱][们俩](?:曾经|以前|当年|那次|上次|小时候|去年)"""
)
URGING = any_of(
    """should, must, ought to, (?:needs?|wants?|has|have) to (?:go|visit|see), go to, 应该, 必须,
    得去, [要想快该]去"""
)
ASKING_FOR_HELP = any_of(
    """help (?:\\w+ )?(?:set up|setting up|decorat\\w+|prepar\\w+|get ready),
    帮.{0,3}(?:布置|准备|张罗|筹备)"""
)

SMALL_TALK, OWN_AFFAIRS, NEWS, BIG_NEWS = 2, 4, 6, 8


def is_trouble(state: str) -> bool:
    return bool(ALARMING.search(state) or _FAULTY.search(state)) and not _HARMLESS.search(state)


def is_alarming(state: str) -> bool:
    """Whether a state can be heard or smelt through a building's walls."""
    return bool(ALARMING.search(state)) and not _HARMLESS.search(state)


def newsworthiness(statement: str) -> int:
    """From 1 to 10. `NEWS` and up gets passed on; `OWN_AFFAIRS` is told only first-hand."""
    if _MUSING.search(statement) and not _TELLING.search(statement):
        return SMALL_TALK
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


def closeness(statement: str) -> int:
    """How a statement about another person rates them, from -1 (dislike) to 3 (family, love)."""
    statement = re.sub(r"\b(?:Brother|Sister|Father|Mother) (?=[A-Z])", "", statement)
    if _HOSTILE.search(statement):
        return -1
    # 'Ann knows Bob and his wife' is about someone else's family.
    if re.match(r"(?:[A-Z]\w+ )+knows ", statement):
        return 2 if _FRIENDLY.search(statement) else 1
    return 3 if _CLOSE.search(statement) else 2 if _FRIENDLY.search(statement) else 1


def sociability(traits: str) -> int:
    """-1, 0 or 1."""
    return bool(_OUTGOING.search(traits)) - bool(_RESERVED.search(traits))
