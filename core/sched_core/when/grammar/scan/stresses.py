"""Words that name some days only so that they are not left out: "including weekends", 节假日照常."""

import re

from sched_core.when.grammar.scan.chinese.words import NAMED_WEEKDAY
from sched_core.when.grammar.scan.english.words import WEEKDAY

_DAY = rf"(?:(?:on|at) )?(?:the )?(?:weekend|{WEEKDAY}|(?:(?:public|bank) )?holiday)s?\b(?!')"
_DAYS = rf"{_DAY}(?:(?:,|,? and| &) {_DAY})*"
_DAYS_ZH = rf"(?:(?:{NAMED_WEEKDAY}[日天]?|(?:法定)?节?假[日期])[和及、]?)+"
_ENDS = r"(?=$|[,.;!)。]| to | at )"
# With a lead, they may as well be said of the task: "ask for their hours, including weekends".
STRESS = re.compile(
    rf"(?P<lead>\b(?<!not )(?<!and )(?:including|even) |(?<!不)(?<!不包)(?:包[括含]|含))"
    rf"(?:{_DAYS}|{_DAYS_ZH}(?:在内|的)?)"
    rf"|\b(?:do(?:n'?t| not)|never) skip {_DAYS}|(?<=[ap]m )and {_DAYS}(?=$|[,.]| to )"
    rf"|(?:\band |(?<=[,.;] )|(?<=\()){_DAYS} (?:too|as well|included){_ENDS}"
    rf"|(?<=[,(。]){_DAYS_ZH}(?:也[要是得]?(?:一样|提醒我?|叫我)?|也?(?:照[常旧]|不休息?|不例外|别忘了?)){_ENDS}"
)
