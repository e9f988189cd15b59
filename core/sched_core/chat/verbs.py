"""An order about a task that exists: which clause holds it, what its verb is, and whether it is meant. Pure."""

import re
from dataclasses import replace
from itertools import takewhile

from sched_core.chat.clauses import NAMING, TIMES, UNKNOWN, Words
from sched_core.chat.doubt import is_accounted_for
from sched_core.chat.lexicon import VERBS, Word
from sched_core.chat.names import Names
from sched_core.chat.order import CHANGING, LOOKING, TALK, Order, fill
from sched_core.chat.questions import read_question
from sched_core.chat.scanning import words_of
from sched_core.chat.times import TimeWords
from sched_core.when.grammar import parts

# These are everyday words, unless a task is pointed at: "send it now", 把4号开了.
_FAINT_VERBS = {"send": "run", "发": "run", "发送": "run", "试": "run", "开": "resume", "撤": "remove"}
_SPARING = ("remove", "pause", "skip", "resume")
_NAMES = (*NAMING, *TIMES, "filler", "mine", "to", "through")
_THE_OTHERS = re.compile(r"(?:[以之]?外)?[,，]?(?:其[他它余]的?|别的)?(?=都|全|[^ -~]|[\W]*$)")

_EXCEPTS = ("except", "apart from", "other than", "but", "除了")


def read_verb(text: str, words: Words) -> Order | None:
    marks = Words(word for word in words.saying(*_EXCEPTS) if _excepts(text, words, word))
    marked, spared = _exception(text, words, marks)
    rest = Words(word for word in words if word not in marked)
    is_clear = spared.has("time") or not rest.has("id", "name")
    order = _read_verb(text, rest) if spared and is_clear else None
    if order and order.verb in _SPARING:
        order, is_of_all = replace(order, but=spared.typed(text)), words.has("all") or marked.says("其", "别")
        return order if spared.has("time") else replace(order, is_sure=order.is_sure and is_of_all).flagged("all")
    order = _read_verb(text, words)
    if order and order.verb in _SPARING and marks:  # it would change what is to be left alone
        return replace(order, but=words.after(marks[0]).typed(text)).flagged("tangled")
    return order


def _excepts(text: str, words: Words, word: Word) -> bool:
    """Not so in "skip it, but thanks", nor where 除了…也 means "besides"."""
    if word.text == "but":
        following = words.after(word).first
        return words.before(word).has("all") or following.has("not") or following.says("keep")
    return not re.match("除了.*[也还]", text)


def _exception(text: str, words: Words, marks: Words) -> tuple[Words, Words]:
    """Its words, and of them those that name tasks or days: "except Monday", "but not 2", 除了吃药，其他…, 周一除外."""
    marked = named = Words()
    if ending := re.search("[,，]([^,，]+)除外", text):
        marked = Words(word for word in words if ending.start() <= word.start < ending.end())
        named = Words(marked[1:-2])
    elif marks:
        rest, comma = words.after(marks[0]), "," if marks[0].text.isascii() else "、"
        is_denied = rest.first.has("not") or rest.first.says("keep")
        named = Words(takewhile(lambda word: word.kind in _NAMES or word.text == comma, rest[is_denied:]))
        others = _THE_OTHERS.match(text, named[-1].end) if named else None
        marked = Words(word for word in words if others and marks[0].start <= word.start < others.end())
    is_whole = marked and named.has("id", "name", *TIMES) and not named.has(*UNKNOWN, *VERBS)
    return (marked, named) if is_whole else (Words(), Words())


def _read_verb(text: str, words: Words) -> Order | None:
    words, new_text = _split_new_text(text, words)
    words = _with_an_end(words)
    found = [(clause, verb) for clause in words.clauses() if (verb := _verb_of(clause))]
    wanted = [(clause, verb) for clause, verb in found if not _is_denied(clause, verb)]
    if not wanted:
        return (Order("no") if words.has(*NAMING, "it") or not words.has(*UNKNOWN) else TALK) if found else None
    changing = [each for each in wanted if each[1].kind in CHANGING]
    # The last word stands, unless it only gives a reason: "fire 5, I want to test it".
    clause, verb = max(reversed(changing or wanted), key=lambda each: _rank(*each))
    if verb.kind == "help":
        is_about_sched = clause.of(*UNKNOWN).weight <= (clause.has("it") or clause.says("you", "你", "支持"))
        return Order("help") if is_about_sched or clause.has("noun", "remind", *VERBS - {"help"}) else None
    if clause.asks_in_words or (clause.is_question and verb.kind not in CHANGING):
        return read_question(text, clause)
    if clause.has("shell") and clause.has("id", "noun"):
        return Order("shell")
    clause = Words(verb if word.start == verb.start and word.kind in UNKNOWN else word for word in clause)
    order = fill(Order(verb.kind, text=new_text), text, words, clause, verb)
    if _is_about_something_else(order, clause):
        return None
    if verb.kind != "done" and _is_a_report(clause, verb):
        return TALK
    is_general = not (order.names_a_task or order.about or order.when or clause.has("it", "mine"))
    if verb.kind in CHANGING and clause.says("吗") and is_general:
        return Order("help")  # 能暂停吗 asks what sched can do
    if _is_several(words, changing):
        return Order("several")
    order = _refined(order, clause, verb)
    is_meant = not _is_hedged(clause, verb) and is_accounted_for(order, words, clause)
    return replace(order, is_sure=order.is_sure and is_meant)


def _rank(clause: Words, verb: Word) -> tuple[bool, ...]:
    is_ordered, strays = (
        not _is_a_report(clause, verb),
        [each for each in clause.of(*UNKNOWN) if each.start != verb.start],
    )
    return is_ordered and not strays, is_ordered and not _is_a_denial(verb), is_ordered and clause.has("id", "name")


def _verb_of(clause: Words) -> Word | None:
    verbs = Words(verb for verb in clause.of(*VERBS) if not _is_a_noun(clause, verb))
    if ruling := clause.of("help") or clause.of("undo"):
        return ruling[0]
    if clause.has("log") and (verbs.first.has("show", "log", "run") or clause.is_question):
        return clause.of("log")[0]
    for denial in clause.of("not"):
        if clause.after(denial).says("a", "an", "设", "设置", "加"):
            return None  # it declines a new one
        if _calls_off(clause, denial):
            return denial._replace(kind="remove")
    if verbs.first.has("change") and Words(verbs[1:2]).has("pause", "resume", "done"):
        return verbs[1]
    return verbs[0] if verbs else _implied_verb(clause)


def _is_a_noun(clause: Words, verb: Word) -> bool:
    """As in "undo the move" and 停掉的提醒."""
    is_described = clause.after(verb).first.says("的") and clause.after(verb).has(*NAMING)
    return verb.kind in CHANGING and (is_described or clause.before(verb).last.says("the", "a", "my", "our", "your"))


def _calls_off(clause: Words, denial: Word) -> bool:
    """As in 不用提醒我, 3号不要了 and "I don't need it"."""
    following = clause.after(denial).without("again").first
    is_dropped = denial.text in ("不要", "不用") and following.has("了") and clause.has(*NAMING, "it")
    is_needless = following.has("remind", "noun") or following.says("need", "want", "再提醒")
    is_needless |= denial.text == "no"
    return is_dropped or is_needless or denial.text in ("no need for", "不需要")


def _implied_verb(clause: Words) -> Word | None:
    """Of a clause that has none."""
    names, has_time, is_plain = clause.of("id", "name", "place"), clause.has(*TIMES), not clause.has(*UNKNOWN)
    if clause.is_length and (clause.has("earlier", "back") or clause.has_part(parts.Shift)):
        return clause[0]._replace(kind="delay") if is_plain and not clause.has("i") else None  # "an hour earlier"
    if has_time and clause.has("earlier") and is_plain:
        return clause.of("earlier")[0]._replace(kind="move")  # 提前到4点
    is_more = clause.has("again") or any(" more " in word.text for word in clause)
    is_more |= clause.first.says("give me", "give us", "gimme") and clause.is_length
    if is_more and has_time and not clause.has(*NAMING, "until", "i"):  # "10 more minutes", "ask me again at 2"
        is_brief = is_plain or (clause.of(*UNKNOWN) == clause.first and clause.after(clause[0]).says("again"))
        is_for_them = clause.is_length or clause.has_part(parts.Offset) or clause.says("me")
        return clause[0]._replace(kind="snooze") if is_brief and is_for_them else None
    if (faint := clause.saying(*_FAINT_VERBS)) and clause.has("id", "noun", "it", "once"):
        return faint[0]._replace(kind=_FAINT_VERBS[faint[0].text])
    if (
        names
        and clause.of(*UNKNOWN).weight <= 1
        and not clause.is_past
        and clause.after(names[0]).has(*TIMES)
        and clause.has("instead", "always", "to")
    ):
        return names[0]._replace(kind="change")  # "vitamins at 7 from now on"
    return None


def _with_an_end(words: Words) -> Words:
    """暂停，下周一再恢复 is one order, to pause until then."""
    clauses = words.clauses()
    last = clauses[-1] if clauses else Words()
    is_back = [word.text for word in last[-2:]] == ["回", "来"] and not last.has("not")
    is_a_return = (last.has("resume", "again") or is_back) and last.has("time") and not last.has("id", "name")
    head = Words(words.before(last[0])[:-1]) if is_a_return else Words()  # less the comma
    skips_until = head.has("skip") and not head.has(*TIMES, "once") and (is_back or last.has("resume"))
    if head.has("until") or not (head.has("pause") or skips_until):
        return words
    time = last.of(*TIMES)
    return Words([*head, Word("until", "", time[0].start - 1, time[0].start - 1), *time])


def _is_denied(clause: Words, verb: Word) -> bool:
    lead = clause.before(verb)
    is_to_come = verb.kind == "done" and (lead.has("hedge") or lead.says("在", "be", "will", "i'll", "we'll"))
    return lead.has("not") or any(word.text.endswith(("n't", "没", "没有")) for word in lead) or is_to_come


def _is_about_something_else(order: Order, clause: Words) -> bool:
    """As "push it to main" is, and "list my tasks every day at 9am", which is a task itself."""
    strays = clause.of(*UNKNOWN).without("past")
    if order.verb in ("show", "run") and not order.ids:
        is_an_attribute = clause.has(*TIMES) and clause.after(clause.of(*TIMES)[-1]).has("noun", "name")
        if (TimeWords(order.about).repeats or clause.has_part(parts.Clock, parts.Offset)) and not is_an_attribute:
            return True
    match order.verb:
        case _ if clause.has("id", "place", "noun"):
            return False
        case "done":
            return strays.weight >= 1 or (clause.has(*TIMES) and not clause.has("name"))
        case "undo":
            return strays.weight > 1 or clause.has(*TIMES)
        case "show" if clause.has("all", "mine"):
            return bool(strays)
    return strays.weight > 2 if clause.has("name") else clause.has(*UNKNOWN)


def _is_a_denial(verb: Word) -> bool:
    return verb.text == "no" or words_of(verb.text, Names()).has("not")


def _is_a_report(clause: Words, verb: Word) -> bool:
    lead = clause.before(verb)
    if verb.kind in LOOKING:
        return (
            verb.text in ("ran", "fired", "went off")
            or lead.has("is", "past")
            or (lead.has("i") and not clause.has(*NAMING))
        )
    is_past = clause.after(verb).first.says("错了") or lead.has("past") or (lead.is_past and not clause.has("please"))
    is_told = lead.has("i", "they", "hedge") and not (_is_a_denial(verb) or clause.has("id", "noun", "please", "undo"))
    return is_past or is_told


def _is_hedged(clause: Words, verb: Word) -> bool:
    """A question mark, or 站会取消了, which may be an order or news."""
    may_be_news = (
        clause.after(verb).has("了") and clause.before(verb).has("name") and not clause.has("noun", "please", "awhile")
    )
    is_a_guess = verb.kind == "done" and clause.last.says("吧")
    return clause.is_question or is_a_guess or (may_be_news and verb.kind in CHANGING and not _is_a_denial(verb))


def _is_several(words: Words, changing: list[tuple[Words, Word]]) -> bool:
    """Two verbs with a task each, or an order and a request."""
    named = [{word.text for word in clause.of("id", "name")} for clause, _ in changing if not clause.has(*UNKNOWN)]
    if len({frozenset(each) for each in named if each}) > 1:
        return True
    for clause, verb in changing:
        later = words.after(clause[-1])
        if (later.has("remind") and later.has("time")) or (clause.after(verb).says("and") and clause.has("remind")):
            return True
        timed = (each for each in clause.of("id") if clause.before(each).has(*TIMES) and clause.after(each).has(*TIMES))
        if any(clause.before(each).last.says("and") for each in timed):
            return True  # "move task 1 to 10am and task 2 to 4pm"
        for other in clause.after(verb).of(*CHANGING - {"snooze"}):
            if clause.before(other).after(verb).has("id", "name") and clause.after(other).has("id", "name"):
                return True
    return False


def _split_new_text(text: str, words: Words) -> tuple[Words, str]:
    """In "change task 1 to drink water", all that follows "to" is text, whatever words it holds."""
    verbs = words.of(*VERBS - {"done"})
    if not verbs.first.has("change", "reword", "tag", "untag") or not (link := _link(text, words, verbs[0])):
        return words, ""
    head, tail = Words([*words.before(link), link]), words.after(link)
    first = next(iter(tail.clauses()), Words())
    is_time = first.without("filler", "once").first.has(*TIMES) or not first.has(*UNKNOWN, "name")
    is_quoted = text[link.end :].lstrip()[:1] in "\"'“「"
    if is_time and not (_is_about_text(head, verbs[0]) or is_quoted):
        return words, ""
    new_text = re.sub(r"(?:,? please|,? instead|吧)?[.。]?$", "", text[link.end :].strip(" :："))
    quoted = re.fullmatch(r"""["'“「](.+)["'”」]""", new_text, re.DOTALL)
    return head, quoted[1] if quoted else new_text


def _link(text: str, words: Words, verb: Word) -> Word | None:
    """The word after which a new text would start."""
    rest, is_about_text = words.after(verb), _is_about_text(words, verb)
    if verb.text == "make" and rest.first.has("it") and not words.says("say"):
        return rest[0]
    links = rest.of("to")
    if (
        (is_about_text or rest.first.has("id"))
        and (colon := re.search("[:：](?!\\d)", text))
        and not (links and links[0].start < colon.start())
    ):
        return Word("to", ":", *colon.span())
    named = [link for link in links if words.before(link).has("id", "name", "it", "text", "place")]
    if verb.kind != "change" and words.before(verb).has(*NAMING, "it", "text") and not rest.first.has("to"):
        return verb  # "it should say …"
    if verb.kind in ("tag", "untag") and not links and rest.first.has("id", "it"):
        return rest[0]
    return next(iter(named or links), None)


def _is_about_text(words: Words, verb: Word) -> bool:
    return verb.kind != "change" or words.has("text") or words.says("say", "to say", "to read")


def _is_an_end(order: Order, clause: Words, verb: Word) -> bool:
    """As the time is in "stop it at the end of the month" and "stop it in 3 days"."""
    time = TimeWords(order.about or order.when)
    is_ahead = time.is_from_now and time.is_dated and not time.unit
    is_last = re.search(r"^at the end of|[月年]底$", time.text) is not None and not clause.says("的", "one")
    stops = verb.text in ("stop", "停掉", "停止") and {"until", "through", "to"}.isdisjoint(order.flags)
    return "beyond" in order.flags or (stops and (is_ahead or is_last))


def _refined(order: Order, clause: Words, verb: Word) -> Order:
    """Some verbs mean another, by the company that they keep."""
    if order.verb in ("done", "undo") and not clause.has("name"):
        # In 写好了 and 病好了 the first character may be the task's verb, or a thing that has mended.
        own = [word.text for word in clause.of("other") if verb.text.startswith(("好", "做"))]
        order = replace(order, words=(), names=(*order.names, *own))
    if order.verb == "show" and not clause.has("name"):
        return replace(order, words=())  # "let me see the whole schedule"
    if order.verb == "change" and (order.text or clause.has("text")):
        # "Make it quick" and "change it to after lunch on Friday" need not be a new text.
        new = words_of(order.text, Names())
        if _is_about_text(clause, verb):
            return replace(order, verb="reword")
        may_be_else = new.has("time", "hedge") or (verb.text == "make" and len(new) < 2)
        return replace(order, verb="reword", is_sure=not may_be_else).flagged("loose")
    if order.verb == "change":
        is_a_shift = clause.has("back", "earlier") or clause.says("by") or clause.has_part(parts.Shift, parts.Offset)
        return replace(order, verb="move").flagged(*["outright"] * (not is_a_shift))
    if order.verb in ("remove", "pause") and _is_an_end(order, clause, verb):
        return order.flagged("beyond")
    is_for_a_while = clause.has("awhile") and clause.has("not") and not order.about
    if order.verb in ("remove", "skip") and ("until" in order.flags or is_for_a_while):
        return replace(order, verb="pause") if order.when else replace(order, verb="pause", about="", when=order.about)
    if order.verb == "remove" and clause.has("awhile") and _is_a_denial(verb):
        return replace(order, verb="skip")
    if order.verb == "pause" and "until" in order.flags and not order.when:
        return replace(order, about="", when=order.about)  # 周一之前先暂停
    if order.verb == "pause" and TimeWords(order.when).has_clock and {"until", "to", "through"}.isdisjoint(order.flags):
        return replace(order, is_sure=False)  # "pause it at 5" gives no end
    if order.verb == "pause" and "always" in order.flags:
        return replace(order, verb="remove", is_sure=verb.text in ("stop", "停止", "停掉"))
    if order.verb == "undo" and order.names_a_task:
        return replace(order, is_sure=False)
    if verb.text == "再说" and not TimeWords(order.when).is_from_now:
        return TALK  # 下周再说 drops the subject
    if order.verb == "snooze" and verb.text == "later" and order.names_a_task:
        return replace(order, verb="delay")
    return order
