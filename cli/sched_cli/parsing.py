"""Typer's command and group, with sched's global options, help and wording."""

import re
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperArgument, TyperCommand, TyperGroup, TyperOption

from sched_cli.context import Cli
from sched_cli.values import convert_without_pydantic
from sched_core.model.errors import did_you_mean, quoted

GLOBAL = "Global options"
Parameter = TyperArgument | TyperOption
# What no option looks like: a list item, a rule, a negative number.
_DASHED_TEXT = re.compile("--?[^a-zA-Z-]|---")


def _show_help(cli: Cli, wanted: bool) -> None:
    if wanted:
        from sched_cli.manual import page_of
        from sched_cli.views.help import help_blocks
        from sched_cli.views.output import show

        assert isinstance(cli.command, Command | Group)
        show(help_blocks(page_of(cli.command, cli.command_path)))
        raise typer.Exit


def _global(*flags: str, **settings: Any) -> Any:
    return typer.Option(*flags, rich_help_panel=GLOBAL, **settings)


def _global_options(
    home: Annotated[
        Path | None, _global("--home", metavar="DIR", help="Where sched keeps its files (or SCHED_HOME).")
    ] = None,
    url: Annotated[
        str | None,
        _global("--url", metavar="URL", help="Work through this gateway (or SCHED_URL), with SCHED_TOKEN."),
    ] = None,
    files: Annotated[
        list[Path] | None,
        _global("--file", "-f", metavar="FILE", help="Work on this task file; the daemon follows several."),
    ] = None,
    json: Annotated[bool, _global("--json", help="Print JSON.")] = False,
    debug: Annotated[bool, _global("--debug", help="Show the traceback of an error.")] = False,
    help: Annotated[bool, _global("--help", "-h", callback=_show_help, is_eager=True, help="Show help.")] = False,
) -> None:
    """Only a signature: every command and group gets these parameters."""


class Command(TyperCommand):
    context_class = Cli

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        options, words, trailing = _sort_arguments(self, args)
        ctx.trailing_count = len(trailing)
        if any(map(_DASHED_TEXT.match, words)):
            args = [*options, "--", *words, *trailing]
        return _parse(super().parse_args, ctx, args)


class Group(TyperGroup):
    """`sections` names each member's place in the help; `default` is the member to run when none is named."""

    context_class = Cli

    def __init__(
        self,
        own: Command,
        sections: Mapping[str, str],
        load: "Callable[[str], Command | Group]",
        *,
        aliases: Mapping[str, str] | None = None,
        default: str | None = None,
    ) -> None:
        super().__init__(name=own.name, help=own.help, params=own.params, add_help_option=False)
        self.sections = sections
        self.load = load
        self.aliases = aliases or {}
        self.default = default

    def member(self, name: str) -> "Command | Group | None":
        name = self.aliases.get(name, name)
        return self.load(name) if name in self.sections else None

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        only_options = not args or args[0].startswith("-")
        if self.default and only_options and {*self.sections, "--help", "-h"}.isdisjoint(args):
            args = [self.default, *args]
        return _parse(super().parse_args, ctx, args)

    def invoke(self, ctx: Any) -> Any:
        _show_help(ctx, wanted=not ctx._protected_args)
        return super().invoke(ctx)

    def resolve_command(self, ctx: Any, args: list[str]) -> "tuple[str, Command | Group, list[str]]":
        name, *rest = args
        member = self.member(name)
        if member is None:
            ctx.fail(f"Unknown command {quoted(name)}{did_you_mean(name, self.sections)}")
        assert member is not None
        return name, member, rest


def command_from(name: str, function: Callable[..., None], *, help: str | None = None) -> Command:
    command = _build(name, function, help)
    command.params += _global_parameters()
    return command


def parameters_of(command: Command | Group) -> list[Parameter]:
    return [parameter for parameter in command.params if isinstance(parameter, Parameter)]


def options_with_values(command: Command | Group) -> dict[str, TyperOption]:
    """The options that take a value, by each of their flags."""
    options = (option for option in command.params if isinstance(option, TyperOption) and not option.is_flag)
    return {flag: option for option in options for flag in option.opts}


def _build(name: str, function: Callable[..., None], help: str | None) -> Command:
    app = typer.Typer(add_completion=False)
    app.command(name, cls=Command, help=help, add_help_option=False)(function)
    command = typer.main.get_command(app)
    assert isinstance(command, Command)
    for parameter in parameters_of(command):
        convert_without_pydantic(parameter)
    return command


@cache
def _global_parameters() -> list[Parameter]:
    return parameters_of(_build("global", _global_options, None))


def _parse(parse: Callable[[Cli, list[str]], list[str]], cli: Cli, args: list[str]) -> list[str]:
    """Parse one level, and move its global options from the command's parameters to `cli.options`."""
    try:
        rest = parse(cli, args)
    except typer.TyperException as error:
        cli.fail(error.format_message())  # some of Typer's errors do not know their command
    given = {parameter.name: cli.params.pop(parameter.name) for parameter in _global_parameters()}
    del given["help"]
    cli.options.update(**given)
    return rest


def _sort_arguments(command: Command, args: list[str]) -> tuple[list[str], list[str], list[str]]:
    """The options with their values, the other words, and what follows `--`."""
    takes_value = options_with_values(command)
    options: list[str] = []
    words: list[str] = []
    remaining = iter(args)
    for arg in remaining:
        if arg == "--":
            break
        if arg in takes_value:
            options += [arg, next(remaining, "")]
        elif arg.startswith("-") and arg != "-" and not _DASHED_TEXT.match(arg):
            options.append(arg)
        else:
            words.append(arg)
    return options, words, list(remaining)
