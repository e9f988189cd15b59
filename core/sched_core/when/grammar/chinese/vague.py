"""Chinese time words that name no exact time, and words that only look like times."""

from sched_core.when.grammar.chinese.words import LENGTH, NAMED_WEEKDAY, NUMBER, SMALL, TO, WEEK
from sched_core.when.grammar.parts import Frame, Mark, Vague
from sched_core.when.grammar.rules import rule, words

RULES = [
    # Words that must not be passed over
    words("(?<![然最目随])[之以]?[前后](?=(?:记得)?(?:提醒|叫我))", Vague.TIME),
    words(
        "[之以]前|[之以]后|前(?![往台端去进面来任三五十\\d])|后(?![台端勤续面厨院])|[之以]?内(?![部容存网测科衣训审])",
        Mark.BEHIND,
    ),
    words("或者?|还是|要么|不对|改成", Mark.OR),
    words(
        rf"(?:每?隔?|过)(?:[十好]?几|数)十?个?(?:分钟|小时|天|日|{WEEK}|月|年)|{NUMBER}个?多"
        rf"(?:分钟|小时|天|月)|(?:每?隔?|过)?{NUMBER}{TO}{LENGTH}|{NUMBER}个工作日|{LENGTH}[之以]?内",
        Vague.TIME,
    ),
    words(
        rf"[农阴旧]历|[正腊]月|初{SMALL}|春节|除夕|元宵节?|清明节?|端午节?|中秋节?|七夕|重阳节?"
        rf"|(?:法定)?节假日|休息日|交易日|非工作日|[单双]数?[日号月]|单周|[上中下]旬|月中(?!午)|年[初中]"
        rf"|[这下上本]个?季度|第{SMALL}周|{WEEK}[八九几]|(?<=周)[八九](?![点时十月号])|几点|早中晚|大?年三十"
        rf"|小年|第二天|次日"
        rf"|[下上]一?个工作日|隔月|每隔一个月|每隔|白天|(?:工作|上班|营业|交易)时[间段]",
        Vague.TIME,
    ),
    words("[早晚]一?[点些]儿?(?=再?(?:提醒|叫|喊|通知))|[早晚]些时候|改天", Vague.TIME),
    rule(
        rf"(?:[等待过]一?会儿?|一会儿?|稍后)(?P<clock>(?=,?(?:[上中下]午|晚上)?{SMALL}[点:]))?",
        lambda m: (Vague.TIME,) if m["clock"] is None else (Frame(),),  # 待会儿九点 is nine o'clock
    ),
    words(
        "(?:[早午晚中][饭餐]|吃完?饭|[饭餐]|[上下]班|[上下]课|放学|睡觉?|起床|[开收]盘|日[出落]|天[黑亮])"
        "(?:[之以]?[前后]|的?时候?|(?=提醒|叫我))|临睡前?|(?<!没)有空",
        Vague.EVENT,
    ),
    # An unknown word that ends like a day or a part of one, right before a clock time: 后晌3点
    words(rf"[昼晌宿晨夜朝午](?={SMALL}[点:])", Vague.TIME),
    # Words that only look like times
    words(rf"(?:包[括含]|(?<!不)含|尤其是?|特别是){NAMED_WEEKDAY}"),
    words(
        rf"下午茶|第{SMALL}点|[早晚]一点|[快慢多少好有差]一点|一点[点儿]|一下(?!午)|三点水"
        rf"|每日(?:一[句词题言]|站会|总结|简报|新闻|报告)|{SMALL}点(?:建议|意见|要求|理由|原因|看法)"
        rf"|[早晚]间新闻|今日(?:头条|热点|新闻|要闻|待办|天气|总结)"
    ),
]
