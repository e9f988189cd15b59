"""Why a sentence was refused, and what was assumed in reading one, in both languages."""

from enum import Enum

from sched_core.model.errors import BadInput, quoted
from sched_core.model.language import Language


class Reason(Enum):
    NO_TIME = (
        "No time was found in {}; say when, as in 'tomorrow at 9am' or 'every 2 hours'.",
        "在 {} 里没有找到时间；请写明何时，例如“明天上午9点”或“每2小时”。",
    )
    UNREAD = (
        "{} does not name an exact time; write it like 'tomorrow at 9am' or 'every Friday at 17:00'.",
        "{} 不是确切的时间；请写成“明天上午9点”或“每周五17:00”这样。",
    )
    LEFT_OVER = (
        "{} seems to belong to the schedule but could not be read; write it like 'every day at 9am until June 30', "
        "or, if it is the task's text, put it in quotation marks or give it with --message.",
        "{} 像是时间安排的一部分，但没能读懂；请写成“每天9点，直到6月30日”这样；"
        "如果它是任务内容，请加上引号或用 --message 给出。",
    )
    NO_DAY = (
        "{} does not say which day; write it like 'next Monday at 9am' or 'every month on the 1st'.",
        "{} 没有说明是哪一天；请写成“下周一上午9点”或“每月1号”这样。",
    )
    NO_CLOCKS = (
        "{} does not say when each run is; write it like 'every day at 8am and 8pm'.",
        "{} 没有说明每一次的时间；请写成“每天8点和20点”这样。",
    )
    TWO_READINGS = (
        "{} can be read as more than one time; name just one, like 'March 5 at 3pm'.",
        "{} 可以理解成不止一个时间；请只写一个，例如“3月5日下午3点”。",
    )
    WHICH_HALF = (
        "{} could be morning or afternoon; write it like 3pm, 3am or 15:00.",
        "{} 分不清上午还是下午；请写成“下午3点”“凌晨3点”或“15:00”这样。",
    )
    ZONE_OR_TEXT = (
        "{} may name a time zone or start the task's text; put a comma between the time and the text.",
        "{} 里的词可能是时区，也可能是任务内容；请在时间和内容之间加一个逗号。",
    )
    IMPOSSIBLE = (
        "{} is not a possible time; write it like 'March 5 at 15:30' or 'every 5 minutes'.",
        "{} 不是有效的时间；请写成“3月5日15:30”或“每5分钟”这样。",
    )
    PAST = (
        "{} is in the past; give a time still to come, like 'tomorrow at 9am'.",
        "{} 已经过去了；请写一个将来的时间，例如“明天上午9点”。",
    )
    NEVER = (
        "{} would never fire; check its days and its end, as in 'every day at 9am until June 30'.",
        "{} 永远不会触发；请检查日期和截止时间，例如“每天9点，直到6月30日”。",
    )
    INEXPRESSIBLE = (
        "{} does not fit one schedule; split it into several tasks, like 'every other Friday at 5pm'.",
        "{} 无法用一个日程表示；请拆成几个任务，例如“每两周的周五17点”。",
    )
    NOT_AN_INSTANT = (
        "{} is not just one time; write it like 'tomorrow 9am' or 2030-01-31T09:00.",
        "{} 不是单独的一个时间；请写成“明天上午9点”或 2030-01-31T09:00 这样。",
    )
    NOT_A_REPEAT = (
        "{} is not just a repetition; write it like 5m, '2 hours' or 'weekday at 9am'.",
        "{} 不是单独的重复周期；请写成 5m、“2小时”或“工作日9点”这样。",
    )


class Note(Enum):
    NO_TIME = ("No time was given, so {}", "没有写具体时间，按 {} 处理")
    HALF = ("Neither am nor pm was given, so {}", "没有写上午还是下午，按 {} 处理")
    MIDNIGHT_ENDS = ("Midnight was taken as the end of that day", "午夜按当天结束时处理")
    MIDNIGHT_STARTS = ("Midnight was taken as the start of that day", "午夜按当天开始时处理")
    NEXT_WEEK = ("Weeks start on Monday, so that is {}", "一周从周一算起，即 {}")
    RANGE = ("A range of times was given, so its start, {}", "写的是时间段，按开始时间 {} 处理")
    SHORT_MONTHS = ("Months without day {} are skipped", "没有 {} 号的月份会跳过")
    ZONE = ("The time was read in {}", "时间按 {} 时区理解")

    def worded(self, language: Language, detail: object = "") -> str:
        return self.value[language == "zh"].format(detail)


class Refusal(Exception):
    def __init__(self, reason: Reason, words: str | None = None) -> None:
        self.reason = reason
        self.words = words

    def as_error(self, understood: str, language: Language) -> BadInput:
        return BadInput(self.reason.value[language == "zh"].format(quoted(self.words or understood)))
