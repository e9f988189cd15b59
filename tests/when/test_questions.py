"""Two readings are a question at a terminal, and a refusal for a script."""

import pytest

from tests.cli.terminal import Terminal
from tests.support.clock import zone_at_noon
from tests.support.command import COMMAND

SENTENCE = "every Friday at 3 remind me to water the plants"


def answered(sched, *args, answers, until, code=0):
    with Terminal([COMMAND, *args], env=sched.env) as terminal:
        question = terminal.read_until("Which do you mean?")
        terminal.type(answers)
        shown = terminal.read_until(until)
        assert terminal.process.wait(60) == code
    return question, shown.removeprefix(question)


def test_add_takes_the_chosen_reading_with_the_other_options(sched):
    question, _ = answered(sched, "add", SENTENCE, "--id", "p", "--max-runs", "4", answers="7\n2\n", until="daemon")
    assert question.index("Every Friday at 03:00") < question.index("Every Friday at 15:00")
    task = sched.api.task("p")
    assert (task["cron"], task["message"], task["max_runs"]) == ("0 15 * * 5", "water the plants", 4)


def test_readings_with_one_description_show_their_first_runs(sched):
    sched.configure(timezone=zone_at_noon())
    question, _ = answered(sched, "next", "I took one at 10am, remind me every 8 hours", answers="1\n", until="Next")
    assert question.index("today 18:00") < question.index("tomorrow 10:00")


def test_enter_picks_none(sched):
    answered(sched, "add", SENTENCE, answers="\n", until="3pm", code=2)
    assert sched.api.tasks() == []


def test_edit_asks_and_keeps_the_days(sched):
    sched.api.add("every Monday at 8am and 8pm remind me to stretch", id="s")
    answered(sched, "edit", "s", "at 3", answers="2\n", until="daemon")
    assert sched.api.task("s")["cron"] == "0 15 * * 1"


def test_next_shows_the_chosen_reading(sched):
    _, shown = answered(sched, "next", SENTENCE, answers="1\n", until="Next")
    assert "Every Friday at 03:00" in shown


@pytest.mark.parametrize("command", ["add", "next"])
def test_a_script_gets_the_readings(sched, command):
    refusal = sched.json(command, SENTENCE, input="1\n", code=2)
    assert refusal["code"] == "two_readings"
    assert [each["next"][0][11:16] for each in refusal["readings"]] == ["03:00", "15:00"]
    assert sched.api.add(**refusal["readings"][1]["keys"])["description"] == "Every Friday at 15:00"


def test_json_at_a_terminal_is_not_asked(sched):
    with Terminal([COMMAND, "--json", "add", SENTENCE], env=sched.env) as terminal:
        terminal.read_until("two_readings")
        assert terminal.process.wait(60) == 2
