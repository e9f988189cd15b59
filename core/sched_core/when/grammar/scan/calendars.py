"""Lunar dates, festivals and counted working days, in both languages."""

import re
from functools import partial

from sched_core.when.days import DayRule, Festival, LunarDate
from sched_core.when.grammar import parts
from sched_core.when.grammar.parts import Found, Parts, Rule, any_of, rule, words
from sched_core.when.grammar.scan.chinese import words as zh
from sched_core.when.grammar.scan.english import words as en

_CHINA = parts.Workdays("CN")


def _festivals(names: dict[str, str], pattern: str) -> list[Rule]:
    return [rule(pattern.format(said), partial(_festival, name), parts.Trust.NOUN) for name, said in names.items()]


def _festival(name: str, found: Found) -> Parts:
    """Right after a lunar date, it only names that: 农历八月十五中秋节."""
    names_it = parts.follows(found, f"(?:{_LUNAR}{zh.SMALL}|[正腊])月{_DAY}|月{_LUNAR_DAY}")
    is_counted_from = re.match("[之的]?[前后]", found.string[found.end() :])  # 腊月三十春节前一天
    return (parts.Mark.FILLER if names_it and not is_counted_from else parts.CalendarDay(DayRule(Festival(name))),)


def _lunar(month: int | None, day: int, *, leap: bool = False) -> parts.CalendarDay:
    return parts.CalendarDay(DayRule(LunarDate(month, day, leap)))


_LUNAR = "(?:[农阴旧老古夏]历的?)"
_MONTH_NAMES = {"正": 1, "元": 1, "冬": 11, "腊": 12, "臘": 12}
_MONTH = rf"(?P<leap>[闰閏])?(?P<month>{any_of(_MONTH_NAMES)}|{zh.SMALL})月份?的?"
# Only a lunar month has a 初八 or a 廿一. In 十五8点 and 二十八点, the hour is not part of the day.
_LUNAR_DAY = r"(?:初[一二三四五六七八九十]|[廿卄][一二三四五六七八九]?|卅)"
_DAY = (
    rf"(?:{_LUNAR_DAY}|[二三]?十[一二三四五六七八九]?|[一二三四五六七八九]|初?\d\d?(?!\d)|最后一天)(?![点时:月])[日号]?"
)
_DAYS = rf"(?P<days>{_DAY}(?:{zh.AND}?{_DAY}){{0,5}})(?:那天|当天)?"
_YEAR = r"(?:(?P<every>每年|每逢)|(?P<year>\d{4})年|(?P<ahead>[今明后])年)?的?"


def _day_number(text: str) -> int:
    if text == "最后一天":
        return 30
    return zh.number(re.sub("[廿卄]", "二十", text.strip("初日号")).replace("卅", "三十"))


def _chinese_date(found: Found) -> Parts | None:
    fields = found.groupdict()
    name = fields.get("month")
    if not re.search(f"{_LUNAR}|[正冬腊臘闰閏]|大年|{_LUNAR_DAY}", found[0]):
        return None  # 八月十五 alone is 15 August, and 3月初5号 is early in March
    if re.fullmatch("[廿卄].?号", found[0]) or re.match("分钟|个?小时", found.string[found.end() :]):
        return (parts.Vague.TIME,)  # some dialects say 廿 for any twenty
    if re.match("(?:每个?|\\d+)月初.(?:号|天(?!气)|定[要得记])", found.string[found.start() :]):
        return (parts.Vague.TIME,)  # 月初 may be the word, and the number start another
    month = (_MONTH_NAMES.get(name) or zh.number(name)) if name else 1 if "大年" in found[0] else None
    days = [_lunar(month, _day_number(day), leap=bool(fields.get("leap"))) for day in re.findall(_DAY, found["days"])]
    return *_which_year(fields), *days


def _which_year(fields: dict[str, str | None]) -> Parts:
    if year := fields.get("year"):
        return (parts.Year(int(year)),)
    if ahead := fields.get("ahead"):
        return (parts.Relative("year", "今明后".index(ahead)),)
    return (parts.Mark.EVERY,) if fields.get("every") else ()


def _chinese_workday(found: Found) -> Parts:
    place = -1 if found["last"] else zh.number(found["n"] or "1") * (-1 if found["back"] else 1)
    return parts.Nth((place,), None), *([_CHINA] if found["official"] else [])


def _chinese_ahead(found: Found) -> Parts:
    count = found.groupdict().get("n")
    if count and zh.length(f"{count}天") is None:
        return (parts.Vague.TIME,)  # 两三个
    ahead = zh.number(count) if count else found[0].count("下")
    return (parts.WorkingDay(ahead, _CHINA.country if found["official"] else None),)


_WORKDAY = "(?P<official>法定的?|国家)?(?:工作日|上班日)"

CHINESE = [
    words(
        "(?:除夕|大年)夜(?:晚上?|里)?|除夕(?=[0零]点)",
        parts.CalendarDay(DayRule(Festival("spring-festival-eve"))),
        parts.Period.EVENING,
        trust=parts.Trust.NOUN,
    ),
    *_festivals(
        {
            "spring-festival": "春节|农历新年",
            "lantern-festival": "元宵节?",
            "qingming": "清明节?",
            "dragon-boat": "端午节?",
            "qixi": "七夕(?:情人)?节?|中国情人节",
            "ghost-festival": "中元节",
            "mid-autumn": "中秋节?",
            "double-ninth": "重[阳陽]节?",
            "winter-solstice": "冬至",
            "laba": "[腊臘]八节?",
            "spring-festival-eve": "除夕|大?年三十",
        },
        _LUNAR + "?(?:{})(?:那天|当天)?",
    ),
    words("小年夜?(?:那天|当天)?(?![轻糕])", parts.Either(((_lunar(12, 23),), (_lunar(12, 24),)))),  # north, and south
    rule(rf"{_LUNAR}{_YEAR}{_MONTH}{_DAYS}", _chinese_date),
    rule(rf"{_MONTH}{_DAYS}", _chinese_date),
    rule(rf"大年(?={_LUNAR_DAY}|十五){_DAYS}", _chinese_date),
    rule(rf"(?:{_LUNAR}(?P<every>每个?月|每逢)?的?|(?={_LUNAR_DAY}))(?<!月初){_DAYS}", _chinese_date, parts.Trust.NOUN),
    rule(rf"(?P<every>每个?月|每?逢)的?(?:{_LUNAR}|(?=初[一二三四五六七八九十])){_DAYS}", _chinese_date),
    rule(rf"(?:(?P<last>最后一)|(?P<back>倒数)?第(?P<n>{zh.SMALL})|首|头一)个?{_WORKDAY}", _chinese_workday),
    rule(
        rf"(?:假期|长假)?[之以过]?后的?(?:第(?P<n>{zh.SMALL})|首|头一)个?{_WORKDAY}",
        lambda m: (parts.WorkingDay(zh.number(m["n"] or "1"), _CHINA.country, after=True),),
    ),
    rule(rf"下{{1,2}}一?个?{_WORKDAY}", _chinese_ahead),
    rule(rf"(?:再?过)?(?P<n>{zh.NUMBER})个{_WORKDAY}[之以]?后", _chinese_ahead),
    rule(rf"再?过(?P<n>{zh.NUMBER})个{_WORKDAY}", _chinese_ahead),
    words("(?:调休|补班)(?:上班|补班)?(?:的?(?:日子?|那天|时候?))?也(?:要|算|得|一样)?(?:提醒我?|叫我?)?", _CHINA),
    words(f"大小周的?(?={zh.NAMED_WEEKDAY})", parts.Interval(parts.ONE_WEEK * 2)),
]


def _english_date(found: Found) -> Parts:
    fields = found.groupdict()
    month = en.number(fields["month"]) if fields["month"] else None
    days = re.findall(_EN_DAY, found["days"])
    every = [parts.Mark.EVERY] if fields.get("every") else []
    return *every, *(_lunar(month, 30 if day == "last" else en.number(day), leap=bool(fields["leap"])) for day in days)


_EN_DAY = rf"(?:{en.ORDINAL}|last)"

ENGLISH = [
    *_festivals(
        {
            "spring-festival-eve": "(?:chinese|lunar) new year(?:'?s)? eve|spring festival eve|chuxi",
            "spring-festival": "(?:chinese|lunar) new year(?:'?s day)?|spring festival",
            "lantern-festival": "lantern festival",
            "qingming": "(?:qing ?ming|ching ming|tomb[ -]sweeping)(?: festival| day)?",
            "dragon-boat": "dragon[ -]boat festival|duanwu(?: festival)?",
            "qixi": "qixi(?: festival)?|chinese valentine'?s day",
            "ghost-festival": "(?:hungry )?ghost festival",
            "mid-autumn": "mid[ -]?autumn(?: festival| day)?|moon(?:cake)? festival",
            "double-ninth": "(?:double[ -]ninth|chongyang)(?: festival)?",
            "winter-solstice": "winter solstice|dongzhi(?: festival)?",
            "laba": "laba(?: festival)?",
        },
        "(?:on )?(?:the )?(?:next )?(?:{})",
    ),
    rule(
        rf"(?:on )?(?:the )?(?P<days>{_EN_DAY}(?:(?:,| and) (?:the )?{_EN_DAY}){{0,5}})(?: days?)? of "
        rf"(?:(?P<every>every|each)|the(?P<leap> leap)?(?: (?P<month>{en.ORDINAL}))?) lunar month",
        _english_date,
    ),
    rule(
        r"(?:on )?lunar (?P<leap>leap )?(?P<month>\d\d?)[-/](?P<day>\d\d?)",
        lambda m: (_lunar(int(m["month"]), int(m["day"]), leap=bool(m["leap"])),),
    ),
    rule(
        rf"(?:on )?(?:the )?(?:(?P<n>{en.ORDINAL})[ -](?:to[ -])?last|penultimate) {en.WORKDAY}",
        lambda m: (parts.Nth((-en.number(m["n"] or "2"),), None),),
    ),
    words(rf"(?:on )?(?:the )?next {en.WORKDAY}", parts.WorkingDay(1)),
    rule(
        rf"(?:in|after) (?P<n>{en.NUMBER}|a) {en.WORKDAY}s?(?:'? time| from (?:now|today))?"
        rf"|(?P<m>{en.NUMBER}) {en.WORKDAY}s? (?:from (?:now|today)|later)",
        lambda m: (parts.WorkingDay(1 if m["n"] == "a" else en.number(m["n"] or m["m"])),),
    ),
    words(
        rf"(?:{en.NUMBER}|a) {en.WORKDAY}s? (?:before|after|from|prior|ahead|in advance|earlier|sooner)",
        parts.Vague.TIME,
    ),
    words(
        "(?:on )?(?:(?:black|good) friday|(?:easter|palm|cyber) (?:sun|mon)day)"
        r"|(?:^|(?<=me ))(?:easter|thanksgiving)(?= at \d)",
        parts.Vague.TIME,
        trust=parts.Trust.NOUN,
    ),
    words(
        "(?:every|each) (?:other|second)(?= weekend)|(?:on )?alternat(?:e|ing)(?= weekends)",
        parts.Interval(parts.ONE_WEEK * 2),
    ),
    rule(
        "of the week",
        lambda m: (parts.Interval(parts.ONE_WEEK),) if parts.follows(m, rf"{_EN_DAY} {en.WORKDAY} ") else None,
    ),
]
