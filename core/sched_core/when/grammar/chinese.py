"""Chinese times, days, repetition and bounds. The longest match wins, then the earliest rule."""

import re
from collections.abc import Callable

from sched_core.when.grammar.chinese_words import (
    LENGTH, NUMBER, NUMERAL, SMALL, UNITS, WEEK, WEEKDAYS, length, number,
)
from sched_core.when.grammar.parts import (
    ONE_DAY, ONE_HOUR, ONE_MONTH, ONE_QUARTER, ONE_WEEK, WEEKEND, WORKING_WEEK, Clock, Count, Day, Frequency,
    Interval, Lasting, Length, Mark, Minutes, MonthDays, Months, Nth, Offset, Part, Period, Relative, Shift, Trust,
    Vague, Weekdays, Workdays, Year,
)
from sched_core.when.grammar.rules import Found, Parts, any_of, follows, rule, words

_PERIODS = {
    name: period
    for names, period in {
        "凌晨": Period.SMALL_HOURS,
        "早上 上午 早晨 清晨 清早 一早 一大早 早间 晨间": Period.MORNING,
        "中午 正午 晌午 午间": Period.NOON,
        "下午 午后": Period.AFTERNOON,
        "傍晚 黄昏": Period.DUSK,
        "晚上 晚间 夜里 夜间 夜晚 深夜 半夜": Period.EVENING,
    }.items()
    for name in names.split()
}
_SHORT_PERIODS = {"早": Period.MORNING, "晨": Period.MORNING, "晚": Period.EVENING, "夜": Period.EVENING}
_DAYS_AHEAD = {"大前": -3, "前": -2, "昨": -1, "今": 0, "明": 1, "后": 2, "大后": 3, "大大后": 4}
_YEARS_AHEAD = {"去": -1, "今": 0, "明": 1, "后": 2}
_HOLIDAYS = {
    "元旦": (1, 1), "情人节": (2, 14), "妇女节": (3, 8), "劳动节": (5, 1), "儿童节": (6, 1), "教师节": (9, 10),
    "国庆节": (10, 1), "双十一": (11, 11), "双11": (11, 11), "平安夜": (12, 24), "圣诞节": (12, 25),
}

_EVERY = "每(?:间?隔|过)?"
_CYCLE = rf"(?P<unit>秒钟?|分钟|小时|钟头|天|日|{WEEK}|月|年)"
_WHICH = "(?P<which>这|本|下{1,3}|上{1,2})一?个?"
_DAY_NAME = "[一二三四五六日天七1-7]"
_NAMED_WEEKDAY = rf"{WEEK}(?:{_DAY_NAME}(?!次|遍)|末)"
_AND = "(?:[、,和与及/]|以及)"
_TO = "[-~到至]"
# 周一三五 runs on only where a time or the end of the phrase comes next: in 周五三楼, 三 is a floor.
_WEEKDAY_LIST_ENDS = rf"(?=$|[, )的都各早晚上下中凌傍每提叫除不]|{SMALL}[点时:])"
_MORE_WEEKDAYS = rf"(?:(?:{_AND}?[二三四五六日天]|{_AND}[1-7一]){{1,6}}?(?![二三四五六日天]?[点时:十\d]|{_AND}{_DAY_NAME}(?![点时:十\d]))|(?:{_AND}?[二三四五六日天]){{1,6}}){_WEEKDAY_LIST_ENDS}"
_COUNTED_THING = "(?![个位名份杯片粒颗件张条本块元斤克米楼号层岁人次遍组道篇页月天日周年点时%]|公[里斤]|毫升|分钟|小时)"
_MINUTE = (
    rf"(?:(?P<half>半)(?!小时|个)|过?(?P<quarters>[一三13])刻钟?|[过零]?(?P<minute>{SMALL})分(?![析享类配发组])钟?"
    rf"(?:(?P<second>{SMALL})秒)?|(?P<bare>\d\d(?!\d)|[二三四五]?十[一二三四五六七八九]?+|[零〇][一二三四五六七八九]){_COUNTED_THING})"
)
_NOT_A_DATE = "(?!楼|线|门|厅|机|床|房|馆|桌|位|车|仓|窗口|电池|会议室|教室|服务器|站台|节点|文件|选手|柜)"
_LATER = "(?:[之以过]?后)"


def _measured(make: Callable[[Length], Part]) -> Callable[[Found], Parts]:
    return lambda found: (Vague.TIME if (measure := length(found["n"])) is None else make(measure),)


def _clock(found: Found) -> Parts:
    fields = found.groupdict()
    minute = number(fields.get("minute") or fields.get("bare") or "0")
    minute += 30 * bool(fields.get("half")) + 15 * number(fields.get("quarters") or "0")
    clock = Clock(
        number(found["hour"]),
        -minute if "差" in found[0] else minute,
        number(fields.get("second") or "0"),
        literal=found["hour"].startswith("0") or "时" in found[0],
    )
    return (clock,)


def _ahead(which: str) -> int:
    return which.count("下") - which.count("上")


def _weekdays(found: Found) -> Parts:
    return (Weekdays(tuple(WEEKDAYS[name] for name in re.findall(_DAY_NAME, found["days"]))),)


def _weekday_range(found: Found) -> Parts:
    return Weekdays((WEEKDAYS[found["a"]],)), Mark.TO, Weekdays((WEEKDAYS[found["b"]],))


def _frequency(found: Found) -> Parts:
    unit, runs = UNITS[found["unit"]], number(found["runs"])
    return (Interval(unit * (1 / runs)),) if unit.seconds and runs else (Interval(unit), Frequency(runs))


def _nth(found: Found) -> Parts:
    places = re.findall(rf"最后|第{SMALL}|(?<=[、和]){SMALL}|首|头", found["places"])
    named = {"最后": -1, "首": 1, "头": 1}
    values = tuple(named.get(place) or number(place.removeprefix("第")) for place in places)
    return (Nth(values, WEEKDAYS.get(found["day"])),)


def _holiday(found: Found) -> Parts:
    month, day = _HOLIDAYS[found["name"]]
    return Months((month,)), MonthDays((day,))


def _days_of_month(found: Found) -> Parts:
    return (MonthDays((number(found["day"]),)),)


def _short_date(found: Found) -> Parts | None:
    month, day = int(found["month"]), int(found["day"])
    return (Months((month,)), MonthDays((day,))) if month <= 12 else None


RULES = [
    # Clock times
    rule(rf"(?P<hour>{SMALL})[点时](?:钟|整)?{_MINUTE}", _clock),
    rule(rf"(?P<hour>{SMALL})(?:点钟|[点时]整)", _clock),
    rule(r"(?P<hour>\d{1,3})[点时]", _clock),
    rule(rf"(?P<hour>{SMALL})(?:点|时(?![间候刻]))", _clock, Trust.NOUN),
    rule(rf"(?P<hour>{SMALL})点差(?:(?P<quarters>[一1])刻|(?P<minute>{SMALL})分?钟?)", _clock),
    rule(rf"差(?:(?P<quarters>[一1])刻|(?P<minute>{SMALL})分钟?)(?P<hour>{SMALL})点", _clock),
    rule(rf"(?P<hour>{SMALL})(?=(?:(?:{_TO}|{_AND}){SMALL}){{1,6}}[点时])", _clock),
    words(rf"{SMALL}点(?:多(?![喝吃看做穿带运休])钟?|几分|\d(?![\d个]|{_COUNTED_THING[3:-1]}))|[一两三四五六七八九][二两三四五六七八九十]点", Vague.TIME),
    words("(?:午夜|子夜)(?:12点|十二点|[0零]点)?(?![\\d一二两三半])", Clock(0, literal=True, midnight=True)),
    words("午夜", Period.EVENING),
    rule(any_of(_PERIODS), lambda m: (_PERIODS[m[0]],)),
    rule(rf"[早晚](?={SMALL}[点时:]|\d\d?{_TO})", lambda m: (_SHORT_PERIODS[m[0]],)),
    words("早晚", Period.MORNING, Period.EVENING, trust=Trust.NOUN),
    words("(?:每个?|每逢|逢)整点", Interval(ONE_HOUR), Minutes((0,))),
    words("整点", Minutes((0,))),
    words("(?:每个?|每逢|逢)?半点", Minutes((30,))),
    rule(rf"第?(?P<n>{SMALL})分钟?", lambda m: (Minutes((number(m["n"]),)),) if follows(m, r"每个?小时的?(?:第?\d+分钟?[和、,])*") else None),
    rule(rf"每个?小时的?(?=第?{SMALL}分)", lambda _: (Interval(ONE_HOUR),)),
    # Offsets
    rule(rf"(?:再?过|再?等)?(?P<n>{LENGTH})(?:左右)?{_LATER}", _measured(Offset)),
    rule(rf"(?:再?过|再等|等|倒计时|计时)个?(?P<n>{LENGTH})", _measured(Offset)),
    rule(rf"(?P<n>{LENGTH})[之以]?前", _measured(lambda n: Offset(n * -1))),
    rule(rf"(?:提前|提早|之?前)(?P<n>{LENGTH})", _measured(lambda n: Shift(n, -1))),
    rule(rf"之?后(?P<n>{LENGTH})", _measured(lambda n: Shift(n, 1))),
    words("的?这个?时候|的?这个点|的?此时|的?同一时间|的今天", Offset(Length())),
    # Repetition
    words("每?隔一?[天日](?:一次)?", Interval(ONE_DAY * 2)),
    words(rf"每?隔一?个?{WEEK}(?!{_DAY_NAME}(?![点次]))|每?隔(?={_NAMED_WEEKDAY})|每?双周(?!会|报)", Interval(ONE_WEEK * 2)),
    words(rf"每(?:隔?[两二2]|隔一)个?(?={_NAMED_WEEKDAY})", Interval(ONE_WEEK * 2)),
    rule(rf"(?:{_EVERY}|间?隔)(?P<n>{LENGTH})", _measured(lambda n: Interval(n, counted=True))),
    rule(rf"(?P<n>{LENGTH})[一1][次回遍]", _measured(lambda n: Interval(n, counted=True))),
    rule(rf"(?P<n>{LENGTH})(?=[^\d,。]{{1,6}}[一1][次回遍])", _measured(lambda n: Interval(n, counted=True)), Trust.NOUN),
    rule(rf"每一?个?(?!{_NAMED_WEEKDAY}){_CYCLE}", lambda m: (Interval(UNITS[m["unit"]]),), Trust.NOUN),
    rule(rf"(?:每个?|一个?){_CYCLE}(?P<runs>{SMALL})[次遍]", _frequency),
    words("天天", Interval(ONE_DAY)),
    rule("每(?P<period>[早晚夜晨])[上晨间里]?", lambda m: (Interval(ONE_DAY), _SHORT_PERIODS[m["period"]])),
    words("每一?个?季度?", Interval(ONE_QUARTER, quarters=True)),
    words("每逢|每到|逢|每一?个?", Mark.EVERY),
    # Named days
    rule(rf"(?P<day>{any_of(_DAYS_AHEAD)})(?:天|日|儿个?)", lambda m: (Day(_DAYS_AHEAD[m["day"]]),)),
    rule("(?P<day>[今明昨后])(?P<period>[早晚夜晨])[上晨间里]?", lambda m: (Day(_DAYS_AHEAD[m["day"]]), _SHORT_PERIODS[m["period"]])),
    rule(rf"(?P<name>{any_of(_HOLIDAYS)})(?:那天|当天)?", _holiday, Trust.NOUN),
    # Weeks
    rule(rf"{WEEK}(?P<days>{_DAY_NAME}{_MORE_WEEKDAYS})", _weekdays),
    rule(rf"{WEEK}(?P<days>[一二三四五六日天七]|[1-7]|135|246)", _weekdays),
    rule(rf"{WEEK}(?P<a>{_DAY_NAME}){_TO}(?P<b>{_DAY_NAME})(?![点月号])", _weekday_range),
    words("周末|双休日?", Weekdays(WEEKEND)),
    words("工作日|平日|上班日", Weekdays(WORKING_WEEK)),
    words("法定的?工作日|国家工作日", Mark.EVERY, Workdays("CN")),
    words("(?:跳过|除了?|不含|不包括|排除)(?:法定)?节假日(?:[以之]?外)?|(?:法定)?节假日(?:除外|跳过|不(?:提醒|发|用|要|执行|运行)?)|(?:含|包括|包含)(?:调休|补班)日?", Workdays("CN")),
    rule(rf"{_WHICH}(?:(?={_NAMED_WEEKDAY})|{WEEK})", lambda m: (Relative("week", _ahead(m["which"])),)),
    words(rf"{_WHICH}周末", Vague.TIME),
    # Dates
    rule(rf"{_WHICH}月份?", lambda m: (Relative("month", _ahead(m["which"])),)),
    rule("(?P<year>[去今明后])年", lambda m: (Relative("year", _YEARS_AHEAD[m["year"]]),)),
    rule(rf"(?P<year>\d{{4}}|[二一]{NUMERAL}{{3}}|[2-9]\d(?=年{SMALL}月))年", lambda m: (Year(n if (n := number(m["year"])) > 99 else 2000 + n),)),
    rule(rf"(?P<month>{SMALL})(?:月份?|(?=(?:(?:{_TO}|{_AND}){SMALL}){{1,11}}月))", lambda m: (Months((number(m["month"]),)),)),
    words("元月", Months((1,))),
    rule(rf"(?P<day>{SMALL})[号日]{_NOT_A_DATE}", _days_of_month),
    rule(rf"(?P<day>{SMALL})(?=(?:(?:{_TO}|{_AND}){SMALL}){{1,10}}[号日])", _days_of_month),
    rule(rf"(?<=月)(?P<day>{SMALL})(?=$|[ ,早晚上下中凌提])", _days_of_month),
    rule(r"(?P<month>\d\d?)(?:[./-](?=\d+[号日])|/|[.-](?=\d+(?:[早晚上下中凌]| \d)))(?P<day>\d\d?)[号日]?", _short_date, Trust.NOUN),
    words("(?:月|(?<=[月度季]))[底末尾](?:最后一天)?|最后[一1]?[天日]", MonthDays((-1,))),
    words(rf"(?:月|(?<=[月度季]))初(?!{SMALL})|第[一1]天|首日", MonthDays((1,))),
    words(rf"月初(?={SMALL}[号日])", Mark.FILLER),
    words(r"(?:月|(?<=[月度季]))初(?=\d\d?[点时:])", MonthDays((1,))),
    rule(rf"倒数第(?P<day>{SMALL})[天日]", lambda m: (MonthDays((-number(m["day"]),)),)),
    words("(?:年|(?<=年))[底末]|(?<=年)的?最后一天", Months((12,)), MonthDays((-1,))),
    words("(?<=年)的?第一天", Months((1,)), MonthDays((1,))),
    rule(rf"(?P<places>(?:第{SMALL}|最后一|首|头一)个?(?:{_AND}(?:第?{SMALL}|最后一)个?){{0,4}})(?:{WEEK}(?P<day>{_DAY_NAME})|工作日)", _nth),
    # Bounds
    words("自?从|自", Mark.FROM),
    words("开始|起(?![床来飞身草步])", Mark.ONWARDS),
    words("从?(?:现在|即日|此刻)(?:开始|起)|从现在", Mark.FILLER),
    words("(?:[到至~-]|--)(?:次日|第二天)?|和(?=[^,。]{1,12}之间)", Mark.TO),
    words("一?直到|直至|截[止至](?:日期|时间)?[到至为是]?|持续到|(?<=,)到|[到至](?=[^,。]{1,16}(?:为止|截止|结束|停止))", Mark.UNTIL),
    words("除了?|除去|除开|不含|不包括|排除|跳过", Mark.EXCEPT),
    words("除外|跳过|(?:不用|不要|不必|不|别)(?:提醒我?|叫我?|发送?|执行|运行|跑|推送)?了?(?=$|[,。)])|休息(?=$|[。)])", Mark.EXCEPTED),
    rule(rf"(?:持续|连续|连着|为期|坚持|一?共|总共)(?:提醒我?|执行)?(?P<n>{LENGTH})", _measured(Lasting)),
    rule(rf"(?:接下来|未来|今后|往后)的?(?P<n>{LENGTH})[内里]?", _measured(Lasting)),
    rule(rf"(?:一?共|总共|总计|最多|重复|连续|只|仅)(?:提醒我?|执行|运行|发送?|跑)?(?P<n>{NUMBER})[次遍](?:就行|即可)?", lambda m: (Count(number(m["n"])),)),
    rule(rf"(?:提醒|执行|运行)?(?P<n>{NUMBER})次后?(?:就?停止?|结束|为止)", lambda m: (Count(number(m["n"])),)),
    rule(rf"(?:(?<=,)(?:提醒|执行|运行))?(?!一次|1次)(?P<n>{NUMBER})次", lambda m: (Count(number(m["n"])),) if follows(m, "[,我时钟秒]") else None),
    words("左右|前后|整(?![理合改个体])|准时|的时候|时分|之间|期间|为止|止(?!损|盈|痛)|[以之]?外(?![卖出语])|各?[一1]次|都|各(?=提|发|叫)|(?:结束|截止|停止)(?=$|[,。])|当天|那天", Mark.FILLER),
    # Words that must not be passed over
    words("[之以]前|[之以]后|前(?![往台端去进面来三五十\\d])|后(?![台端勤续面])|[之以]?内(?![部容存网测])", Mark.BEHIND),
    words("或者?|还是|要么|不对|改成", Mark.OR),
    words(rf"(?:每?隔?|过)(?:[十好]?几|数)十?个?(?:分钟|小时|天|日|{WEEK}|月|年)|{NUMBER}个?多(?:分钟|小时|天|月)|(?:每?隔?|过)?{NUMBER}{_TO}{LENGTH}|{NUMBER}个工作日|{LENGTH}[之以]?内", Vague.TIME),
    words(rf"[农阴旧]历|[正腊]月|初{SMALL}|春节|除夕|元宵节?|清明节?|端午节?|中秋节?|七夕|重阳节?|(?:法定)?节假日|休息日|交易日|非工作日|[单双]数?[日号月]|单周|[上中下]旬|月中(?!午)|年[初中]|[这下上本]个?季度|第{SMALL}周|{WEEK}[八九几]|几点|隔月|每隔一个月|每隔|白天|(?:工作|上班|营业|交易)时[间段]", Vague.TIME),
    words("[早晚]一?[点些]儿?(?=再?(?:提醒|叫|喊|通知))|[早晚]些时候|[等待过]一?会儿?|一会儿?|稍后|改天|有空", Vague.TIME),
    words("(?:[早午晚中][饭餐]|吃完?饭|[饭餐]|[上下]班|[上下]课|放学|睡觉?|起床|[开收]盘|日[出落]|天[黑亮])(?:[之以]?[前后]|的?时候?)|临睡前?", Vague.EVENT),
    rule(LENGTH, lambda m: (Lasting(n),) if (n := length(m[0])) else None, Trust.NUMBER),
    # Words that only look like times
    words(rf"下午茶|[早晚]一点|[快慢多少好有差]一点|一点[点儿]|一下(?!午)|三点水|每日(?:一[句词题言]|站会|总结|简报|新闻|报告)|{SMALL}点(?:建议|意见|要求|理由|原因|看法)|[早晚]间新闻|今日(?:头条|热点|新闻|要闻|待办|天气|总结)"),
]
