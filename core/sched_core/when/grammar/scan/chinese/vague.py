"""Chinese time words that name no exact time, and words that only look like times."""

import re

from sched_core.when.grammar import parts
from sched_core.when.grammar.parts import Found, Parts, follows, rule, words
from sched_core.when.grammar.scan.chinese.clocks import may_be_a_date
from sched_core.when.grammar.scan.chinese.days import EDGE_ENDS
from sched_core.when.grammar.scan.chinese.words import (
    A_DAY,
    A_REQUEST,
    AFTER_QI,
    HALF_OF_DAY,
    LENGTH,
    NAMED_WEEKDAY,
    NUMBER,
    SMALL,
    TO,
    WEEK,
    number,
)
from sched_core.when.grammar.scan.compounds import GREETING

_HOLIDAY_ENDS = "(?:国庆|春节|过年|五一|劳动)节?(?:假期|长假)?(?:结束|过完)"  # each lasts some days
_USUALLY = dict.fromkeys(("起床", "早饭", "早餐", "上班", "开盘"), (parts.Period.MORNING, range(5, 12)))
_USUALLY |= dict.fromkeys(("下班", "放学", "收盘"), (parts.Period.AFTERNOON, range(2, 9)))
_A_LEAD = re.compile(f"(?<=[前后]){LENGTH}{A_REQUEST}")


def _date_or_clock(found: Found) -> Parts:
    first, second = int(found["hour"]), int(found["minute"])
    clock = parts.Clock(first, second, literal=found[0][0] == "0", digital=True)
    if may_be_a_date(found):
        return (parts.Either(((parts.Months((first,)), parts.MonthDays((second,))), (clock,))),)
    return (clock if first < 24 and second < 60 else parts.Vague.TIME,)


def _with_a_lead(found: Found) -> Parts | None:
    """Whose is the hour before it? If it is the occasion's, there is no part here, and the lead time is read."""
    if follows(found, rf"{SMALL}[点:].*[^\d:点]{SMALL}[点:].*"):
        return (parts.Vague.TIME,)  # there are two
    name = found[0].rstrip("之以前后")
    is_named_again = follows(found, rf"[点半分\d]\w{{0,3}}{name}\w{{0,3}},?")  # 12点吃饭，饭前半小时
    has_a_round_hour = follows(found, "(?:点半?|:[03]0)聚?")  # 6点下班前10分钟; the 餐 of 聚餐 is an event too
    if is_named_again or (has_a_round_hour and not re.fullmatch("[早午晚中]?[饭睡]|.[餐盘]", name)):
        return None
    # The reminder's own, in 14:50收盘前10分钟 and 7点饭前半小时; or another event's, which is refused: 9点上班，下班前.
    return (parts.Vague.EVENT if follows(found, r"[点半分钟整\d十],?") else parts.Vague.TIME,)


def _occasion(found: Found) -> Parts | None:
    """Between a day and its hour it adds nothing, but for the half of the day: 每天下班后6点半."""
    if _A_LEAD.match(found.string, found.end()) and follows(found, f"{SMALL}[点:].*"):
        return _with_a_lead(found)
    clock = re.match(rf"(?P<half>{HALF_OF_DAY})?(?!0)(?P<hour>{SMALL})[点:]", found.string[found.end() :])
    if not (clock and follows(found, f"{A_DAY}|每天|工作日")):
        return (parts.Vague.EVENT,)
    if clock["half"] or number(clock["hour"]) > 12:
        return (parts.Mark.FILLER,)
    period, hours = _USUALLY.get(found[0][:2], (parts.Vague.EVENT, range(0)))
    return (period if number(clock["hour"]) in hours else parts.Vague.EVENT,)


RULES = [
    # Words that must not be passed over
    words("(?<=[节旦秋午明])前夕", parts.Vague.TIME),
    words("(?<![然最目随])[之以]?[前后](?=(?:记得)?(?:提醒|叫我))", parts.Vague.TIME),
    words(
        "[之以]前|[之以]后(?!天)|前(?![往台端去进面来任门海辈列三五十\\d])|后(?![台端勤续面厨院])|[之以]?内(?![部容存网测科衣训审])",
        parts.Mark.BEHIND,
    ),
    words("或者?|还是|要么|不对|(?<=[点半分号])[哦啊噢]不|改成", parts.Mark.OR),
    words("(?<!是)不是(?=[^,是]{2,12},?而?是)", parts.Mark.FILLER),
    rule("而?是", lambda m: (parts.Mark.OR,) if follows(m, "(?<!是)不是[^,是]+,?") else None),
    words(
        rf"(?:每?隔?|过)(?:[十好]?几|数)十?个?(?:分钟|小时|天|日|{WEEK}|月|年)|{NUMBER}个?多"
        rf"(?:分钟|小时|天|月)|(?:每?隔?|过)?{NUMBER}{TO}{LENGTH}|{LENGTH}[之以]?内"
        rf"|(?!一个工作日(?:[早晚上下中]|{SMALL}[点:])){NUMBER}个工作日",
        parts.Vague.TIME,
    ),
    words(
        rf"[农阴旧]历|[正腊]月|初{SMALL}|春节|除夕|元宵节?|清明节?|端午节?|中秋节?|七夕|重阳节?"
        rf"|(?:法定)?节假日|休息日|交易日|非工作日|[单双]数?[日号月]|(?<![账订菜清名歌表])单周|[上中下]旬|月中(?!午)|年[初中]"
        rf"|[这下上本]个?季度|第{SMALL}周|{WEEK}[八九几]|(?<=周)[八九](?![点时十月号])|几点|大?年三十"
        rf"|第二天|次日"
        rf"|[下上]一?个工作日|隔月|每隔一个月|每隔|白天|(?:工作|上班|营业|交易)时[间段]",
        parts.Vague.TIME,
    ),
    words(
        rf"倒数第{SMALL}个?{NAMED_WEEKDAY}|最后(?![一1][天日]|[一1]个?{NAMED_WEEKDAY}){SMALL}个?(?:天|{WEEK})"
        rf"|(?:假期|长假)(?:的|后)?(?:最后一天|第{SMALL}天)|第(?![一1]天){SMALL}天|那个?{WEEK}(?=的|{WEEK})",
        parts.Vague.TIME,
    ),
    words(f"(?<=[到至]){_HOLIDAY_ENDS}|{_HOLIDAY_ENDS}(?=[之以]?后?(?:每|再?提醒|叫我))", parts.Vague.TIME),
    # Days that are counted in a quarter, or from a holiday of unknown length
    words(
        rf"季度(?:[底末]|初{EDGE_ENDS}|的?(?:最后一天|第[一1]天))|(?<=[度季])的?(?:第[二三23]个|末|最后一个)月"
        rf"|(?:假期|长假|放假)之?[前后]{LENGTH}|{NUMBER}{TO}{NUMBER}个工作日"
        rf"|(?<![然最以之今往])之?[前后]的?(?:第{SMALL}|一|那|最后一)个{NAMED_WEEKDAY}",
        parts.Vague.TIME,
    ),
    words(rf"(?<![下上本这])每?{WEEK}(?:初|中(?!午))(?={HALF_OF_DAY}|{SMALL}[点:])", parts.Vague.TIME),
    words(rf"(?<=月)剩[下余]的(?={NAMED_WEEKDAY})", parts.Vague.TIME),
    # The solar terms, and other names that stand where a day would
    words(
        "(?:立[春夏秋冬]|[春秋]分|夏至|[大小][暑寒]|惊蛰|谷雨|芒种|处暑|[白寒]露|霜降|[头初中末]伏|节气|过年|双十二|上[班学]的日子)"
        f"(?=[那当]天|{HALF_OF_DAY}|{SMALL}[点:])",
        parts.Vague.TIME,
    ),
    words(r"^\d\d?-\d\d?(?=[^\d点时:每号日天]+$)", parts.Vague.TIME),  # a date, or some hours
    rule(rf"(?:^|(?<=[,你]))(?P<hour>\d\d?)\.(?P<minute>\d\d)分?(?={A_REQUEST})", _date_or_clock),
    words("[早晚]一?[点些]儿?(?=再?(?:提醒|叫|喊|通知))|[早晚]些时候|改天", parts.Vague.TIME),
    rule(
        rf"(?:[等待过]一?会儿?|一会儿?|稍后)(?P<clock>(?=你|[帮给]我|,?(?:[上中下]午|晚上)?{SMALL}[点:]))?",
        lambda m: (parts.Vague.EVENT,) if m["clock"] is None else (),  # 待会儿九点 is nine o'clock
    ),
    # Right before a clock time, a meal or bedtime only tells the half of the day.
    words(f"(?:晚[饭餐][之以]?[前后]|(?<![午晚上])睡觉?前)(?!一点[^钟半提叫])(?=,?{SMALL}[点:])", parts.Period.EVENING),
    words(f"[午中][饭餐][之以]?后(?=,?{SMALL}[点:])", parts.Period.AFTERNOON),
    rule(
        "(?:[早午晚中][饭餐]|吃完?饭|[饭餐]|[上下]班|[上下]课|放学|睡觉?|起床|[开收]盘|日[出落]|天[黑亮])"
        f"(?:[之以]?[前后](?!天(?:{HALF_OF_DAY}|{SMALL}[点:]|提醒))|的?时候?|(?=提醒|叫我))|临睡前?|(?<!没)有空",
        _occasion,
    ),
    words(f"每周一起(?![{AFTER_QI}每至到])", parts.Vague.TIME),  # together each week, or from Monday
    # Minutes, or so many of that unit: 8点30天猫抢购, 9点20周产检
    words(f"{SMALL}点[1-5][05](?!{NAMED_WEEKDAY})[周天年](?![后内会报例气年岁])", parts.Vague.TIME),
    # 下周三点 is three o'clock next week as much as it is next Wednesday.
    words(rf"{WEEK}[一二三四五六1-7]点(?=$|[半钟整的,]|提醒|[叫喊]|{SMALL}分)", parts.Vague.TIME),
    words(
        f"(?!一三五|二四六)[一二三四五][二三四五六]{{1,3}}(?={HALF_OF_DAY})", parts.Vague.TIME
    ),  # weekdays, or a date
    # An unknown word that ends like a day or a part of one, right before a clock time: 后晌3点
    words(rf"[昼晌宿晨夜朝午](?={SMALL}[点:])", parts.Vague.TIME),
    # Words that only look like times
    words("(?<=[写交发])工作日(?:报|记(?![得录]))"),
    words(
        f"(?:^|(?<=大家)){GREETING}(?=[,!。呀啊~我你请每]|[今明后][天早晚]|{SMALL}[点:]|提醒|[帮叫]我|麻烦|[定设]个)"
    ),
    # These end like the start of 本周 or 下周. Some are two words after another: 发版 | 本周五, 上线 | 下周五.
    words(
        "(?:(?<![泡洗])脚本|(?<![发改出排])版本|(?<=[带拿])(?:课|笔记)本|(?<=去)日本|(?<![^,我])线[上下]|(?<=在)楼[上下])"
        f"(?={NAMED_WEEKDAY})"
    ),
    words("五月天(?![天气])"),  # a band
    words(r"^一到(?=\d[^,]*就)"),  # as soon as it is
    words(rf"[小老]周(?={SMALL}[点月号]|一起)|(?<=[去到在])[^\d,。]{{1,6}}[路巷弄]\d+号"),  # a person, an address
    words(
        rf"下午茶|第{SMALL}点|[早晚]一点|[快慢多少好有差]一点|(?<![不最至])[多少](?![,到在是就等]|{SMALL}).一点(?![钟半提叫]|{SMALL})|一点[点儿]|一下(?!午)|三点水"
        rf"|每日(?:一[句词题言]|站会|总结|简报|新闻|报告)|{SMALL}点(?:建议|意见|要求|理由|原因|看法)"
        rf"|[早晚]间新闻|今日(?:头条|热点|新闻|要闻|待办|天气|总结)"
    ),
]
