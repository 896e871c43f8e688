"""Chinese names, which no capital marks."""

from collections.abc import Collection

from graphville.text.chinese.words import HAN, tagged

_SURNAMES = (
    "王李张刘陈杨黄赵吴周徐孙马朱胡郭何林高罗郑梁谢宋唐许韩邓冯曹彭曾肖田董潘袁蔡蒋余于杜叶程魏苏吕丁任"
    "卢姚沈钟姜崔谭陆范汪廖石金韦贾夏付方邹熊白孟秦邱侯江尹薛闫段雷龙黎史陶贺毛郝顾龚邵万覃武钱戴严莫孔"
    "向常汤温康施文牛樊葛邢齐易乔伍庞颜倪庄聂章鲁岳翟殷詹申耿关兰焦俞左柳甘祝包宁尚符舒阮柯纪梅童凌毕单季"
)


def familiar_forms(name: str) -> list[str]:
    """王小明 is 小明 to his friends, and 张三 may be 老张 or 小张."""
    if not (2 <= len(name) <= 3 and name[0] in _SURNAMES and HAN.match(name[-1])):
        return []
    return [name[1:]] * (len(name) == 3) + [f"老{name[0]}", f"小{name[0]}"]


def without_lookalikes(text: str, names: Collection[str]) -> str:
    """Blanks, letter for letter, each word that only contains a name: 梅花 is not 梅."""
    present = [name for name in names if name in text]
    if not present:
        return text
    return "".join(
        "某" * len(word)
        if any(name in word for name in present) and not any(word in name for name in present)
        else word
        for word, _ in tagged(text)
    )
