"""`status` and `doctor`."""

import time
from collections.abc import Iterator, Mapping, Sequence

from sched_cli.views.layout import Block, Line, Row, Span, bold, dim, field, head
from sched_cli.views.times import coming_rows, dated
from sched_cli.views.words import mark, say, status_word
from sched_core.model.records import FindingRecord, StatusRecord


def status_panel(status: StatusRecord) -> Block:
    now = time.time()
    rows = [
        *_daemon_rows(status, now),
        field(say("Tasks", "任务"), *_counts(status["tasks"], say("none", "无"))),
        *coming_rows([status["next_run"]] if status["next_run"] else [], now),
        field(say("Outbox", "发件箱"), *_counts(status["outbox"], say("empty", "空"))),
    ]
    for number, failing in enumerate(status["failing"]):
        streak = say(f"{failing['failures']} in a row", f"连续 {failing['failures']} 次")
        label = "" if number else say("Failing", "失败")
        rows.append(field(label, mark("failed"), " ", bold(failing["task"]), dim(f" · {streak}")))
        if failing["error"]:
            rows.append(field("", Span(head(failing["error"]), "red")))
    rows += [field(say("Home", "目录"), status["home"]), field(say("Database", "数据库"), status["database"])]
    border = "red" if status["failing"] else "green" if status["running"] else "yellow"
    return Block((bold("sched"), dim(f" {status['version']}")), rows, border)


def findings_block(findings: Sequence[FindingRecord]) -> Block:
    rows: list[Row] = []
    for finding in findings:
        rows.append(((mark(finding["level"]), " ", bold(finding["check"])), (finding["detail"],)))
        if finding["fix"]:
            rows.append(((), (Span(f"→ {finding['fix']}", "cyan"),)))
    problems = sum(finding["level"] == "problem" for finding in findings)
    if problems:
        verdict = Span(say(f"Problems found: {problems}", f"发现 {problems} 个问题"), "bold red")
    else:
        verdict = Span(say("No problems found", "未发现问题"), "bold green")
    return Block((verdict,), rows)


def _daemon_rows(status: StatusRecord, now: float) -> Iterator[Row]:
    label = say("Daemon", "守护进程")
    if not status["daemons"]:
        yield field(
            label,
            Span(say("○ not running", "○ 未运行"), "yellow"),
            dim(say(" · start it with 'sched daemon'", " · 用 'sched daemon' 启动")),
        )
    for daemon in status["daemons"]:
        if daemon["alive"]:
            state = Span(say("● running", "● 运行中"), "green")
        else:
            state = Span(say("✗ stalled", "✗ 无响应"), "red")
        yield field(label, state, dim(f" · {daemon['host']} · pid {daemon['pid']}"))
        yield field(say("Since", "启动于"), *dated(daemon["started_at"], now))
        if daemon["url"]:
            yield field(say("Gateway", "网关"), daemon["url"])


def _counts(counts: Mapping[str, int], nothing: str) -> Line:
    spans: list[Span | str] = []
    for status, count in counts.items():
        if count:
            spans += [dim(" · "), f"{count:,} ", status_word(status)]
    return tuple(spans[1:]) or (dim(nothing),)
