"""The two renderers, fed with records directly."""

import io
import random
import re

import pytest
from rich.cells import cell_len

from sched_cli.views import panels, plain
from sched_cli.views.agenda import timeline
from sched_cli.views.layout import Block, field, harmless
from sched_cli.views.runs import log_entry
from sched_cli.views.tasks import task_panel
from sched_cli.views.times import length
from tests.cli.records import delivery, run, task

BOX = re.compile("[\u2500-\u257f]")
CHINESE = "站会时间到了，请大家准时参加 stand-up，别忘了带上昨天的进展、今天的计划，以及遇到的问题和需要的帮助。"


@pytest.fixture
def drawn(monkeypatch):
    def draw(blocks, columns=120):
        monkeypatch.setenv("COLUMNS", str(columns))
        monkeypatch.delenv("FORCE_COLOR", raising=False)
        return "".join(panels.render(blocks, io.StringIO()))

    return draw


def piped(blocks):
    return "".join(plain.render(blocks))


def ink(text):
    return "".join(BOX.sub("", text).split())


def test_a_task_shows_what_when_where_and_how_it_went():
    failed = run(status="failed", exit_code=3, error="No space", deliveries=[delivery(status="queued", attempts=2)])
    text = re.sub(r"\d+d( \d+h)?", "AGE", piped([task_panel(task(last_run=failed))]))
    assert text == (
        "standup  ● pending\n"
        "  Message   Stand-up\n"
        "  When      At 09:30, Monday through Friday  Asia/Shanghai\n"
        "  Next      2099-03-03T09:30:00+08:00  Tue · in AGE\n"
        "  To        telegram:private:1\n"
        "  Last      2026-03-02T09:30:00+08:00  AGE ago\n"
        "            ✗ failed · exit 3 · took 2.5s\n"
        "            No space\n"
        "  Delivery  … queued → telegram:private:1 · 2 attempts\n"
        "  Recent    ✓ ✗ · ✓\n"
    )


@pytest.mark.parametrize("columns", [30, 60, 120])
def test_a_panel_fits_and_says_all_that_the_plain_block_says(drawn, columns):
    blocks = [task_panel(task(ref="站会", message=CHINESE))]
    panel = drawn(blocks, columns)
    assert {cell_len(line) for line in panel.splitlines()} == {min(columns, 100)}
    assert ink(panel) == ink(piped(blocks))


def test_chinese_fills_its_lines_and_none_starts_with_punctuation(drawn):
    lines = drawn([Block(("title",), [field("Text", CHINESE * 3)], "dim")], 60).splitlines()[1:-1]
    texts = [line[12:-1].strip() for line in lines]
    assert all(cell_len(text) >= 36 for text in texts[:-1])
    assert not any(text[0] in "，。、" for text in texts)


def test_wrapping_loses_nothing(drawn):
    chance = random.Random(1)
    pieces = ["a", "word", "x" * 70, " ", "  ", "\n", "\t", "中文", "。", "……", "🙂", "e\u0301"]
    for _ in range(100):
        columns = chance.randrange(20, 100)
        blocks = [Block(("title",), [field("Text", "".join(chance.choices(pieces, k=30)))], "dim")]
        panel = drawn(blocks, columns)
        assert ink(panel) == ink(piped(blocks))
        assert {cell_len(line) for line in panel.splitlines()} == {columns}


def test_markup_is_only_text(drawn):
    text = "[red]a[/red] [/oops] :smile: \\[b]"
    assert drawn([task_panel(task(ref=text, message=text))]).count(text) == 2


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("\x1b[1;31mred\x1b[0m", "red"),
        ("\x1b]0;title\x07", r"\x1b]0;title\x07"),
        ("\x9b2J", r"\x9b2J"),
        ("one\r\ntwo\rthree", "one\ntwo\\rthree"),
        ("txt.\u202eexe", r"txt.\u202eexe"),
        ("家人 👨\u200d👩\u200d👧", "家人 👨\u200d👩\u200d👧"),
    ],
)
def test_control_characters_are_spelt_out(drawn, text, shown):
    assert harmless(text) == shown
    blocks = [log_entry(run(output=text))]
    assert ink(shown) in ink(piped(blocks))
    assert ink(shown) in ink(drawn(blocks))


def test_text_cannot_pass_for_another_task():
    text = piped([task_panel(task(message="one\nforged  ● pending"))])
    assert [line for line in text.splitlines() if not line.startswith(" ")] == ["standup  ● pending"]


def test_a_list_shows_only_the_start_of_a_long_text():
    assert "x" * 240 + "…\n" in piped([task_panel(task(message="x" * 100_000))])


def test_the_timeline_is_grouped_by_day():
    times = ["2099-03-03T09:00:00+08:00", "2099-03-03T18:00:00+08:00", "2099-03-04T09:00:00+08:00"]
    agenda = [{"time": time, "task": "disk", "action": "command", "text": "df", "targets": []} for time in times]
    text = piped(timeline(agenda))
    days = [(day.splitlines()[0], day.count("disk")) for day in text.split("\n\n")]
    assert days == [("2099-03-03 Tuesday", 2), ("2099-03-04 Wednesday", 1)]
    assert not BOX.search(text)


@pytest.mark.parametrize(
    ("seconds", "words"),
    [(0, "0s"), (0.25, "0.2s"), (59, "59s"), (90, "1m 30s"), (3605, "1h"), (90061, "1d 1h")],
)
def test_lengths_keep_their_two_largest_units(seconds, words):
    assert length(seconds) == words
