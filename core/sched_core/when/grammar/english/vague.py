"""English time words that name no exact time. Beside a time they must not be passed over."""

from sched_core.when.grammar.english.words import LENGTH, MONTH, NUMBER, UNIT, WEEKDAY, WORKDAY
from sched_core.when.grammar.parts import Mark, Vague
from sched_core.when.grammar.rules import follows, rule, words

RULES = [
    words(r"(?<=remind me )(?:(?:right|just|shortly) )?(?:before|after|when)(?= )", Vague.TIME),
    words(
        r"(?:on )?(?:mo|mu|t[uehr]|we|f[ri]|sa|su)[a-z]{0,7}days?|all (?:week|month)|(?<=day )(?:week|fortnight)"
        r"|on (?:my|his|her|our) [a-z]{0,12}(?:day|anniversary)|(?:that|the next|the same) "
        r"(?:day|morning|evening|night)|over the weekend|(?:on )?school (?:day|night)s?",
        Vague.TIME,
    ),
    words(
        rf"for (?:the next |the first |a )?(?:few|several|some|{NUMBER} (?:business|working|work)) ?{UNIT}s"
        rf"|for the first {UNIT}|outside (?:of )?(?:business|office|working|work|market) hours",
        Vague.TIME,
    ),
    # These days are named, but not picked out.
    words(rf"(?:including|even|especially) (?:on |at )?(?:the )?(?:weekends?|{WEEKDAY}s?)"),
    words(r"before|after|by|no later than|since|within|when|as soon as", Mark.BEFORE),
    rule(rf"or {NUMBER}", lambda m: (Vague.TIME,) if follows(m, f"{UNIT}s? ") else None),
    words(r"or|maybe|no,? wait|actually|i mean", Mark.OR),
    words(
        rf"(?:in|after|every) (?:a )?(?:few|several|some|couple(?: of)?|while|bit|so often|now and then)"
        rf"(?: {UNIT}s)?",
        Vague.TIME,
    ),
    words(
        rf"(?:in|after|every|within) (?:-{NUMBER}|{NUMBER}(?: or | to |-){NUMBER}"
        rf"|{NUMBER} (?:business|working|work)) ?{UNIT}s?|within {LENGTH}",
        Vague.TIME,
    ),
    words(rf"(?:in|after|every) {LENGTH} and (?:a bit|change|then some|a third|two thirds)", Vague.TIME),
    words(
        rf"(?:this|next|last) (?:weekend|quarter|{MONTH}|{WORKDAY})|(?:the )?(?:following|previous) "
        rf"(?:{WEEKDAY}|{UNIT})|after next|some ?time|every other|(?:odd|even)(?:-numbered)? {UNIT}s",
        Vague.TIME,
    ),
    words(
        r"(?:on )?(?:(?:public|bank|federal|national) )?holidays|(?:on|at) "
        r"(?:easter|thanksgiving|my birthday|payday)|(?:during|in) (?:the )?"
        r"(?:business|office|working|work|market) hours|(?:in|during) (?:the )?"
        r"(?:summer|winter|spring|autumn|fall)",
        Vague.TIME,
    ),
    words(
        r"(?:after|before|at|around|during) (?:breakfast|(?<!at )lunch|lunch(?! ?time)|dinner|supper|work"
        r"|school|class|bed(?:time)?|dawn|dusk|sunrise|sunset|meals|(?:the )?market (?:opens?|closes?))"
        r"(?:(?<!at lunch) ?time)?",
        Vague.EVENT,
    ),
    words(
        r"first thing|(?:at |by )?(?:the )?(?:end of (?:the )?(?:work ?)?day|eod|cob|close of business)"
        r"|overnight|during the (?:day|night)|when i (?:wake|get|leave|arrive)",
        Vague.EVENT,
    ),
]
