"""The options that `add` and `edit` share: a task's keys, passed on as typed for the core to check."""

import functools
import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from typing import Annotated, Any, get_args

import typer

from sched_core.model.errors import BadInput, quoted
from sched_core.model.task import Permission, SessionMode

Text = str | None
Texts = list[str] | None


def _section(heading: str) -> Callable[..., Any]:
    def option(flags: str, metavar: str | None, help: str, offer: Sequence[str] = ()) -> Any:
        return typer.Option(
            *flags.split(),
            metavar=metavar,
            help=help,
            rich_help_panel=heading,
            autocompletion=(lambda: offer) if offer else None,
        )

    return option


_when, _what, _where, _agent, _how = map(_section, ("When", "What", "Where to", "Agent", "How it runs"))


@dataclass(frozen=True)
class TaskOptions:
    when: Annotated[Text, _when("--when", "WHEN", "The same as the argument.")]
    at: Annotated[Text, _when("--at", "TIME", "Once, at this time.")]
    every: Annotated[Text, _when("--every", "DURATION", "At this interval: 90s, 1h30m, 2d.")]
    cron: Annotated[Texts, _when("--cron", "CRON", "By a cron expression. Repeatable.")]
    tz: Annotated[Text, _when("--tz", "ZONE", "The time zone, such as Asia/Shanghai.")]
    start: Annotated[Text, _when("--start", "TIME", "Not before this time.")]
    until: Annotated[Text, _when("--until", "TIME", "Not after this time.")]
    max_runs: Annotated[Text, _when("--max-runs", "N", "Stop after this many runs.")]
    active_hours: Annotated[Text, _when("--active-hours", "HOURS", "Only within these hours: 21:30-05:30.")]
    workdays: Annotated[Text, _when("--workdays", "COUNTRY", "Only on this country's working days: CN.")]
    jitter: Annotated[Text, _when("--jitter", "DURATION", "Delay each run by up to this long.")]
    catch_up: Annotated[
        Text, _when("--catch-up", "DURATION", "How late a run may still start, or 'always'.", ["always"])
    ]

    message: Annotated[Text, _what("--message -m", "TEXT", "Send this text.")]
    command: Annotated[Text, _what("--command -c", "LINE", "Run this shell line. An argv goes after --.")]
    prompt: Annotated[Text, _what("--prompt -p", "TEXT", "Give this instruction to an agent.")]

    targets: Annotated[Texts, _where("--target -t", "TARGET", "A chat, an alias or 'none'. Repeatable.")]
    markdown: Annotated[bool, _where("--markdown", None, "Read the message or output as Markdown.")]
    only_changes: Annotated[bool, _where("--only-changes", None, "Stay silent while the output is the same.")]

    agent: Annotated[Text, _agent("--agent", "AGENT", "Which agent answers the prompt.")]
    args: Annotated[Texts, _agent("--arg", "ARG", "One more argument for the agent. Repeatable.")]
    session_mode: Annotated[
        Text,
        _agent("--session-mode", "MODE", "History: main, isolated, named or fresh.", get_args(SessionMode)),
    ]
    session_name: Annotated[Text, _agent("--session-name", "NAME", "The name of a named session.")]
    check: Annotated[Text, _agent("--check", "LINE", "Wake the agent only if this shell line prints.")]
    allow: Annotated[
        Texts,
        _agent("--allow", "RIGHT", f"One of {', '.join(get_args(Permission))}. Repeatable.", get_args(Permission)),
    ]

    cwd: Annotated[Text, _how("--cwd", "DIR", "The working folder. Default: this one.")]
    env: Annotated[Texts, _how("--env", "NAME=VALUE", "Set a variable; VALUE may use ${NAME}. Repeatable.")]
    timeout: Annotated[Text, _how("--timeout", "DURATION", "Stop a run after this long. Default: 30m.")]
    retries: Annotated[Text, _how("--retries", "N", "Try a failed run this many more times.")]
    retry_delay: Annotated[Text, _how("--retry-delay", "DURATION", "Before the first retry. Default: 1m.")]
    pause_after: Annotated[Text, _how("--pause-after", "N", "Pause after this many failures in a row.")]
    paused: Annotated[bool, _how("--paused", None, "Keep it switched off until 'sched resume'.")]

    def as_keys(self, words: Sequence[str], trailing_count: int) -> dict[str, Any]:
        """The keys that were given. Of the `words`, the trailing ones are an argv and the rest are `when`."""
        keys = {key: value for key, value in vars(self).items() if value is not None and value is not False}
        split = max(len(words) - trailing_count, 0)
        if when := " ".join(words[:split]):
            if "when" in keys:
                raise BadInput(f"Both {quoted(when)} and --when say when; give one of them.")
            keys["when"] = when
        if argv := list(words[split:]):
            if "command" in keys:
                raise BadInput(f"Both --command and {quoted(argv[0])} after -- name a command; give one of them.")
            keys["command"] = argv
        if self.env:
            keys["env"] = dict(map(_variable, self.env))
        if keys.pop("paused", False):
            keys["enabled"] = False
        return keys


KEYS = tuple(field.name for field in fields(TaskOptions) if field.name not in ("when", "paused"))


def with_task_options(command: Callable[..., None]) -> Callable[..., None]:
    """Show Typer each field of `TaskOptions` as a parameter, and hand them to the command as `options`."""
    shared = [
        inspect.Parameter(
            field.name,
            inspect.Parameter.KEYWORD_ONLY,
            annotation=field.type,
            default=False if get_args(field.type)[0] is bool else None,
        )
        for field in fields(TaskOptions)
    ]
    own = [each for each in inspect.signature(command).parameters.values() if each.name != "options"]

    @functools.wraps(command)
    def expanded(**values: Any) -> None:
        options = TaskOptions(**{each.name: values.pop(each.name) for each in shared})
        command(options=options, **values)

    expanded.__signature__ = inspect.Signature([*own, *shared])  # type: ignore[attr-defined]
    expanded.__annotations__ = {each.name: each.annotation for each in (*own, *shared)}
    return expanded


def _variable(assignment: str) -> tuple[str, str]:
    name, equals, value = assignment.partition("=")
    if not (name and equals):
        raise BadInput(f"--env {quoted(name)} needs both a name and a value; write it as NAME=VALUE.")
    return name, value
