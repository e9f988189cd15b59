"""Telling an agent's "nothing to say" from its reply. Pure, and linear in the length of the reply.

When in doubt the text is left as it is: a stray token in a chat costs less than a lost word.
"""

import json
import re
from collections.abc import Sequence

NO_REPLY = "NO_REPLY"
HEARTBEAT_OK = "HEARTBEAT_OK"

_TOKEN_PATTERN = r"(?i:NO\\?_REPLY|HEARTBEAT\\?_OK)"  # Markdown writers escape the underscore
_TOKEN = re.compile(_TOKEN_PATTERN)
_TOKENS_IN_A_ROW = re.compile(rf"{_TOKEN_PATTERN}(?:(?:[^\w\n]|_)*+{_TOKEN_PATTERN})*+")
_WORD = re.compile(r"[^\W_]")
# Decoration that is spelled with letters or digits: a fence's language, formatting tags, a list's number.
_MARKUP = re.compile(
    r"^ *```(?:text|txt|plaintext|plain|markdown|md|json|bash|sh)\b|^1[.)] |&nbsp;"
    r"|</?(?:b|i|u|p|em|strong|code|pre|br|final|answer|reply|response) ?/?>",
    re.MULTILINE,
)
_THOUGHT = re.compile(r"\s*+<(think|thinking|thought|reasoning)>.*?</\1>", re.DOTALL | re.IGNORECASE)
_FENCE = re.compile(r"\s*```\w*\s*")
_RULE = re.compile(r"\s*(?:[-*_]{3,}\s*)?")  # or a blank line

_OPENERS = "*_`~\"'“‘([<【「（"
_CLOSERS = "*_`~\"'”’)]>】」）"
_CJK = "\u3040-\u30ff\u4e00-\u9fff\uac00-\ud7af"
# What parts a leading token from the text after it.
_PUNCTUATION_AFTER = re.compile(rf" *(?:[—–：，；。！]+|[-.:,;!|]+(?= )|[.:,;!](?=[A-Z{_CJK}]))")
_SPACE_AFTER = re.compile(rf"\s|[{_CJK}]")
# Words that make the token next to them a part of their sentence.
_SENTENCE_GOES_ON = re.compile(
    r"\s*(?:(?:is|isn't|are|was|wasn't|were|has|have|had|does|doesn't|did|can|could|will|would|should|must|may"
    r"|means|tells|appears|shows|stands|signals|indicates|keeps|makes|suppresses|[a-z]+ed"
    r"|and|or|as|in|of|from|to|for|tokens?|markers?)\b|表示|意味|代表|是|的|和|与|或|出现|用于|用来|会|被|标记)"
)
_SENTENCE_LEADS_IN = re.compile(
    r"(?:\b(?:is|are|was|were|be|says?|said|answers?|answered|reply|replies|replied|returns?|returned|prints?"
    r"|printed|sends?|sent|got|use|uses|contains?|called|named|not|only|just|exactly|token|marker|word"
    r"|the|an?|and|or|as|in|of|from|to|for|with|by|than)|[:：=是为]|回复了?|返回了?|输出了?|叫做?)$",
    re.IGNORECASE,
)
_SENTENCE_ENDS = tuple(".!?…。！？")


def judge_reply(reply: str, *, signals: bool) -> str | None:
    """The text to deliver; None when the agent chose silence; "" when it said nothing at all."""
    text = _without_thoughts(reply).strip()
    if not signals:
        return text
    if is_lone_signal(text) or _is_cut_token(text):
        return None
    if not _TOKEN.search(text):
        return text
    if (data := _as_json(text)) is not None:
        return None if _holds_only_signals(data) else text
    return _without_last_token(_without_first_token(_without_signal_lines(text)))


def is_lone_signal(output: str) -> bool:
    """Whether the text is tokens and decoration, and nothing else."""
    rest, tokens = _TOKEN.subn(" ", output)
    return tokens > 0 and not _WORD.search(_MARKUP.sub("", rest))


def _without_thoughts(reply: str) -> str:
    start = 0
    while thought := _THOUGHT.match(reply, start):
        start = thought.end()
    return reply[start:]


def _is_cut_token(text: str) -> bool:
    """`NO_REP`, from a stream that broke off. Without the underscore it could be a word."""
    return "_" in text and (NO_REPLY.startswith(text) or HEARTBEAT_OK.startswith(text))


def _as_json(text: str) -> object:
    """The object or array that the whole text is, fenced or not. An object is a list of (key, value)."""
    body = text.strip("`").removeprefix("json").strip()
    try:
        return json.loads(body, object_pairs_hook=list) if body.startswith(("{", "[")) else None
    except (ValueError, RecursionError):
        return None


def _holds_only_signals(data: object) -> bool:
    signalled = False
    waiting = [data]
    while waiting:
        match waiting.pop():
            case list(items):
                waiting += items
            case (str(key), True) if is_lone_signal(key):
                signalled = True
            case (str(key), value) if key.isascii() and key.isidentifier():
                waiting.append(value)
            case str(value) if is_lone_signal(value):
                signalled = True
            case None | "":
                pass
            case _:
                return False
    return signalled


def _without_signal_lines(text: str) -> str:
    lines = text.split("\n")
    lines = lines[_count_signal_lines(lines) :]
    kept = lines[: len(lines) - _count_signal_lines(lines[::-1])]
    if kept and kept[-1].rstrip().endswith((":", "：")):
        kept = lines  # "The script printed:" announces the token as content
    return "\n".join(kept).strip() or text


def _count_signal_lines(lines: Sequence[str]) -> int:
    """How many of the first lines are lone tokens, with the fences, blank lines and rules around them."""
    count = 0
    signalled = False
    while count < len(lines):
        three = lines[count : count + 3]
        if _RULE.fullmatch(three[0]):
            count += 1
        elif is_lone_signal(three[0]) and "```" not in three[0]:
            count, signalled = count + 1, True
        elif len(three) == 3 and all(map(_FENCE.fullmatch, three[::2])) and is_lone_signal(three[1]):
            count, signalled = count + 3, True
        else:
            break
    return count if signalled else 0


def _without_first_token(text: str) -> str:
    tokens = _TOKENS_IN_A_ROW.search(text)
    if not tokens or not tokens[0].isupper():
        return text
    before, after = text[: tokens.start()], text[tokens.end() :]
    if _WORD.search(before) or "\n" in before:
        return text
    if wrappers := len(before) - len(before.rstrip(_OPENERS)):
        closing = re.match(rf"[.:!。：！]?[{re.escape(_CLOSERS)}]{{1,{wrappers}}}", after)
        if not closing:
            return text
        after = after[closing.end() :]
    if punctuation := _PUNCTUATION_AFTER.match(after):
        return after[punctuation.end() :].lstrip()
    return after.lstrip() if _SPACE_AFTER.match(after) and not _SENTENCE_GOES_ON.match(after) else text


def _without_last_token(text: str) -> str:
    found = list(_TOKENS_IN_A_ROW.finditer(text))
    if not found:
        return text
    tokens = found[-1]
    before, after = text[: tokens.start()], text[tokens.end() :]
    if _WORD.search(after) or "\n" in after:
        return text
    closers = sum(char in _CLOSERS for char in after)
    openers = len(before) - len(before.rstrip(_OPENERS))
    if closers > openers:
        return text
    before = before[: len(before) - closers]
    rest = before.rstrip()
    spaced = rest != before
    if rest.rstrip(_CLOSERS).endswith(_SENTENCE_ENDS) and (spaced or tokens[0].isupper()):
        return rest
    if not tokens[0].isupper() or _SENTENCE_LEADS_IN.search(rest[-20:]):
        return text
    if rest.endswith(("—", "–", " -", " |", ",", "，", ";", "；")):
        return rest.rstrip("—–-|,，;； ") or text
    set_apart = spaced or not rest[-1:].isascii()
    return rest if set_apart and not after.endswith(_SENTENCE_ENDS) else text
