"""The emoji that stands for an activity."""

from functools import lru_cache

from graphville.text.words import any_of

_EMOJI = [
    (any_of(names), emoji)
    for names, emoji in (
        ("fire, flames, 扑灭, [灭救]火", "🧯"),
        ("fixing, repairing, mending, seeing to, 修, 堵住", "🔧"),
        ("sleep\\w*, 睡, 就寝", "😴"),
        ("shower\\w*, washing, teeth, bath\\w*, 洗[澡漱脸], 刷牙", "🚿"),
        ("dressed, [穿换]衣", "👕"),
        ("cooking, baking, making (?:breakfast|lunch|dinner), oven, 做.?[饭菜], 烹饪, 烤", "🍳"),
        ("breakfast, lunch, dinner, supper, eating, meal, 吃, [早午晚][饭餐]", "🍽️"),
        ("coffee, tea, hot drinks, 咖啡(?!馆), 茶(?!馆), 热饮", "☕"),
        ("drink\\w*, 喝", "🍺"),
        ("party, celebrat\\w+, decorat\\w+, setting up, 派对, 庆祝, 布置, 筹备", "🎉"),
        ("reading, books?\\w*, study\\w*, research\\w*, 读, 看书, 书架, 学习, 研究, 课", "📖"),
        ("writing, notes, desk, 写, 书桌", "✍️"),
        ("paint\\w*, draw\\w*, sketch\\w*, easel, 画", "🎨"),
        ("piano, guitar, music, sing\\w*, compos\\w+, 琴, 吉他, 音乐, 唱, 作曲", "🎵"),
        ("computer, coding, laptop, stream\\w*, games?, 电脑, 编程, 直播, 游戏", "💻"),
        ("walk\\w*, stroll\\w*, exercis\\w+, running, [散跑]步, 锻炼", "🚶"),
        ("garden\\w*, plants?, water\\w+, 花园, 浇, [种养][花菜]", "🌱"),
        ("shopping, browsing, restocking, 买, 逛, 补货", "🛒"),
        ("clean\\w*, tidy\\w*, sweep\\w*, clearing, wip\\w+, 打扫, 收拾, 整理, 擦", "🧹"),
        ("chatting, talking, greeting, mingling, welcoming, 聊, 打招呼", "💬"),
        ("waiting, 等", "⏳"),
        ("work\\w*, serving, 工作, 招呼客人", "💼"),
    )
]


@lru_cache(maxsize=4096)
def emoji_for(activity: str) -> str | None:
    return next((emoji for names, emoji in _EMOJI if names.search(activity)), None)
