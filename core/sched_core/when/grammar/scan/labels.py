"""A request may be written as a form: "Task: water the plants | Day: Friday | Time: 5pm".

In the plain text a known label becomes a full stop and the small word that it stands for, such as "every" or "until".
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import dropwhile
from typing import Literal

from sched_core.model.language import Language
from sched_core.when.grammar.scan.english.words import LENGTH

# "once" and "again" are the fields "Repeat: no" and "Repeat: yes". "other" stays in the text as it was typed.
Field = Literal["rhythm", "first", "last", "count", "time", "word", "once", "again", "name", "text", "other"]

_BOUNDS: tuple[Field, ...] = ("first", "last", "count")
_THE_SCHEDULES: tuple[Field, ...] = ("rhythm", *_BOUNDS, "time", "word")

# A field opens the request, a line, a cell or a clause, perhaps after a bullet or a sign, and perhaps in bold.
# A capital or a bracket opens one only after another like it: "ask about Screen Time: …" and "mail [name]" have none.
_OPENS = r"(?:^|[ \t]*[\r\n|｜／•,，;；]|(?<=[.。:：])|[ \t](?=[^ -~])|(?P<run_on> (?=[A-Z][A-Za-z]+:)| ?(?=[\[【])))"
_BULLET = r"\s{0,12}+(?:\d[.、)] ?|[^\w\s\"'“「`\[【]{1,3} ?){0,2}"
_NAME = r"[A-Za-z]+(?:[ /][A-Za-z]+){0,2}|[\u4e00-\u9fff]{1,8}"
_COLON = r"\**[ \t]*(?:(?:[:：](?!//)|(?<= )= )\**[ \t]*|(?=[(（][^)）]{1,20}[)）][:：]))"
_LABEL = re.compile(rf"{_OPENS}{_BULLET}(?:[\[【](?P<boxed>{_NAME})[\]】][:：]?[ \t]*|(?P<name>{_NAME}){_COLON})")
_RUN = "(?:定时|执行|运行|触发|提醒|推送|发送|调度|计划|任务)?"
_OWN = "(?:(?:run|reminder|repeat|trigger|send|active) )?"  # the same, in English
_FIELDS: dict[Field, str] = {
    "rhythm": f"{_OWN}(?:freq(?:uency)?|interval)|repeats?|recur[a-z]*|cadence|how often"
    f"|(?:{_RUN}|重复)(?:频[率次]|周期|间隔)|时间间隔|间隔时间|(?:是否)?重复(?:规则|方式)?",
    "first": f"start(?:s|ing| date| time)?|first run|(?:开始|起始|生效|首次){_RUN}(?:日期|时间)?",
    "last": "(?:end|stop) (?:date|time)|ends?|(?:结束|[截终停]止)(?:日期|时间)?",
    "count": "(?:max(?:imum)?|total) runs|(?:max(?:imum)? )?number of (?:runs|repeats|repetitions|reminders)"
    f"|occurrences|(?:run|repeat) (?:count|limit)|(?:总|重复|循环|最[多大])?{_RUN}次数|最多{_RUN}",
    "time": f"when|schedule|trigger|due|count|run (?:at|on)|{_OWN}(?:times?|dates?|days?|hours)|window|time ?zone|tz"
    f"|{_RUN}(?:时间[点段]?|时[段刻区]|日期?)|定时|调度|起止日期",
    # Of these only the colon goes.
    "word": "at|on|in|every|between|until|except|skip|星期|跳过|排除|提前(?:提醒|量)?|持续|倒计时",
    "name": f"(?:task |job )?(?:name|title)|{_RUN}(?:名称|标题)",
    "text": f"task|what|prompt|message|instructions?|action|description|{_RUN}(?:内容|事项|描述)|任务|动作|提示词",
}
# A clause may state one of the schedule's fields: "the end date is May 5", 把频率设为每天.
_STATEMENT = re.compile(
    r"(?:^|[,，;；。(（]|\.(?= )|(?= and | with an? ))\s*(?:and )?(?P<sets>set |with an? )?(?:the |its |把)?"
    rf"(?P<name>{'|'.join(_FIELDS[field] for field in _THE_SCHEDULES)})"
    r"(?:(?P<verb>(?(sets) (?:to|of) | (?:is|are|(?:should|will) be|=) )|(?:设置?|改)?[为成] ?|是 ?|定在)"
    r"|(?P<colon>[:：] ?)| (?=\w)|(?<=[^ -~])(?! ?=))(?P<value>(?:(?! and the |\.(?: |$))[^,，;；。)）\n])+)",
    re.IGNORECASE,
)
_ONLY_A_NOUN = re.compile("[a-z] (?!at|on)|freq|interval|recurrence|date|时间|日期|[频周间次]")  # it needs no verb
_YES_OR_NO = re.compile(
    r"(?i)(?:(?P<yes>yes|是)|no|none|never|once|one[ -](?:off|time)|不重复|否|无|仅?[一单]次性?)(?=\s*(?:$|[^\w\s/]))"
)
_EVERY = re.compile(r"(?i)\b(?:every|(?:hour|dai|week|month|year)ly)\b|每")
_AN_HOUR = re.compile(r"(?i)\d ?[ap]m|[:：]\d\d|noon|点")
_A_NUMBER = re.compile(r"\d+(?![ \t]*[\w:：/-]|\.\d)")
_A_LENGTH = re.compile(
    rf"(?i)(?:{LENGTH})\b(?! ?(?:an? |per |/))"
    r"|[\d一两二三四五六七八九十半]+ ?个?(?:分钟|小时|[天周月])(?!\w{0,3}次)"
)


@dataclass(frozen=True)
class Label:
    field: Field
    name: str
    start: int
    value: int  # where its value starts
    end: int  # of that
    is_stated: bool = False  # in a clause, and not in a form

    @property
    def is_the_schedules(self) -> bool:
        return self.field in _THE_SCHEDULES

    def opens_with(self, start: int, end: int) -> bool:
        """Whether those words come first in its value, after a bracket or 大概 at most."""
        return start <= self.value + 2 and start < self.end and self.value < end

    def spelt(self, text: str, language: Language) -> str:
        """The words that stand for it in the plain text. 提醒时间 and 事项 ask for a reminder, as 提醒我 does."""
        is_english, is_a_number = language == "en", _A_NUMBER.match(text, self.value)
        english, chinese = "", ""
        match self.field:
            case "rhythm" if _A_LENGTH.match(text, self.value):
                english, chinese = "every ", "每"
            case "first":
                english, chinese = "starting ", "从"
            case "last":
                english, chinese = "until ", "直到"
            case "count" if is_a_number and (self.name != "次数" or self.is_stated):  # a form's may count push-ups
                english = chinese = "x"
            case "count":
                chinese = "共"
            case "time" if is_a_number and self.name.endswith("time"):
                english = "at "
            case "time" if is_a_number and self.name in ("day", "date") and re.search(r"(?i)[:：*】] ?monthly", text):
                english = "on day "
            case "time" if self.name.endswith(("zone", "tz", "时区")):
                english, chinese = "timezone ", "时区"
            case "word" if self.name == "星期" and text.startswith(("周", "星期"), self.value):
                pass  # its value has the word already
            case "word":
                english, chinese = f"{self.name} ", re.sub("提醒$|量$", "", self.name)
        stop = "" if self.start == 0 else ". " if is_english else "。"
        return (
            stop
            + ("提醒我" if re.search("提醒|事项", self.name) and self.field != "other" else "")
            + (english if is_english else chinese)
        )


def find_labels(text: str) -> list[Label]:
    found = list(dropwhile(lambda each: each["run_on"] is not None, _LABEL.finditer(text)))
    found = [each for each in found if each["run_on"] is None or bool(each["boxed"]) == bool(found[0]["boxed"])]
    ends = [*(each.start() for each in found[1:]), len(text)]
    labels = [_label(each, end) for each, end in zip(found, ends, strict=False)]
    labels = [replace(each, field="other") if _is_the_tasks(each, labels, text) else each for each in labels]
    if _EVERY.search(text) or any(label.field in ("rhythm", "again") for label in labels):
        return labels
    return [replace(label, field=_of_one_event(label, text, labels)) for label in labels]


def find_statements(text: str) -> list[Label]:
    """The clauses that state a field. Beside a request, one with a colon is mostly the task's, unless it is a bound."""
    labels = [
        Label(field, name, found.start(), *found.span("value"), is_stated=True)
        for found in _STATEMENT.finditer(text)
        if (field := _field(name := found["name"].lower())) in _BOUNDS or not found["colon"]
        if found["verb"] or _ONLY_A_NOUN.search(name)
    ]
    repeats = _EVERY.search(text) or any(label.field == "rhythm" for label in labels)
    return [label for label in labels if repeats or label.field not in _BOUNDS]


def _field(name: str) -> Field:
    return next((field for field, names in _FIELDS.items() if re.fullmatch(names, name)), "other")


def _label(found: re.Match[str], end: int) -> Label:
    name, value = (found["boxed"] or found["name"]).lower(), found.string[found.end() : end]
    field = _field(name)
    if field != "text":
        value = re.split(r"(?<=\S)\s*\n", value)[0]
    if field == "rhythm" and _A_LENGTH.match(value):  # a second rhythm is no part of it
        value = re.split("[,，] ?(?=every |每)", value)[0]
    if field == "rhythm" and (answer := _YES_OR_NO.match(value)):
        end = found.end() + answer.end()
        return Label("again" if answer["yes"] else "once", name, found.start(), end, end)
    return Label(field if value.strip() else "other", name, found.start(), found.end(), found.end() + len(value))


def _is_the_tasks(label: Label, labels: list[Label], text: str) -> bool:
    """Once the task has begun, a title or a text is one that it speaks of: "Task: send a mail, title: Sales"."""
    earlier = labels[: labels.index(label)]
    if label.field not in ("name", "text") or not earlier:
        return False
    has_a_task = any(each.field in ("text", label.field) for each in earlier)
    return has_a_task or re.search(r"\w", text[earlier[-1].end : label.start]) is not None


def _of_one_event(label: Label, text: str, labels: list[Label]) -> Field:
    """With no repetition, a start at some hour is the time itself, and an end bounds only a stretch of days."""
    has_an_hour = _AN_HOUR.search(text, label.value, label.end)
    if label.field == "first" and has_an_hour:
        return "time"
    reminders = (each for each in labels if each.name == "reminder time")
    if label.name == "time" and any(_AN_HOUR.search(text, each.value, each.end) for each in reminders):
        return "other"
    is_no_bound = has_an_hour or not any(each.field == "first" for each in labels)
    return "other" if label.field == "count" or (label.field == "last" and is_no_bound) else label.field


def fields_used(labels: list[Label], spans: Sequence[tuple[int, int]]) -> list[Label]:
    """Those that gave a schedule with these spans."""
    return [label for label in labels if label.is_the_schedules and any(label.opens_with(*span) for span in spans)]
