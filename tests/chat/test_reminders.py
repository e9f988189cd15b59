"""Answering a reminder or a notice, by a button and in words."""

import pytest

from sched_core.store import deliveries
from tests.chat.conftest import ADA, BO, CY, GROUP, LI


@pytest.fixture
def sent(team):
    """The delivery of Bo's daily reminder for Li, on Thursday at 09:00."""
    team.say(BO, "every day at 9am remind @Li to pay", mentions=((LI, "Li"),))
    return team.fire("1")


def press(team, sender, data, chat=GROUP, **fields):
    return team.receive("", chat=chat, sender=sender, press=data, reply_to="77", **fields)


def snoozed(team, task_id="1"):
    return (team.owner.task(task_id)["snoozed_until"] or "")[5:16]


@pytest.mark.parametrize(("button", "time"), [("10m", "13T09:10"), ("1h", "13T10:00"), ("tomorrow", "14T09:00")])
def test_a_press_snoozes_and_says_who_did(team, sent, button, time):
    result = press(team, LI, f"{button}:{sent}")
    assert result["edited"] == f"pay\n\n{result['note']}"
    assert "Snoozed by Li" in result["note"]
    assert (snoozed(team), team.next_run("1")) == (f"03-{time}", "03-14 09:00")


def test_done_counts_once(each_store, team, sent):
    assert press(team, BO, f"done:{sent}", message_id="p")["edited"] == "pay\n\n✓ Done by Bo"
    assert press(team, BO, f"done:{sent}", message_id="p") == {"status": "duplicate"}
    for button in ("done", "10m"):
        assert "edited" not in press(team, LI, f"{button}:{sent}")
    assert (team.owner.runs("1")[0]["done_by"], snoozed(team)) == ("Bo", "")


def test_a_stranger_a_member_and_a_forged_button_change_nothing(team, sent):
    before = team.owner.tasks()
    assert press(team, CY, f"done:{sent}", chat="telegram:group:-6") is None
    assert "not yours" in press(team, CY, f"done:{sent}")["note"]
    assert "not yours" in team.say(CY, "snooze task 1")
    assert "no reminder" in team.say(CY, "done")
    forged = [
        f"pause:{sent}",
        f"run:{sent}",
        f"rm:{sent}",
        "done:0123456789abcdef",
        "done:",
        "",
        "done:\0",
        "done:\ud800",
    ]
    results = [press(team, ADA, data) for data in forged] + [press(team, ADA, f"done:{sent}", "telegram:private:1")]
    assert [(each["status"], "edited" in each) for each in results] == [("ignored", False)] * len(results)
    assert team.owner.tasks() == before


def test_a_button_follows_its_task_and_not_the_id(team, sent):
    team.owner.edit("1", id="rent")
    assert "edited" in press(team, BO, f"10m:{sent}")
    team.owner.remove("rent")
    team.owner.add(id="rent", cron="0 9 * * *", message="another", target=GROUP, creator=BO)
    team.fire("rent")
    assert "no longer works" in press(team, BO, f"done:{sent}")["note"]
    assert team.owner.runs("rent")[0]["done_at"] is None


def test_a_failure_notice_is_an_admins_to_answer(team, sched):
    team.owner.add(cron="0 9 * * *", command="exit 3", target=GROUP)
    notice = sched.json("run", "1", code=1)["deliveries"][0]["id"]
    assert "edited" not in press(team, BO, f"pause:{notice}")
    assert team.owner.task("1")["status"] == "pending"
    assert press(team, ADA, f"pause:{notice}")["note"] == "⏸ Paused by Ada"
    assert team.owner.task("1")["status"] == "paused"
    assert press(team, ADA, f"run:{notice}")["note"] == "▶ Run again by Ada"
    assert "edited" not in press(team, ADA, f"run:{notice}")
    assert len(team.owner.runs("1")) == 2


@pytest.mark.parametrize(
    ("text", "time"),
    [
        ("snooze", "09:10"),
        ("snooze 20m", "09:20"),
        ("snooze 20", "09:20"),
        ("snooze until 11", "11:00"),
        ("半小时后再提醒", "09:30"),
        ("remind me again at 3pm", "15:00"),
        ("remind me in an hour", "10:00"),
        ("推迟一刻钟", "09:15"),
    ],
)
def test_words_snooze_the_persons_latest(team, sent, text, time):
    team.say(LI, text)
    assert (snoozed(team), len(team.owner.tasks())) == (f"03-13T{time}", 1)


def test_a_reply_answers_that_reminder_and_not_the_latest(team, sent):
    with team.workspace.database.write() as tx:
        deliveries.note_message(tx, sent, "77")
    team.say(BO, "in 1 hour remind me to rest")
    team.fire("2")
    assert "#1" in team.say(BO, "好了", reply_to="77")
    assert "#2" in team.say(BO, "snooze 5m")
    assert [bool(team.owner.runs(each)[0]["done_at"]) for each in "12"] == [True, False]
    assert "not yours" in team.say(CY, "cancel it", reply_to="77")


def test_a_chat_takes_several_lead_times_and_says_which_has_passed(desk):
    answer = desk.ask("the party is on Saturday at 8pm, remind me a week before and a day before")
    assert "has passed, so it was left out" in answer
    assert desk.next_run("1") == "03-14 20:00"
