"""A message that adds to a task's runs, takes some away or bounds them: "also on Saturday", 周末不用. Pure.

Its words go to the grammar's edit reader as they are. Read as a move, they would replace the runs that they speak of.
"""

from dataclasses import replace
from itertools import dropwhile, takewhile

from sched_core.chat.clauses import NAMING, Words
from sched_core.chat.lexicon import VERBS, Word
from sched_core.chat.names import Names
from sched_core.chat.order import Order, fill
from sched_core.chat.scanning import words_of
from sched_core.when.grammar.edits import amendment_in

_LONGEST = 100
_LEADING = (*NAMING, "it", "mine", "please", "instead", "yes", "break", "change", "move", "to")


def read_amendment(text: str, names: Names, *, follows_on: bool) -> Order | None:
    """It needs a verb, unless it `follows_on` from a task just added or moved: "the report ends Friday" is a remark."""
    if len(text) > _LONGEST:
        return None
    words = words_of(text, names)
    is_a_correction = words.first.has("no") and Words(words[1:2]).has("break")
    lead = Words(takewhile(lambda word: _leads(word) or (is_a_correction and word is words[0]), words))
    rest = Words([*dropwhile(_trails, reversed(words[len(lead) :]))][::-1])
    has_verb = lead.has("change", "move")
    is_linked = has_verb and (lead.last.has("to") or lead.says("make", "改到", "改在"))
    if not (has_verb or (follows_on and not lead.has(*NAMING))):
        return None
    if not (rest.has("time") or rest.first.has("until") or is_linked) or rest.has(*VERBS, "asks"):
        return None  # in "and 2", the number is a task's
    if rest.has("not") and rest.says(","):
        return None  # "not Thursday, Friday" corrects
    phrase = rest.typed(text)
    if not (kind := amendment_in(phrase, is_the_new_time=is_linked)):
        return None
    if rest.first.has("number") and Words(rest[1:2]).has("until", "except", "break"):
        phrase = f"at {phrase}"
    # "No weekends" may lack only a comma, and 周五截止 may be news.
    is_plain = (
        has_verb or kind == "runs" or rest.first.has("from") or rest.first.says("until", "直到") or lead.has("to")
    )
    order = fill(Order("move"), text, lead, lead).flagged("amends")
    return replace(order, when=phrase, is_sure=is_plain and not rest.first.says("no"))


def _leads(word: Word) -> bool:
    return word.kind in _LEADING or word.text in ("the", "oh", "的")


def _trails(word: Word) -> bool:
    return word.kind in ("thanks", "please", "break") or word.text in ("哈", "啊", "哦")
