"""Two readings are a question at a terminal, and a refusal for a script."""

import re

import pytest

from tests.cli.terminal import Terminal
from tests.support.clock import zone_at_noon
from tests.support.command import COMMAND

SENTENCE = "every Friday at 3 remind me to water the plants"
PROMPT = "Every night at 3am back up my notes. Keep the last 7 daily backups and 4 weekly ones."


def answered(sched, *args, answers, until, code=0, asking="Which do you mean?"):
    with Terminal([COMMAND, *args], env=sched.env) as terminal:
        question = terminal.read_until(asking)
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


def test_readings_in_two_zones_name_them(sched):
    sched.configure(timezone="Asia/Tokyo")
    sentence = "remind me daily at 9am to stretch. Use UTC"
    question, _ = answered(sched, "add", sentence, "--id", "s", answers="2\n", until="daemon")
    assert question.index("09:00 (Asia/Tokyo) · stretch. Use UTC") < question.index("09:00 (UTC) · stretch")
    assert sched.api.task("s")["tz"] == "UTC"


def test_an_interval_shows_its_first_run(sched):
    question, _ = answered(sched, "next", "look every hour for seats on July 4", answers="1\n", until="Next")
    assert re.search(r"4 Jul.* · .*4 Jul.* 00:00 · look for seats", question)


def test_a_yes_leaves_the_doubtful_words_in_the_text(sched):
    question, shown = answered(sched, "add", PROMPT, "--id", "b", answers="y\n", until="daemon", asking="[y/N]")
    assert question.index("'and 4 weekly ones' seems") < question.index("Every day at 03:00 · back up my notes")
    assert "No agent is configured" in shown
    task = sched.api.task("b")
    assert (task["cron"], task["message"]) == ("0 3 * * *", PROMPT.removeprefix("Every night at 3am "))


@pytest.mark.parametrize("answer", ["\n", "n\n", "1\n"])
def test_only_a_yes_leaves_them_there(sched, answer):
    answered(sched, "add", PROMPT, answers=answer, until="quotation", code=2, asking="[y/N]")
    assert sched.api.tasks() == []


@pytest.mark.parametrize(
    ("sentence", "words", "description"),
    [
        (PROMPT, "and 4 weekly ones", "Every day at 03:00"),
        ("I work from 9 to 5. Every morning at 8, find me two free hours.", "from 9 to 5", "Every day at 08:00"),
        ("every day at 8am check fares. They are valid until June 30.", "until June 30", "Every day at 08:00"),
        ("daily at 9am read the news. Keep 4 weekly ones. Stop after a while.", "after a while", "Every day at 09:00"),
        ("每天晚上8点给我出5道语法题，第二天再公布答案。", "第二天", "Every day at 20:00"),
    ],
)
def test_a_script_gets_the_reading_with_the_words_as_text(sched, sentence, words, description):
    refusal = sched.json("add", sentence, input="y\n", code=2)
    (reading,) = refusal["readings"]
    assert (refusal["code"], sched.api.tasks()) == ("left_over", [])
    assert words in refusal["sentence"]
    task = sched.api.add(**reading["keys"])
    assert (task["description"], words in task["message"]) == (description, True)


@pytest.mark.parametrize(
    "sentence",
    [
        "remind me every day at 8am to take the pills, last dose on Sunday",
        "出差期间每天8点查邮件",  # the unknown words stand in the time's place
        "every day at 8am until the exam, send a quiz",
        "every day at 8am. Stop after the exam. Thanks",  # they would be all of the text
        "晨间简报 早上7点",  # the hour would be assumed
    ],
)
def test_words_that_are_hardly_text_are_not_offered_as_text(sched, sentence):
    assert "readings" not in sched.json("add", sentence, code=2)


def test_enter_picks_none(sched):
    answered(sched, "add", SENTENCE, answers="\n", until="3pm", code=2)
    assert sched.api.tasks() == []


def test_edit_asks_and_keeps_the_days(sched):
    sched.api.add("every Monday at 8am and 8pm remind me to stretch", id="s")
    answered(sched, "edit", "s", "at 3", answers="2\n", until="daemon")
    assert sched.api.task("s")["cron"] == "0 15 * * 1"


@pytest.mark.parametrize(
    ("answer", "code", "kept"), [("y\n", 0, ("0 9 * * 0,6", "mow the lawn")), ("\n", 2, ("0 9 * * *", "stretch"))]
)
def test_only_a_yes_makes_the_doubtful_words_of_an_edit_the_text(sched, answer, code, kept):
    sched.api.add(id="p", cron="0 9 * * *", message="stretch")
    until = "daemon" if code == 0 else "quotation"
    answered(sched, "edit", "p", "mow the lawn on weekends", answers=answer, until=until, code=code, asking="[y/N]")
    task = sched.api.task("p")
    assert (task["cron"], task["message"]) == kept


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


@pytest.mark.parametrize(
    ("sentence", "key", "days"),
    [
        ("2044年3月20号之前每天早上8点提醒我吃药", "until", ["2044-03-19", "2044-03-20"]),
        ("remind me daily at 8am before March 20, 2044 to study", "until", ["2044-03-19", "2044-03-20"]),
        ("从2044年3月20号以后每天早上8点提醒我吃药", "start", ["2044-03-21", "2044-03-20"]),
        ("after March 20, 2044, remind me daily at 8am to study", "start", ["2044-03-21", "2044-03-20"]),
    ],
)
def test_a_date_after_before_or_after_bounds_a_repetition_with_or_without_that_day(sched, sentence, key, days):
    readings = sched.json("add", sentence, code=2)["readings"]
    assert [reading["keys"][key][:10] for reading in readings] == days
