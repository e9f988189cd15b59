"""Chinese numbers, lengths of time, and the traditional forms of the characters that the tables use."""

import re

from sched_core.when.grammar import parts
from sched_core.when.grammar.parts import Length
from sched_core.when.grammar.rules import any_of

SIMPLIFIED = str.maketrans(
    "點鐘鍾時間週禮個號後兩這從開為過現來續連幾數約準記幫請設個務別謝麻煩訴鬧給發條計劃創內與節農曆陰聖誕國慶勞動兒當東紐倫臺灣爾亞蘭磯舊協調標"
    "總復複結飯覺課學會議樓線門廳機氣報離還雙單假調補沒無額樣啟響僅隻們嗎囉託閒遲頭餘",
    "点钟钟时间周礼个号后两这从开为过现来续连几数约准记帮请设个务别谢麻烦诉闹给发条计划创内与节农历阴圣诞国庆劳动儿当东纽伦台湾尔亚兰矶旧协调标"
    "总复复结饭觉课学会议楼线门厅机气报离还双单假调补没无额样启响仅只们吗啰托闲迟头余",
)

_DIGITS = dict(zip("零一二三四五六七八九", range(10), strict=True)) | {"〇": 0, "两": 2, "俩": 2, "仨": 3}
_POWERS = {"十": 10, "百": 100, "千": 1000}
UNITS = {
    name: length
    for names, length in {
        "秒钟 秒 s": parts.ONE_SECOND,
        "分钟 分 min mins m": parts.ONE_MINUTE,
        "刻钟": parts.ONE_MINUTE * 15,
        "小时 钟头 钟 h": parts.ONE_HOUR,
        "天 日": parts.ONE_DAY,
        "周 星期 礼拜": parts.ONE_WEEK,
        "月": parts.ONE_MONTH,
        "年": parts.ONE_YEAR,
    }.items()
    for name in names.split()
}
WEEKDAYS = dict(zip("一二三四五六日天七1234567", [*range(7), 6, 6, *range(7)], strict=True))

NUMERAL = "[零〇一二两俩仨三四五六七八九十百千]"
NUMBER = rf"(?:\d{{1,9}}|{NUMERAL}{{1,7}})"
SMALL = r"(?:\d{1,2}|[二三四五六]?十[一二三四五六七八九]?|[零〇]?[一二两三四五六七八九]|[零〇])"
WEEK = "(?:周|星期|礼拜)"

# 3月 is March, where 3个月 is three months; 2027年 is a date.
_UNIT = rf"(?:(?<=[个半])月|(?<=个)钟头?|(?<!\d{{4}})年|{any_of(set(UNITS) - {'月', '年', '钟'})})"
_AMOUNT = rf"(?:\d{{1,9}}\.\d{{1,6}}|{NUMBER}|半)"
_TERM = rf"{_AMOUNT}(?:个半?)?{_UNIT}(?:半(?!个|小时))?"
LENGTH = rf"(?:{_TERM}(?:[零又]?{_TERM}){{0,3}})"


def number(text: str) -> int:
    if text.isdecimal():
        return int(text)
    total, digits, power = 0, 0, 1
    for character in text:
        if character in _POWERS:
            power = _POWERS[character]
            total, digits = total + (digits or 1) * power, 0
        else:
            digits = digits * 10 + _DIGITS[character]
    # 一百五 is 150, and 一百零五 is 105.
    return total + digits * (power // 10 if text[-2:-1] in _POWERS else 1)


def length(text: str) -> Length | None:
    """None for a rough amount: 两三天 is two or three days, not 23."""
    if re.search("[一二两三四五六七八九]{2}", text):
        return None
    total = Length()
    terms = re.findall(rf"({_AMOUNT})(?:个(半?))?({_UNIT})(半(?!个|小时))?", text)
    for amount, half, unit, late_half in terms:
        value = 0.5 if amount == "半" else float(amount) if amount[0].isdecimal() else number(amount)
        total += UNITS[unit] * (value + (0.5 if half or late_half else 0))
    return total
