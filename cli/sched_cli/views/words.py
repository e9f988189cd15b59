"""Labels and statuses in the reader's language."""

from sched_cli.views.layout import Line, Span
from sched_core.model.language import locale_language

_CHINESE = locale_language() == "zh"

# Tasks, runs, deliveries and findings share one vocabulary: a mark, a style and the word in Chinese.
_STATUSES = {
    "pending": ("●", "cyan", "等待中"),
    "running": ("▸", "blue", "运行中"),
    "paused": ("○", "yellow", "已暂停"),
    "completed": ("✓", "green", "已完成"),
    "invalid": ("!", "red", "无效"),
    "queued": ("…", "yellow", "排队中"),
    "ok": ("✓", "green", "成功"),
    "silent": ("·", "green", "静默"),
    "failed": ("✗", "red", "失败"),
    "timeout": ("✗", "red", "超时"),
    "cancelled": ("×", "yellow", "已取消"),
    "skipped": ("»", "yellow", "已跳过"),
    "missed": ("○", "yellow", "已错过"),
    "unknown": ("?", "magenta", "未知"),
    "sent": ("✓", "green", "已送达"),
    "warning": ("!", "yellow", "警告"),
    "problem": ("✗", "red", "问题"),
}
_ACTIONS = {"message": "消息", "command": "命令", "prompt": "提示词"}


def say(english: str, chinese: str) -> str:
    return chinese if _CHINESE else english


def counted(count: int, noun: str, chinese: str) -> str:
    """`3 tasks`; `chinese` includes the measure word."""
    return say(f"{count:,} {noun}{'' if count == 1 else 's'}", f"{count:,} {chinese}")


def action_label(action: str) -> str:
    return say(action.capitalize(), _ACTIONS[action])


def style_of(status: str) -> str:
    return _STATUSES[status][1]


def mark(status: str) -> Span:
    return Span(_STATUSES[status][0], style_of(status))


def status_word(status: str) -> Span:
    return Span(say(status, _STATUSES[status][2]), style_of(status))


def badge(status: str) -> Line:
    return mark(status), " ", status_word(status)
