"""Words that name some days only so that they are not left out: "including weekends", 节假日照常."""

import re

from sched_core.when.grammar.parts import Vague, words
from sched_core.when.grammar.scan.chinese.words import HALF_OF_DAY, NAMED_WEEKDAY
from sched_core.when.grammar.scan.english.words import WEEKDAY

_DAY = rf"(?:(?:on|at) )?(?:the )?(?:weekend|{WEEKDAY}|(?:(?:public|bank) )?holiday)s?\b"
_DAYS = rf"{_DAY}(?:(?:,|,? and| &) {_DAY})*"
_DAYS_ZH = rf"(?:(?:{NAMED_WEEKDAY}[日天]?|(?:法定)?节?假[日期])[和及、]?)+"
_ENDS = r"(?=$|[,.;!)。]| to )"
_INCLUDED = (
    rf"\b(?<!not )(?<!and )(?:including|even(?= on| at)) {_DAYS}(?:{_ENDS}|(?= at \d))"
    rf"|(?<!不)(?<!不包)(?:包[括含]|含){_DAYS_ZH}(?:在内)?(?:{_ENDS}|(?=提醒|叫我|\d+点|{HALF_OF_DAY}))"
    rf"|(?<=[ap]m )including {_DAYS}(?<!weekend)(?<!holiday)"  # right after the hour, whatever follows
)
# The first kind may as well be said of the task: "ask for their hours, including weekends".
STRESS = re.compile(
    rf"(?P<included>{_INCLUDED})|(?:\b(?:do(?:n'?t| not)|never) skip {_DAYS}|(?<=[ap]m )and {_DAYS}"
    rf"|(?:\band |(?<=[,.;] )|(?<=\()){_DAYS} (?:too|as well|included)"
    rf"|(?<=[,(。]){_DAYS_ZH}(?:也[要是得]?(?:一样|提醒我?|叫我)?|也?(?:照[常旧]|不休息?|不例外|别忘了?))){_ENDS}"
)
# These days are named, but never picked out: "including weekend orders".
RULES = [
    words(
        rf"(?!{_INCLUDED})(?:(?<!not )(?:including|even|especially) (?:on |at )?(?:the )?(?:weekends?|{WEEKDAY}s?)"
        rf"|(?:包[括含]|(?<!不)含|尤其是?|特别是){NAMED_WEEKDAY})"
    ),
    words(rf"(?<=[ap]m, ){_DAYS} (?:too|as well)(?= at \d)", Vague.TIME),  # at that hour instead, or besides
]
