"""Chinese offsets, repetition and bounds."""

import re
from collections.abc import Callable

from sched_core.when.grammar import parts
from sched_core.when.grammar.parts import Found, Parts, follows, rule, words
from sched_core.when.grammar.scan.chinese.words import (
    A_DAY,
    A_REQUEST,
    AFTER_QI,
    DAY_NAME,
    HALF_OF_DAY,
    LENGTH,
    NAMED_WEEKDAY,
    NUMBER,
    PERIOD_TAIL,
    RUNS,
    SHORT_PERIODS,
    SMALL,
    UNITS,
    WEEK,
    length,
    number,
)
from sched_core.when.grammar.scan.compounds import OF_THE_DAY

_EVERY = "每(?:间?隔|过|个(?=半))?"
_CYCLE = rf"(?P<unit>秒钟?|分钟|小时|钟头|天|日|{WEEK}|月|年)"
_LATER = "(?:[之以过]?后)"
_VERB = r"(?P<verb>[\u4e00-\u9fff]{1,2}?)"
_ENOUGH = "(?:就(?:行|好|够|可以)了?|即可)?"
_TIME_OF_DAY = f"(?:{HALF_OF_DAY}|{SMALL}[点:])"
_CLAUSE_ENDS = "(?=$|[,。)])"
# Beside these a rate is a dose's: 明天9点提醒我买药，3次/天.
_SETTLED = re.compile("(?<!/)每|(?<!从)[今明后][天早晚](?!开始|起)|[钟时天]后|^周.[早上下晚中].*/[天日]")
_A_TIME_FOLLOWS = f"(?=都|,?(?:提醒|{_TIME_OF_DAY}|{NAMED_WEEKDAY}|{SMALL}[月号日]|月[底初]|[农阴]历))"


def _measured(make: Callable[[parts.Length], parts.Part]) -> Callable[[Found], Parts]:
    return lambda found: (parts.Vague.TIME if (measure := length(found["n"])) is None else make(measure),)


def _echoing(build: Callable[[Found], Parts]) -> Callable[[Found], Parts | None]:
    return lambda found: build(found) if found["verb"] in found.string[: found.start()] else None


def _run_on_course(found: Found) -> Parts | None:
    """As in 每天吃药吃7天. A word that led a length before is no verb: 近7天和近30天."""
    before, verb = found.string[: found.start()], found["verb"]
    is_echo = re.search(f"(?:每[天日早晚]|小时).*{verb}", before) and not re.search(f"{verb}{NUMBER}[天周]", before)
    return _measured(parts.Lasting)(found) if is_echo else None


def _each(found: Found) -> Parts:
    return (parts.Interval(UNITS[found["unit"]]),)


def _doubled(found: Found) -> Parts | None:
    return _each(found) if follows(found, "^|[,。我要得请后]") else None


def _frequency(found: Found) -> Parts:
    unit, runs = UNITS[found["unit"]], number(found["runs"])
    return (
        (parts.Interval(unit * (1 / runs)),) if unit.seconds and runs else (parts.Interval(unit), parts.Frequency(runs))
    )


def _about_so_long(found: Found) -> Parts | None:
    """As in 2、3天后. Before any other length, the number is a list's or that of a line."""
    return (parts.Vague.TIME,) if number(found["next"]) == number(found["about"]) + 1 else None


def _within(found: Found) -> Parts | None:
    """As the only time of a request, 十分钟内 is a deadline. Within days, few want to be told on the last one."""
    before, after, measure = found.string[: found.start()], found.string[found.end() :], length(found["n"])
    is_asked = re.fullmatch("请?提醒我在?", before) or (
        before in ("", "请", "在", "请在") and after.startswith("提醒我")
    )
    is_alone = is_asked and not re.search(f"{SMALL}[点:号]|每|[今明后][天早晚]|{NAMED_WEEKDAY}", after)
    return (parts.Mark.BY, parts.Offset(measure)) if is_alone and measure and measure.seconds else None


def _listed(make: Callable[[parts.Length], parts.Part]) -> Callable[[Found], Parts]:
    return lambda found: tuple(make(each) if each else parts.Vague.TIME for each in _lengths(found["all"]))


def _lengths(words: str) -> list[parts.Length | None]:
    """In 1、3、7天后 the last unit holds for each bare number."""
    items = re.split("[、和及,]", words)
    unit = re.sub(f"^(?:{NUMBER}|半)", "", items[-1])
    return [length(item + unit if re.fullmatch(NUMBER, item) else item) for item in items]


RULES = [
    # The first days of a month, which are not so many days before it.
    words(rf"(?<=个月|[每本下]月)的?[前头](?![一1][天日]){SMALL}个?(?:天|{WEEK}(?!{DAY_NAME}))", parts.Vague.TIME),
    # Offsets
    rule(  # counted from an event
        rf"{LENGTH}{_LATER}",
        lambda m: (parts.Vague.TIME,) if follows(m, "(?<![刚没])(?<![刚没].)(?:完[饭药会课]?|结束)") else None,
    ),
    rule(rf"(?:再?过|再?等)?(?P<n>{LENGTH})(?:左右)?{_LATER}", _measured(parts.Offset)),
    rule(
        rf"(?:再?过|再等|等|(?<=计时)|(?:(?<=^定时)|(?<=^帮我定时))(?={LENGTH}$)|从现在(?:起|开始)的?(?!{LENGTH}(?:左右)?(?:[之以过]?[后内]|.{{0,6}}一次)))个?(?P<n>{LENGTH})",
        _measured(parts.Offset),
    ),
    # 候 is typed for 后, which sounds the same.
    rule(rf"(?P<n>{LENGTH})(?<=[钟时])候(?={A_REQUEST})", _measured(parts.Offset)),
    rule(  # 睡两个小时然后叫我
        rf"(?P<n>{LENGTH})(?<=[钟时]),?(?:然后|到时候|到了)(?=再?(?:[叫喊]醒?|提醒)我)",
        lambda m: _measured(parts.Offset)(m) if follows(m, r"^[^每点:,提今明后周期拜号日早晚午班会\d]{1,6}") else None,
    ),
    rule(rf"(?P<about>{NUMBER})、(?=(?P<next>{NUMBER})){LENGTH}[之以]?后", _about_so_long),
    rule(rf"(?P<all>(?:(?:{LENGTH}[、和]){{1,5}}|(?:{NUMBER}[、和]){{2,5}}){LENGTH})[之以]?后", _listed(parts.Offset)),
    rule(rf"(?P<n>{LENGTH})[之以]?内(?!的)", _within),
    rule(rf"(?P<n>{LENGTH})[之以]?前", _measured(lambda n: parts.Offset(n * -1))),
    rule(rf"提前(?P<about>{NUMBER})、(?=(?P<next>{NUMBER})){LENGTH}(?![和及、])", _about_so_long),
    rule(
        rf"提前(?P<all>(?:(?:{LENGTH}|{NUMBER})[和及、]|{LENGTH},(?=.*提醒)){{1,5}}{LENGTH})(?!后)",
        _listed(lambda n: parts.Shift(n, -1)),
    ),
    rule("准[时点]|到点", lambda m: (parts.ON_TIME,) if follows(m, f"提前{LENGTH}[和及、]") else None),
    rule("分别(?=提醒)", lambda m: (parts.Mark.FILLER,) if follows(m, "(?:提前|前一天)[^,]*") else None),
    words(rf"结束之?前{LENGTH}|提前一晚上?", parts.Vague.TIME),
    rule(rf"(?:提前|提早|之?前|(?<=,)早)(?P<n>{LENGTH})", _measured(lambda n: parts.Shift(n, -1))),
    rule(rf"(?<![起睡])早(?P<n>{LENGTH})(?=提醒|叫我)", _measured(lambda n: parts.Shift(n, -1))),
    words(rf"(?:[推延][后迟]|(?<![每今明昨傍])晚){LENGTH}(?=再?(?:提醒|叫我)|,提醒我?。?$)", parts.Vague.TIME),
    words(rf"最后{LENGTH}(?<=[钟时])(?=(?:的时候)?(?:提醒|叫我))", parts.Vague.TIME),
    words("(?:^|(?<=^我)|(?<=^提醒我))后[两二三23]天", parts.Vague.TIME),  # with no event, it may be each of them
    rule(rf"之?(?<![延推])后(?P<n>{LENGTH})", _measured(lambda n: parts.Shift(n, 1))),
    words("(?<=[点半分\\d])这[几两三四五]个时间[点段]?", parts.Mark.FILLER),
    words("(?<=后)的?(?:这个?时候|这个点|今天)", parts.Mark.FILLER),
    words(
        "的?(?:这个?时候|这个点|此时)|(?<=[天日])的?(?:(?:现在)?这个时间点?|这会儿|当前时间)(?=提醒|叫我|,)"
        "|(?:的|(?<=[年月]))今天",
        parts.THIS_TIME,
    ),
    words("的?同一时间", parts.SAME_TIME),
    # Repetition
    words("每?隔一?[天日](?:一次)?", parts.Interval(parts.ONE_DAY * 2)),
    words(
        rf"每?隔一?个?{WEEK}(?!末|{DAY_NAME}(?![点次]))|每?隔(?:一个(?=周末))?(?={NAMED_WEEKDAY})|每?双周(?![会报]|{DAY_NAME}(?![点次]))",
        parts.Interval(parts.ONE_WEEK * 2),
    ),
    words(  # with one month between two runs, or none
        rf"每?隔[一1]个?月(?=的?{SMALL}[号日])",
        parts.Either(((parts.Interval(parts.ONE_MONTH),), (parts.Interval(parts.ONE_MONTH * 2),))),
    ),
    # The 周 of 双周五 belongs to the weekday.
    words(
        rf"(?:每(?:隔?[两二2]|隔一)个?|(?:每个?|每?逢)?双|大小周的?)(?={NAMED_WEEKDAY})",
        parts.Interval(parts.ONE_WEEK * 2),
    ),
    rule(
        rf"每隔?(?P<n>[三四五六3-6])个?(?={NAMED_WEEKDAY})",
        lambda m: (parts.Interval(parts.ONE_WEEK * number(m["n"])),),
    ),
    rule(rf"(?:{_EVERY}|间?隔)(?P<n>{LENGTH})", _measured(lambda n: parts.Interval(n, counted=True))),
    rule(rf"(?P<n>{LENGTH})[一1][次回遍]", _measured(lambda n: parts.Interval(n, counted=True))),
    rule(
        rf"(?P<n>{LENGTH})(?<!日)(?=[^\d,。]{{1,6}}[一1][次回遍])",
        _measured(lambda n: parts.Interval(n, counted=True)),
        parts.Trust.NOUN,
    ),
    rule(rf"每一?个?(?!{NAMED_WEEKDAY}){_CYCLE}", _each, parts.Trust.NOUN),
    rule(rf"(?:每个?|一个?){_CYCLE}(?P<runs>{SMALL})[次遍]", _frequency),
    rule(rf"(?P<runs>{SMALL})[次遍]/每?{_CYCLE}", lambda m: None if _SETTLED.search(m.string) else _frequency(m)),
    rule("/[一1]?次", lambda m: (parts.Mark.FILLER,) if follows(m, f"每{LENGTH}") else None),
    rule(r"(?<=[号日])/每?(?P<unit>[月年])", _each),
    rule(f"每(?P<unit>周)(?={OF_THE_DAY})", _each, parts.Trust.NOUN),
    words("天天", parts.Interval(parts.ONE_DAY)),
    # Said twice or after 按, a unit is each one. But 月月 is also a name, and 按月付费 a way to pay.
    rule(f"(?P<unit>年)年(?=都|提醒|{SMALL}月|[农阴]历)", _doubled),
    rule(f"(?P<unit>月)月(?=都|提醒|{SMALL}[号日]|月[底初])", _doubled),
    rule(f"(?<!我)(?P<unit>周)(?:周(?={NAMED_WEEKDAY})|(?=周[一二三四五六日天]))", _doubled),
    rule(f"(?P<unit>日)日{_A_TIME_FOLLOWS}", _doubled),
    rule(f"按(?!{NAMED_WEEKDAY}){_CYCLE}{_A_TIME_FOLLOWS}", lambda m: None if _SETTLED.search(m.string) else _each(m)),
    rule(
        f"每(?P<period>[早晚夜晨]){PERIOD_TAIL}", lambda m: (parts.Interval(parts.ONE_DAY), SHORT_PERIODS[m["period"]])
    ),
    words("每一?个?季度?", parts.Interval(parts.ONE_QUARTER, quarters=True)),
    words(
        f"每逢|每到|逢|每次(?={NAMED_WEEKDAY})|每一?个?|(?:所有|凡是)的?(?={NAMED_WEEKDAY}(?:的?{_TIME_OF_DAY}|提醒))",
        parts.Mark.EVERY,
    ),
    words(rf"(?<=,)[仅只][限在]?(?=工作日|{NAMED_WEEKDAY})", parts.Mark.EVERY),
    # Bounds
    words("自?从|自|(?<=,)(?:第一|首)次(?:是|在|从)", parts.Mark.FROM),
    words(f"开始|起(?![{AFTER_QI}])", parts.Mark.ONWARDS),
    words("从?(?:现在|即日|此刻)(?:开始|起)|从现在", parts.Mark.FILLER),
    rule(  # with no repetition to end, it is when to ring: 我先写，到4点提醒我
        f"(?<=,)到(?=(?:{HALF_OF_DAY})?{SMALL}[点:][^,]{{0,6}}{A_REQUEST})",
        lambda m: None if re.search(f"每|从|一次|天天|整点|工作日|{NAMED_WEEKDAY}", m.string) else (),
    ),
    words(
        "一?直到|直至|截[止至](?!之?前)(?:日期|时间)?[到至为是]?|持续到|(?<=,)到|[到至](?=[^,。除]{1,16}(?:为止|截止|结束|停止))",
        parts.Mark.UNTIL,
    ),
    rule(
        rf"(?<![点半分午上改调迟延前挪\d])到(?=(?:[上中下]午|晚上|凌晨)?{SMALL}点半?$)",
        lambda m: (parts.Mark.UNTIL,) if follows(m, "每.{0,4}(?:分钟|小时)[^点]+") else None,
    ),
    rule(  # 每天吃药到月底
        rf"(?<![点半分午上改调迟延前挪号日\d])[到至](?=(?:[下本这]个?)?(?:{NAMED_WEEKDAY}|(?:{SMALL}月)?{SMALL}[号日]|[月年]底)$)",
        lambda m: (parts.Mark.UNTIL,) if follows(m, "每[天日早晚].*提醒[^把将]*(?<![周期拜].)") else None,
    ),
    words("(?:[到至~-]|--)(?:次日|第二天)?|和(?=(?:(?!点-|:\\d\\d-)[^,。和到至~]){1,12}之间)", parts.Mark.TO),
    words("一?直到我?(?:删除|取消|关闭|关掉)(?:为止)?", parts.Mark.FILLER),
    words(
        "为止|(?:(?<=[号日底末])|(?<=月\\d)|(?<=月\\d\\d)|(?<=[周期拜][一二三四五六天]))(?:结束|截止|停止?)(?=$|[,。])",
        parts.Mark.ENDS,
    ),
    rule("结束(?=$|[,。])", lambda m: (parts.Mark.ENDS,) if follows(m, f",到[^,]{{0,2}}{SMALL}点半?") else None),
    rule("结束(?=每)", lambda m: (parts.Mark.ENDS,) if follows(m, "(?:开始|起)到[^,]{2,8}") else None),
    words("除了|(?<!大扫)除(?![,。])|除去|除开|不含|不包括|排除|跳过", parts.Mark.EXCEPT),
    words(f"非周末的?(?:时间|(?=每|提醒|{_TIME_OF_DAY}))", parts.Weekdays(parts.WORKING_WEEK)),
    words("非周末", parts.Vague.TIME),
    words(
        f"除外|跳过|就?(?:不[用要必]?|别){RUNS}?了?(?=$|[,。)])|就?算了(?=$|[,。)])|[以之]外",
        parts.Mark.EXCEPTED,
    ),
    rule("外", lambda m: (parts.Mark.EXCEPTED,) if follows(m, "除[^,。外]{1,16}") else None),
    rule("休息(?=$|[。)])", lambda m: (parts.Mark.EXCEPTED,) if follows(m, "[,(](?!每)[^,。点]{1,12}") else None),
    rule("休息", lambda m: (parts.Mark.EXCEPTED,) if follows(m, f"每[天日].*[点半\\d]{NAMED_WEEKDAY}") else None),
    # A clause that takes up the task's verb again bounds it: 吃药，吃7天; 吃到周五; 周末不吃.
    rule(
        rf"(?:(?<=,)|(?<=开始))(?:连续?|一?共|总共|先|要)?{_VERB}[够满]?(?P<n>{LENGTH}){_CLAUSE_ENDS}",
        _echoing(_measured(parts.Lasting)),
    ),
    rule(
        rf"(?:还?要|一?共|总共|连续?|先|大概)?{_VERB}满?(?P<n>{LENGTH})(?<=[天周月期拜])(?:看看|试试)?$", _run_on_course
    ),
    rule(rf"开始{_VERB}{_CLAUSE_ENDS}", _echoing(lambda _: (parts.Mark.ONWARDS,))),
    rule(rf"(?<=,)(?:一直)?{_VERB}到", _echoing(lambda _: (parts.Mark.UNTIL,))),
    rule(
        rf"(?:一直)?(?P<verb>[^改调挪移])到(?=(?:[今明]年)?{SMALL}月(?:{SMALL}[号日]|[份底])?$)",
        lambda m: (parts.Mark.UNTIL,) if follows(m, f"每(?!年).*提醒[^把别]*{re.escape(m['verb'])}[^把别]*") else None,
    ),
    rule(
        f"(?:双休|休息?){_CLAUSE_ENDS}",
        lambda m: (parts.Mark.EXCEPTED,) if follows(m, f"每[天日].*,(?:{NAMED_WEEKDAY}|[和、日天])+") else None,
    ),
    rule(rf"就?(?:不用|不必|不){_VERB}了?{_CLAUSE_ENDS}", _echoing(lambda _: (parts.Mark.EXCEPTED,))),
    rule(rf"(?:持续|连续|连着|为期|坚持|一?共|总共)(?:提醒我?|执行)?(?P<n>{LENGTH})", _measured(parts.Lasting)),
    rule(rf"(?P<n>{LENGTH})[之以]?内(?=,?每)", _measured(parts.Lasting)),
    rule(
        rf"(?:(?<=开始)|(?<=起))的(?P<n>{LENGTH})[内里]?(?=,?(?:每|{HALF_OF_DAY}|{NUMBER}点))", _measured(parts.Lasting)
    ),
    rule(
        rf"(?:接下来|未来|今后|往后|连续)的?(?P<n>{NUMBER})个(?!周末)(?={NAMED_WEEKDAY})",
        lambda m: (parts.Count(number(m["n"]), of_days=True), parts.Mark.EVERY),
    ),
    rule(
        rf"(?:接下来|未来|今后|往后|连续)的?(?P<n>{NUMBER})个(?=周末)",
        lambda m: (parts.Lasting(parts.ONE_WEEK * number(m["n"])), parts.Mark.EVERY),
    ),
    rule(
        rf"(?:接下来|未来|今后|往后|这(?![一1])|^最近(?={LENGTH},?每))的?(?P<n>{LENGTH})[内里]?",
        _measured(parts.Lasting),
    ),
    rule(
        rf"(?:一?共|总共|总计|最多|重复|连续|只|仅)(?:提醒我?|执行|运行|发送?|跑)?(?P<n>{NUMBER})[次遍]{_ENOUGH}",
        lambda m: (parts.Count(number(m["n"])),),
    ),
    rule(rf"(?:一?共|总共)(?P<n>{NUMBER})期{_CLAUSE_ENDS}", lambda m: (parts.Count(number(m["n"])),)),
    rule(  # 每5分钟叫我一次，叫三次
        rf"(?:一?共|总共)?{_VERB}(?!一次|1次)(?P<n>{NUMBER})次{_ENOUGH}$",
        lambda m: (parts.Count(number(m["n"])),) if follows(m, f"每.*{m['verb']}(?:我一下|我?一次),?") else None,
    ),
    words(rf"[每一]天(?:最多|不超过|至多){NUMBER}次", parts.Vague.TIME),  # of each day, and not in all
    # After "in all", any short verb may stand before the count: 共做两次, 一共练10次
    rule(
        rf"(?:(?<!公)一?共|总共|总计)(?:(?!{NUMBER})[^,。]){{1,3}}(?P<n>{NUMBER})[次遍回](?=$|[,。就即]){_ENOUGH}",
        lambda m: (parts.Count(number(m["n"])),),
    ),
    rule(
        rf"(?:提醒|执行|运行|(?<=,){_VERB}[满够])?(?P<n>{NUMBER})次后?(?:就?停止?|就?结束|为止)",
        lambda m: (parts.Count(number(m["n"])),),
    ),
    rule(
        rf"(?:(?<=,)(?:提醒|执行|运行))?(?!一次|1次|二次[^,。就即吧啊哦呗])(?P<n>{NUMBER})次{_ENOUGH}",
        lambda m: (parts.Count(number(m["n"])),) if follows(m, "[,我时钟秒]") else None,
    ),
    words(
        "左右|前后|整|准时|的时候|(?<=[点分半])时(?![间候尚])|的样子|时分|之间|期间|各?[一1]次|都|各(?=提|发|叫)|(?<![点分半])(?:结束|截止|停止)(?=$|[,。])",
        parts.Mark.FILLER,
    ),
    rule(  # it only asks again: 8点提醒我吃药每天都要
        "都[要得是]?(?:提醒我?|叫我)?(?=。?$)",
        lambda m: (parts.Mark.FILLER,) if follows(m, "(?:提醒|叫我|闹).*(?<![不否别是用必要])每[^,。]{1,6}") else None,
    ),
    # An end is included anyway: 到周六（含周六）
    rule(
        r"\((?:含|包[括含])(?:[当那]天|(?P<day>[^()]{1,8}))?\)",
        lambda m: (parts.Mark.FILLER,) if follows(m, re.escape(m["day"] or "")) else None,
    ),
    words(rf"[公阳]历的?(?={NUMBER}[年月]|$)", parts.Mark.FILLER),  # as a date is anyway
    words("止|重复|循环", parts.Mark.FILLER, trust=parts.Trust.NOUN),
    rule(
        "[当那]一?天",
        lambda m: (parts.Mark.FILLER if follows(m, f"{A_DAY}.*(?<![和及、])") else parts.Vague.TIME,),
    ),
    rule(
        f"{LENGTH}(?<!日)",
        lambda m: (parts.Lasting(n),) if (n := length(m[0])) else None,
        parts.Trust.NUMBER,
    ),
]
