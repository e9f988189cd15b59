"""Not every "tell me" asks for a reminder. It may be the last step of an agent's work, and is then part of the text."""

import re

from sched_core.when.grammar.parts import Offset
from sched_core.when.grammar.select.english import TELL
from sched_core.when.grammar.select.phrases import Phrase, Span

_EDGES = " §,.;:!?。"
_WANTS_A_RESULT = re.compile("(?:B++(?!R|计时)|[^§,我]{1,2}一下)[^§,]{2}[^§]*,§+MMM$")  # 查一下金价，3点告诉我
# What is to be told has first to be found out: "ping me with the news", 通知我有哪些会.
_A_QUESTION = re.compile(r"wh(?:at|ich|ether|o)\b|[§¤]*有哪些")
_A_FINDING = re.compile(rf"{_A_QUESTION.pattern}|with (?!_|.{{0,12}}(?:message|remind|note|notif|sound))|[^,问]*有哪些")
# A deed and its time come first: "check it hourly and ping me".
_A_DEED = re.compile(
    r"(?!(?:i|we|my|the) |(?:[a-z]+ ){1,2}(?:is|are) )[a-z]+ [a-z][^§]*§+(?:(,? and (?:only )?)|[,.;] )$"
)
# It is to be told only on a condition, which something has to watch: "notify me hourly if it is down".
_HOW = r"(?: §++| [a-z]+ly| right away| (?:on|via|by) [a-z]+){0,3}"
_IF = re.compile(rf"{_HOW} (?:if|whenever|as soon as) (?!(?:i|im|we|you can|u|possible|needed)\b)")
_A_THRESHOLD = re.compile(r"(?:[高低大小多少]于|超过|[跌突]破)\d[\d,.]*[^,§]{0,8}$")  # 低于500提醒我
_AFTER_A_ROUND = re.compile(r"§[^§]{2,},(?:(?:有(?!个)|[发出]现)[^,§]+|[^,§]+的话)$")  # 每天查邮件，有新的提醒我
_DONE_THEN = re.compile("§[SB]*[把将](?:我的)?E++[UV]++[^§T]*$")  # 9点把待办安排好
# The notice is what the deed is done to, or is for someone else: "turn on Slack notifications", 发个缴费提醒给家长.
_ACTS_ON_ONE = re.compile(
    r"turn on (?:\w+ ){0,2}(?:notifications|alerts)\W*$|发O*+(?:[^,§N]+N++|N++[^,§]{2})[给到](?!我|自己)"
)
# A beat has no event to come before, so what has happened is no lead time: 每小时查网站，挂了提醒我.
_AFTER_A_BEAT = re.compile(r"§[^§]{2,}(?:(?:,|[^,§]{3})[^,§]*(?<!到)了|(?<!,)有[^,§]{1,6})$")


# It does something, unlike one that only rings: "an alert that checks the site".
_DOES = re.compile(r"(?!says|reads)[a-z]+[a-rtv-z]s (?:the|my|our|if|whether|for new)\b")


def asks_for_work(outline: str, head: re.Match[str], span: Span, lead: str, times: Phrase) -> bool:
    if _is_conditional(outline, head, span, times):
        return True
    if _ACTS_ON_ONE.match(outline, head.start()) or (re.search("[把将]", head[0]) and _DONE_THEN.search(outline)):
        return True
    if times.repeats and re.fullmatch("§+[^§]+[UV][CEO]+P*", head[0]):  # 每天8点抓取活动加到日历
        return True
    if re.fullmatch("[^A-Z§]{2,4}D+", head[0]) and not times.has(Offset):  # 整理备忘录每晚9点 names no timer
        return True
    before, after = outline[: span[0]].strip(_EDGES), outline[span[1] :].strip(_EDGES)
    if lead == "that" and times.repeats and re.search("alert|notification", head[0]) and _DOES.match(after):
        return True
    if head[0].endswith(" message") and before:  # check the build, send a message saying "done"
        return True
    if not re.match("(?:ping|alert|notify|message|text|dm) |M", head[0]):  # M is 通知我, and T 提醒我
        follows_work = before and not (lead or re.match(r"i\b|我", before))
        return bool(follows_work and re.match("remind|T", head[0]) and _A_QUESTION.match(after))
    deed = _A_DEED.match(outline, 0, head.start())
    # With no "and", the deed may be an event, and what follows a lead time: "team lunch at 1, ping me early".
    is_a_round = "§" not in outline[head.start() :] and (times.beat or (times.repeats and lead in ("about", "of")))
    follows_on = deed and lead != "to" and after and (deed[1] or is_a_round)
    return bool((not lead and _A_FINDING.match(after)) or follows_on or _WANTS_A_RESULT.match(outline))


def _is_conditional(outline: str, head: re.Match[str], span: Span, times: Phrase) -> bool:
    if re.match("[TM]", head[0]):
        before, is_timed = outline[: span[0]], "§" in outline[span[0] :]
        found = (times.repeats and _AFTER_A_ROUND.search(before)) or (times.beat and _AFTER_A_BEAT.search(before))
        return bool(_A_THRESHOLD.search(before) or (found and not is_timed))
    tells = re.fullmatch(TELL, head[0]) or re.match("send me an? (?:alert|notification)", head[0])
    if not (tells and (condition := _IF.match(outline, head.end()))):
        return False
    # "Remind me tomorrow if Bob has not replied" is for the speaker to judge.
    return times.repeats or ("§" in outline[: condition.end()] and not head[0].startswith("remind"))
