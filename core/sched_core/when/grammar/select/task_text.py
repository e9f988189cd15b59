"""The task's own text: the sentence as typed, less the schedule and the frame."""

import re

from sched_core.when.grammar.parts import CalendarDay, Months, Shift, Token
from sched_core.when.grammar.scan.labels import fields_used
from sched_core.when.grammar.scan.scanner import Sentence
from sched_core.when.grammar.select.choice import Choice
from sched_core.when.grammar.select.english import IT_IS
from sched_core.when.grammar.select.phrases import BLANK, COPULA, POSSESSIVE, PUNCTUATION, Phrase, Span, masked

_BREAKS = " \t\r\n\u3000,;:，；：、"
_COMMAS = {"en": ", ", "zh": "，"}
# The words that only lead up to a time. After other words most may be the task's own: "something to look at".
_BEFORE_A_TIME = re.compile(
    rf"(?:\b(?:for|starting|{IT_IS}|(?:and |- )?(?:set|make|schedule) it (?:for|to)) "
    r"|(?<![现存正所实自潜内健不])在|(?<=,)请在?|^整个|(?<=[我定将])于|(?<=[a-z])-|\| ?|大[约概]"
    r"|(?:^|,) ?(?:(?:at|about|once|on|the|[于到]) ?)+)$"
)
# As in "call Ana at | tomorrow 10am", where "at" is meant for an hour that lacks its own.
_STRAY_AT = re.compile(r"(?<!look |.ing |..ed )\bat $")
_DANGLING = re.compile(
    r"(?:^it is|\b(?:(?:on|in|at) )?(?:the|my|this)|\bof) $|(?<!-\w)(?<!-\w\w) - $|,(?: and)? then $"
    r"|(?<!就)是$|[,。](?:就|(?:执行)?时间|[之以此然]后)[在是:]?$"
)
_STANDS_ALONE = re.compile(r"(?:every|each|at|on|in|by|to[a-z]+|next|[a-z]+ly)\b")
# A statement loses its verb with its time, "the party is | on Friday"; a question does not: "ask where it is | at 5".
_STATED = re.compile(r"(?!.*\b(?:wh[a-z]+|how|if|it)\b).*?\b((?:that )?(?:is|are|(?:will|(?:is )?going to) be) )$")
# Before the request, these would dangle without their time, so it stays: "the call got moved to 4pm", 会议定在3点.
_PLACES = re.compile(r"(?:ed(?: back| up)? to |[定订]在|[改调挪迟前]到)$")
_A_CLAUSE = re.compile("[我刚](?!的).{2}|.{2,}了$")  # 我在炖汤 | 关火
_HALF_A_WORD = re.compile("(?<![^,。])[\\u4e00-\\u9fff]$")  # 考 | 前三天
_ECHO = re.compile(r"([\u4e00-\u9fff]{2,4}).*[,。]在?(\1)$")
_AFTER_A_TIME = re.compile(
    r"(?<=[a-z])[.!?]+| ?(?:[.!?。]+(?!\w*[a-z])|- )|-(?:ish\b|(?=[a-z\u4e00-\u9fff]{2}))|就(?= )|的(?=吧?(?:$|[,。]))"
    "|提醒我(?=。?$)"
)


def cuts_of(sentence: Sentence, choice: Choice) -> list[Span]:
    """All that is not text, in order."""
    text = masked(sentence.plain, choice.frame.cuts)
    # Inside the text, a shift reads on into its object: "buy a gift the week before her birthday".
    shifts = {token.span for token in choice.tokens if isinstance(token.part, Shift)}
    inside = {(a, b) for a, b in shifts if text[:a][-2:-1].isalpha() and re.match(" [a-z]", text[b:])}
    inside |= {(a, b) for a, b in shifts if text[a] in "前后" and _HALF_A_WORD.search(text, 0, a)}
    # So does one that ties a task to its event: 11点睡觉前半小时提醒我吃药.
    words = masked(text, choice.spans)
    if words[choice.frame.head :].strip(PUNCTUATION):
        inside |= {(a, b) for a, b in shifts if text[a] in "前后" and re.fullmatch(r"[^,]*\w\w", words[:a])}
    inside |= {token.span for token in choice.tokens if _is_its_subject(text, token, choice)}
    times = [_widened(text, *span, choice.spans) for span in {*choice.spans} - inside]
    # The event is named again for its lead time: 周五考试，考试前一天.
    echoes = [found.span(2) for a, _ in shifts if text[a] in "前之" and (found := _ECHO.search(text, 0, a))]
    cuts = [*choice.frame.cuts, *_labels(sentence, choice), *times, *echoes]
    for start, end in (span for span in choice.spans if span[1] <= choice.frame.head):
        if verb := _PLACES.search(sentence.plain, 0, start):
            kept = range(verb.start(), min([end, *(at for at, _ in shifts if at > start)]))
            cuts = [(kept.stop if a in kept else a, b) for a, b in cuts if a not in kept or b > kept.stop]
    return sorted(cuts)


def _is_its_subject(text: str, token: Token, choice: Choice) -> bool:
    """As the festival is in "remind me every year about Halloween" and 提醒我过母亲节."""
    is_a_festival = isinstance(token.part, Months | CalendarDay) and Phrase([token]).is_a_bare_word(text)
    ends_the_text = choice.frame.span and choice.frame.span[1] <= token.start and BLANK.fullmatch(text, token.end)
    return bool(is_a_festival and ends_the_text) and not re.search(r"\d", text[token.start : token.end])


def _labels(sentence: Sentence, choice: Choice) -> list[Span]:
    """A form's known labels go, but for one whose time went unread."""
    used = fields_used(sentence.labels, choice.spans)
    known = (label for label in sentence.labels if label.field != "other")
    return [(label.start, label.value) for label in known if label in used or not label.is_the_schedules]


def task_text(sentence: Sentence, choice: Choice) -> str:
    text, position, written, frame = "", 0, 0, choice.frame
    labels, is_english = _labels(sentence, choice), sentence.language == "en"
    for start, end in [*cuts_of(sentence, choice), (len(sentence.plain),) * 2]:
        if sentence.plain[position:start].strip(PUNCTUATION):
            piece = sentence.typed_between(position, start)
            # What is said before a request and what is said after it are two clauses.
            if text and any(written <= at < position for at, _ in labels):
                comma = "" if text.endswith((".", "。")) else _COMMAS[sentence.language]
                text = text.rstrip(_BREAKS) + ("\n" if "\n" in sentence.typed else comma)
                piece = piece.lstrip(f"{_BREAKS}|｜")
            elif text and frame.span and position == (frame.span[1] if frame.lead else frame.head) and is_english:
                piece = f", {piece.lstrip(_BREAKS)}" if not text.rstrip().endswith((".", "!", "?")) else piece
            elif (
                text[-1:].isalnum()
                and (written in sentence.gaps or "," in sentence.plain[written : frame.head] or _A_CLAUSE.match(text))
                and written <= frame.head < position
                and "@" not in text
            ):
                piece = f"，{piece.lstrip(_BREAKS)}"
            text = text + piece if text.endswith("\n") else _joined(text, piece)
            written = start
        position = max(position, end)
    is_before = frame.span and written <= frame.head  # "call the vet - remind me at 9"
    return text.strip(_BREAKS).removesuffix(" -" if is_before else "")


def _widened(text: str, start: int, end: int, spans: tuple[Span, ...]) -> Span:
    """A time takes with it its preposition, its 's, 的 or "is", and brackets that hold nothing else."""
    if text[start - 1 : start] + text[end : end + 1] in ("()", "[]", "【】"):
        return start - 1, end + 1
    for opening, closing in ("()", "[]", "【】"):
        unclosed = text.count(opening, start, end) - text.count(closing, start, end)
        start -= unclosed < 0 and text.endswith(opening, 0, start)
        end += unclosed > 0 and text.startswith(closing, end)
    is_an_object = text.endswith(" this ", 0, start) and _STANDS_ALONE.match(text, start)  # "check this | every hour"
    dangling = None if is_an_object else _DANGLING.search(text, 0, start) or _STATED.match(text, 0, start)
    ends_a_statement = dangling and dangling.re is _STATED and re.match(",|  ", text[end:])  # before the request
    if dangling and (ends_a_statement or not masked(text, spans)[end:].strip(PUNCTUATION)):
        start = dangling.start(dangling.lastindex or 0)
    before, after = _BEFORE_A_TIME.search(text, 0, start), POSSESSIVE.match(text, end) or _AFTER_A_TIME.match(text, end)
    if not (after or masked(text, spans)[:start].strip(PUNCTUATION)):  # it opens the text: "Friday is Mum's birthday"
        after = COPULA.match(text, end)
    ends_a_sentence = after and after[0][-1] in ".!?。" and text[after.end() :].strip(PUNCTUATION)
    is_shortened = re.search("(?:min|hr|sec)s?$", text[:end])
    if ends_a_sentence and not is_shortened and masked(text, spans)[:start].rstrip()[-1:].isalnum():
        after = None
    if not before and re.fullmatch(r"(?!.*\bat ).*\d ?(?:[ap]\.?m\.?|:\d\d)", text[start:end]):
        before = _STRAY_AT.search(text, 0, start)
    if text[:start] == "我":  # 我 | 的飞机 needs its 的
        after = None
    if before and not (before[0] == "for " and text[end : end + 1] == "'"):
        start = before.start() + before[0].startswith(",")
    return start, after.end() if after else end


def _joined(text: str, piece: str) -> str:
    text, piece = text.rstrip(), piece.lstrip()
    if text.endswith(("(", "（")):
        return text + piece.lstrip(_BREAKS)
    if text.endswith((".", "!", "?", "。")) and piece[:1] in ",，":
        return _joined(text, piece[1:])
    if piece[:1] in _BREAKS + ")）" or re.match("[.!?]+ ", piece):
        return text.rstrip(_BREAKS) + piece
    is_spaced = (text[-1:].isascii() and piece[:1].isascii()) or re.search(r"@[^\s,，]+$", text)
    return f"{text} {piece}" if is_spaced else text + piece
