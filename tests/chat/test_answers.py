"""What a chat is told, and what changes in the store."""

import re

import pytest

from sched_core.model import limits
from sched_core.model.errors import BadInput
from sched_core.store import deliveries
from tests.chat.conftest import CHAT


def test_a_reply_shows_what_was_understood(desk):
    assert desk.ask("every weekday at 8am remind me to stretch") == (
        "✓ Scheduled #1: stretch\nEvery weekday at 08:00 (Asia/Shanghai)\nNext: tomorrow at 08:00"
    )
    assert (
        desk.ask("明天上午9点提醒我开会") == "✓ 已创建 #2：开会\n2036年3月13日（周四） 09:00，仅一次（Asia/Shanghai）"
    )
    assert "No agent is configured" in desk.ask("at 3pm tomorrow check the oven")


def test_a_command_is_answered_in_the_language_that_the_chat_last_used(desk):
    assert desk.ask("/start").startswith("Tell me")
    desk.ask("你好")
    assert desk.ask("/ls") == "当前聊天还没有定时任务。"
    assert desk.ask("/help").startswith("告诉我")
    assert desk.ask("list my tasks") == "Nothing is scheduled in this chat."


def test_moving_keeps_the_days_of_a_repeating_task(desk):
    desk.ask("every weekday at 8am remind me to stretch")
    assert "Every weekday at 21:30" in desk.ask("move task 1 to 9:30pm")
    assert "每个工作日 07:00" in desk.ask("把任务1改到早上7点")
    assert "Every weekday at 09:00" in desk.ask("move task 1 to 9")
    assert "Every weekday at 08:00" in desk.ask("move task 1 an hour earlier from now on")
    assert "Every day at 06:00" in desk.ask("move task 1 to every day at 6am")
    assert "Every day at 06:00 (Asia/Shanghai)\nNext: tomorrow at 17:00" in desk.ask("move it to tomorrow at 5pm")


def test_a_run_moved_past_others_skips_them(desk):
    desk.ask("every day at 11am remind me to stretch")
    assert "Next: tomorrow at 11:00" in desk.ask("move task 1 to tomorrow at 11am")
    assert "then: tomorrow at 11:00 · Fri 14 Mar 2036 at 11:00. Skip" in desk.ask("move task 1 to this Saturday at 9")
    desk.ask("yes")
    assert [time[5:16] for time in desk.owner.task("1")["upcoming"][:2]] == ["03-15T09:00", "03-15T11:00"]
    assert "'today at 09:00' is in the past" in desk.ask("move task 1 72 hours earlier")


def test_a_one_off_keeps_its_day_or_its_clock(desk):
    desk.ask("tomorrow at 5pm remind me to stretch")
    assert "Fri 14 Mar 2036 at 17:00" in desk.ask("move the stretch reminder to Friday")
    assert "Fri 14 Mar 2036 at 17:10" in desk.ask("postpone task 1 by 10 minutes")
    assert "18:10" in desk.ask("任务1推迟一小时")
    assert "Fri 14 Mar 2036 at 19:10" in desk.ask("snooze #1 for an hour")
    assert "Fri 14 Mar 2036 at 20:10" in desk.ask("move it an hour later")
    assert "19:10" in desk.ask("提前一小时")
    desk.ask("in 1 hour remind me to rest")
    assert "3月21日" in desk.ask("改到下周五")
    assert "is in the past" in desk.ask("move task 1 to yesterday at 3pm")
    assert desk.ask("move task 1").startswith("To when?")
    assert "19:10" in desk.ask("show task 1")
    assert "Sat 15 Mar 2036 at 16:00" in desk.ask("move it to Saturday at 4")
    assert "Sat 15 Mar 2036 at 14:00" in desk.ask("move it up 2 hours")
    assert "Tue 15 Apr 2036 at 14:00" in desk.ask("move it to next month")
    assert "3月14日（周五） 07:00" in desk.ask("改到周五，早上7点")
    assert "3月14日（周五） 19:00" in desk.ask("我是说晚上")


def test_pausing_resuming_and_cancelling(desk, sched):
    for text in ("call mum", "call dad", "water the plants"):
        desk.ask(f"every day at 9am remind me to {text}")
    assert desk.ask("pause task 1") == "⏸ Paused #1: call mum"
    assert "#1 call mum\nEvery day at 09:00 · Paused" in desk.ask("/ls")
    assert "Next: tomorrow at 09:00" in desk.ask("resume task 1")
    assert desk.ask("cancel the call reminder").startswith("Which task?")
    assert desk.ask("/rm").startswith("Which task?")
    assert "no task #9" in desk.ask("/rm 1 9")
    assert len(sched.api.tasks()) == 3
    assert desk.ask("cancel the plants reminder") == "✓ Cancelled #3: water the plants"
    assert desk.ask("取消所有提醒").startswith("要彻底取消吗？")
    assert desk.ask("是").count("已取消") == 2
    assert sched.api.tasks() == []


def test_a_reminder_about_a_quoted_message_repeats_it(desk, sched):
    desk.ask("remind me about this tomorrow at 9am", quoted="The rent is due")
    desk.ask("1小时后提醒我", quoted="交房租")
    assert {task["message"] for task in sched.api.tasks()} == {"The rent is due", "交房租"}


@pytest.mark.parametrize(
    ("words", "answers", "message"),
    [
        ("remind me about this", ["5pm"], "The rent is due"),
        ("remind me about this tomorrow at 3", ["pm"], "The rent is due"),
        ("remind me to reply to this at 5pm", [], "reply to this\n\nThe rent is due"),
        ("明天9点提醒我这件事", [], "这件事\n\nThe rent is due"),
        ("remind me at 5pm to check that it is locked", [], "check that it is locked"),
        ("明天9点提醒我去老王那儿拿钥匙", [], "去老王那儿拿钥匙"),
    ],
)
def test_the_quoted_message_is_kept_when_the_words_point_at_it(desk, words, answers, message):
    question = desk.ask(words, quoted="The rent is due")
    for answer in answers:
        desk.ask(answer, quoted=question)
    assert desk.owner.task("1")["message"] == message


def test_a_reply_to_another_message_snoozes_nothing(desk):
    desk.ask("remind me at 11am to drink")
    desk.fire("1")
    card = desk.ask("remind me about this in an hour until I confirm", quoted="The rent is due")
    assert "every 10m until it is done" in card
    assert (desk.owner.task("1")["snoozed_until"], desk.owner.task("2")["message"]) == (None, "The rent is due")


def test_nagging_with_no_text_after_a_reminder_is_a_question(desk):
    desk.ask("remind me at 11am to drink")
    desk.fire("1")
    assert desk.ask("remind me every 10 minutes until I confirm") == "What shall I remind you of?"


def test_other_chats_tasks_and_commands_are_out_of_reach(desk, sched):
    sched.api.add(cron="0 9 * * *", message="theirs", target="telegram:private:2")
    sched.api.add(cron="0 9 * * *", command="echo mine", target=CHAT)
    before = sched.api.tasks()
    for number in (1, 2):
        for text in ("show task {}", "/rm {}", "move task {} to 5pm", "pause task {}"):
            assert desk.ask(text.format(number)) == f"This chat has no task #{number}; /ls lists its tasks."
    assert desk.ask("cancel all tasks") == desk.ask("/ls") == "Nothing is scheduled in this chat."
    assert sched.api.tasks() == before


@pytest.mark.parametrize("sentence", ["remind me yesterday at 3pm to call mum", "2月30日提醒我交房租"])
def test_an_unreadable_sentence_gets_the_terminals_refusal(desk, sched, sentence):
    with pytest.raises(BadInput) as at_the_terminal:
        sched.api.add(sentence)
    assert desk.ask(sentence) == str(at_the_terminal.value)


def test_each_cap_is_named_and_binds_only_the_chat(each_store, agent, desk, sched):
    assert "every 60 seconds at most" in desk.ask("every 5 seconds remind me to blink")
    assert "最快每 60 秒" in desk.ask("每10秒提醒我眨眼")
    assert "2,000 characters" in desk.ask("remind me at 5pm to " + "x" * 2000)
    for number in range(limits.CHAT_TASKS):
        desk.ask(f"tomorrow at 9am remind me to do job {number}")
    assert "50 tasks at most" in desk.ask("tomorrow at 9am remind me to rest")
    assert "最多 50 个任务" in desk.ask("明天9点提醒我休息")
    assert len(sched.api.tasks()) == limits.CHAT_TASKS
    sched.api.add(every="5s", message="the owner's", target=CHAT)
    assert desk.ask("/ls").endswith("……还有 1 个")

    assert [desk.hand("hello") for _ in range(limits.CHAT_WAITING_TURNS)] == ["queued"] * limits.CHAT_WAITING_TURNS
    assert "5 messages are already waiting" in desk.ask("hello?")
    assert len(sched.api.runs()) == limits.CHAT_WAITING_TURNS
    assert [turn.content for turn in desk.turns()].count("hello?") == 1
    assert desk.hand("hello", chat="telegram:private:2") == "queued"


def test_words_that_name_no_task_are_left_to_the_agent(agent, desk):
    desk.ask("every day at 9am remind me to stretch")
    for text in ("cancel the yoga reminder", "make the music louder", "delete 1 and pause 2"):
        assert desk.hand(text) == "queued"
    assert desk.ask("/rm").startswith("Cancel for good?")


def test_a_failure_before_the_commit_leaves_no_mark_no_task_and_no_reply(each_store, desk, sched, monkeypatch):
    def fail(*_):
        raise OSError("the last write before the commit")

    sentence = "tomorrow at 9am remind me to stretch"
    with monkeypatch.context() as patch, pytest.raises(OSError, match="last write"):
        patch.setattr(deliveries, "add", fail)
        desk.hand(sentence, message_id="7")
    assert (sched.api.tasks(), desk.turns()) == ([], [])

    assert [desk.hand(sentence, message_id="7") for _ in range(2)] == ["answered", "duplicate"]
    assert (len(sched.api.tasks()), len(sched.api.outbox()), len(desk.turns())) == (1, 1, 2)


@pytest.mark.parametrize(
    ("old", "new", "moved"),
    [
        ("tomorrow at 9am", "12", "03-13 12:00"),
        ("tomorrow at 8pm", "9:30", "03-13 21:30"),
        ("tomorrow at 7am", "Friday morning", "03-14 07:00"),
        ("today at 3pm", "the same time tomorrow", "03-13 15:00"),
        ("April 10 at 9am", "the 25th", "04-25 09:00"),
        ("tomorrow at 2pm ET", "3pm ET", "03-14 03:00"),
        ("every day at 9am ET", "10am my time", "03-13 10:00"),
        ("today at 3pm", "9:30", "03-12 21:30"),
        ("every day at 7pm", "7:30", "03-12 19:30"),
        ("tomorrow at 10pm", "1am", "03-14 01:00"),
        ("next Tuesday at 3pm", "Wednesday", "03-19 15:00"),
        ("April 28 at 3pm", "the 2nd", "05-02 15:00"),
        ("on the 1st of every month at 9am", "the 28th", "03-28 09:00"),
    ],
)
def test_a_move_is_read_as_an_edit(desk, old, new, moved):
    desk.ask(f"{old} remind me to stretch")
    desk.ask(f"move task 1 to {new}")
    assert desk.next_run("1") == moved


@pytest.mark.parametrize(
    ("old", "answer"), [("tomorrow at 9am", "2"), ("every day at 9am", "2"), ("Friday at 9am", "4pm")]
)
def test_a_move_with_two_readings_is_a_question(desk, old, answer):
    desk.ask(f"{old} remind me to stretch")
    question, first, second = desk.ask("move task 1 to 4").splitlines()
    assert (question, first[-5:], second[-5:]) == ("Which do you mean? Give its number.", "04:00", "16:00")
    desk.ask(answer)
    assert desk.next_run("1").endswith("16:00")


def test_readings_in_two_zones_name_them(desk):
    _, first, second = desk.ask("remind me daily at 9am to call Bob, he's on Tokyo time").splitlines()
    assert "(Asia/Shanghai)" in first
    assert second == "2. Every day at 09:00 (Asia/Tokyo) · call Bob"
    desk.ask("2")
    assert desk.owner.task("1")["tz"] == "Asia/Tokyo"


def test_a_repetition_may_only_name_the_task(desk):
    desk.ask("daily at 9am remind me of the standup")
    desk.ask("move the daily standup to tomorrow at 11")
    assert (desk.owner.task("1")["cron"], desk.next_run("1")) == ("0 9 * * *", "03-13 11:00")


def test_to_postpone_is_to_take_the_later_reading(desk):
    desk.ask("tomorrow at 9am remind me to stretch")
    desk.ask("push it to 5")
    assert desk.next_run("1") == "03-13 17:00"


@pytest.mark.parametrize(
    ("old", "words", "new"),
    [
        ("daily at 8am", "except weekends", "Every weekday at 08:00"),
        ("daily at 8am", "no, not on weekends", "Every weekday at 08:00"),
        ("daily at 8am", "周末不用", "每个工作日 08:00"),
        ("daily at 8am", "until Friday", "Every day at 08:00, until Fri 14 Mar 2036"),
        ("daily at 8am", "make it 10 until Friday", "Every day at 10:00, until Fri 14 Mar 2036"),
        ("daily at 8am", "change it to Mon-Fri", "Every weekday at 08:00"),
        ("daily at 8am", "move Sundays to 10", "Every Monday to Saturday at 08:00; every Sunday at 10:00"),
        ("weekdays at 9am", "把工作日的提醒改到10点", "每个工作日 10:00"),
        ("on March 20 at 5pm", "move it to the day before", "Once, on Wed 19 Mar 2036 at 17:00"),
        ("daily at 8am", "weekends an hour later", "Every weekday at 08:00; every Saturday and Sunday at 09:00"),
        ("weekdays at 9am", "also on Saturday", "Every Monday to Saturday at 09:00"),
        ("weekdays at 9am", "下午5点也要", "每个工作日 09:00、17:00"),
        ("daily at 8am and 8pm", "move the evening one to 9", "Every day at 08:00 and 21:00"),
        ("daily at 8am and 8pm", "晚上的改到9点", "每天 08:00、21:00"),
        ("every hour from 9am to 5pm", "make it 10 to 4", "Every hour from 10:00 to 16:00"),
        ("every 2 hours", "make it 3", "Every 3 hours"),
    ],
)
def test_an_amendment_keeps_the_other_runs(desk, old, words, new):
    desk.ask(f"{old} remind me to stretch")
    assert re.split(r" \(|（| · ", desk.ask(words).splitlines()[1])[0] == new


@pytest.mark.parametrize(("words", "next_run"), [("明天不用了", "03-14 08:00"), ("周五不行", "03-13 08:00")])
def test_a_day_that_is_declined_is_no_new_time(desk, words, next_run):
    desk.ask("daily at 8am remind me to stretch")
    desk.ask(words)
    assert (desk.owner.task("1")["cron"], desk.next_run("1")) == ("0 8 * * *", next_run)


@pytest.mark.parametrize("refused", ["move task 1 to today at 9am", "remind me today at 9am to call"])
def test_a_correction_after_a_refusal_leaves_an_earlier_task_alone(desk, refused):
    desk.ask("tomorrow at 3pm remind me to stretch")
    desk.ask("daily at 8am remind me to take the pills")
    assert "is in the past" in desk.ask(refused)
    desk.ask("I meant 9pm")
    assert desk.next_run("2") == "03-13 08:00"


def test_two_moves_in_one_message_are_not_merged(desk):
    desk.ask("tomorrow at 9am remind me to stretch")
    desk.ask("tomorrow at 3pm remind me to rest")
    assert desk.ask("move task 1 to 10am and task 2 to 4pm").startswith("Which first?")


def coming(desk):
    """As `13@08`, to the 18th."""
    times = desk.owner.preview("#1", None, "Asia/Shanghai", 20)["next"]
    return {f"{time[8:10]}@{time[11:13]}" for time in times if time < "2036-03-19"}


@pytest.mark.parametrize(
    ("words", "left_out"),
    [
        ("skip Friday to Sunday", "14@08 14@20 15@08 15@20 16@08 16@20"),
        ("周六到下周一不用提醒", "15@08 15@20 16@08 16@20 17@08 17@20"),
        ("pause from Friday to Saturday", "14@08 14@20 15@08 15@20"),
        ("skip through tomorrow", "12@20 13@08 13@20"),
        ("skip the 14th and 16th", "14@08 14@20 16@08 16@20"),
        ("skip tomorrow morning", "13@08"),
        ("skip the morning one", "13@08"),
        ("skip tonight and tomorrow morning", "12@20 13@08"),
        ("明晚不用了", "13@20"),
        ("skip tomorrow morning and evening", "13@08 13@20"),
        ("skip tomorrow 8am and 8pm", "13@08 13@20"),
        ("skip Friday evening to Monday morning", ""),
        ("skip March 10 to March 13", "12@20 13@08 13@20"),
        ("skip Friday to Sunday>>undo", ""),
        ("skip Monday>>skip tonight and tomorrow morning>>undo", "17@08 17@20"),
        ("stop reminding me for an hour", ""),
        ("I'm away until Friday, pause it", "12@20 13@08 13@20"),
        ("my flight moved to Friday, skip it", "14@08 14@20"),
        ("我出差到明天，不用提醒我", "12@20 13@08 13@20"),
        ("pause until tomorrow morning", "12@20"),
        ("pause the evening one until Monday", ""),
        ("don't remind me about the pills for a few days", ""),
        ("cancel the evening pills reminder>>yes", "12@20 13@20 14@20 15@20 16@20 17@20 18@20"),
        ("以后周日不用提醒了>>是", "16@08 16@20"),
        ("skip Friday>>sorry, I meant Saturday", "14@08 14@20"),
        ("skip Friday>>resume it", ""),
        ("not on Sundays>>sorry, Saturdays", "16@08 16@20"),
        ("not on Sundays>>make it 9", "16@08 16@20"),
        ("show task 1>>and 2", ""),
        ("pause it, I'm back on Friday", "12@20 13@08 13@20"),
        ("先暂停，我周五回来", "12@20 13@08 13@20"),
        ("pause until Friday>>pause it for 1 more day", "12@20 13@08 13@20 14@08 14@20"),
        ("skip next week except Monday", "18@08 18@20"),
        ("skip next week but not Tuesday", "17@08 17@20"),
        ("跳过下周，周一除外", "18@08 18@20"),
        ("下周除了周二都跳过", "17@08 17@20"),
        ("skip next week except Tuesday to Thursday", "17@08 17@20"),
        ("skip next week except Monday evening>>yes", ""),
        ("pause all except on Friday>>yes", ""),
        ("skip Friday and Saturday>>unskip Friday", "15@08 15@20"),
        ("skip March 14 to 15", "14@08 14@20 15@08 15@20"),
        ("暂停，我周五回老家", ""),
        ("暂停到周五之后>>是", ""),
        ("ok, back on Monday", ""),
        ("skip it, remind me again on Friday at 5pm", ""),
        ("skip the pills, I'll be back on Friday", "12@20 13@08 13@20"),
        ("stop it after next Monday>>yes", "18@08 18@20"),
        ("skip next week but not Monday or Tuesday", ""),
        ("skip next week>>unskip Tuesday", "17@08 17@20"),
        ("pause for a week>>pause for 1 day then start again", "12@20 13@08"),
        ("skip tomorrow but not Friday", "13@08 13@20"),
        ("pause for a week>>no, pause it again for 1 day instead", "12@20 13@08"),
        ("skip Friday and March 18", "14@08 14@20 18@08 18@20"),
        ("skip Friday>>and Sunday>>yes", "14@08 14@20 16@08 16@20"),
        ("stop it after Sunday>>yes", "17@08 17@20 18@08 18@20"),
        ("周日以后不用提醒了>>是", "17@08 17@20 18@08 18@20"),
        ("stop it in 5 days>>yes", "17@20 18@08 18@20"),
        ("move the next one to tomorrow 9pm>>yes>>undo", ""),
        ("what's on today>>the pills end Friday", ""),
    ],
)
def test_just_the_named_runs_are_left_out(desk, words, left_out):
    desk.ask("every day at 8am and 8pm remind me to take the pills")
    before = coming(desk)
    for line in words.split(">>"):
        desk.ask(line)
    assert coming(desk) == before - {*left_out.split()}


@pytest.mark.parametrize(
    ("first", "answer", "schedule"),
    [
        ("remind me to call Ann", "every day at 9am until Friday", "Every day at 09:00, until Fri 14 Mar 2036"),
        ("remind me today to call Ann", "4pm", "Wed 12 Mar 2036 at 16:00"),
        ("remind me to call Ann", "5pm, Friday", "Fri 14 Mar 2036 at 17:00"),
        ("remind me to call Ann", "3pm, make that 4pm", "Wed 12 Mar 2036 at 16:00"),
        ("提醒我开会", "周一到周五早上9点", "每个工作日 09:00"),
        ("meeting tomorrow at 3pm", "2:30pm", "Thu 13 Mar 2036 at 14:30"),
    ],
)
def test_an_answer_is_read_whole(desk, first, answer, schedule):
    desk.ask(first)
    assert schedule in desk.ask(answer)


@pytest.mark.parametrize(
    ("words", "paused"),
    [
        ("pause all except the dentist", "13"),
        ("pause everything but 1 and 3", "2"),
        ("除了任务1，其他都暂停", "23"),
        ("除了任务1，别的先暂停", "23"),
        ("除了任务1，任务2也暂停", ""),
        ("pause except the dentist", ""),
        ("除了任务1，任务2都暂停", ""),
        ("pause all but leave the dentist", ""),
        ("pause all except 1 to 2", ""),
        ("pause all except the dentist if it rains>>yes", ""),
    ],
)
def test_an_exception_spares_its_tasks(desk, words, paused):
    for text in ("take the pills", "call the dentist", "stretch"):
        desk.ask(f"every day at 8am remind me to {text}")
    for line in words.split(">>"):
        desk.ask(line)
    assert "".join(ref for ref in "123" if desk.owner.task(ref)["status"] == "paused") == paused


@pytest.mark.parametrize(
    ("words", "next_run"),
    [
        ("postpone it to the 20th", "03-25 15:00"),
        ("推迟到28号>>不对，推迟到27号", "03-27 15:00"),
        ("postpone it to 2pm", "03-25 15:00"),
        ("postpone it to 2pm>>yes", "03-25 14:00"),
        ("bring it forward to March 28", "03-25 15:00"),
    ],
)
def test_a_move_goes_the_way_that_its_verb_says(desk, words, next_run):
    desk.ask("remind me on March 25 at 3pm to call Ann")
    for line in words.split(">>"):
        desk.ask(line)
    assert desk.next_run("1") == next_run


def test_hours_are_those_that_the_card_shows(desk):
    desk.ask("remind me every day at 9am and 5pm New York time to stand")
    assert "10:00 and 17:00" in desk.ask("move the 9am one to 10am")
    desk.ask("skip the morning one")
    assert desk.next_run("1") == "03-12 17:00"
    assert desk.ask("what's on tomorrow").startswith("tomorrow at 05:00")


@pytest.mark.parametrize(
    ("words", "again"),
    [
        ("snooze until 5>>make it 6", "today at 18:00"),
        ("snooze until 5>>make it 30", "today at 15:30"),
        ("snooze until tomorrow 9am>>make it 10", "tomorrow at 10:00"),
        ("snooze for a few hours>>2", "Until when?"),
        ("snooze 5>>make it 8", "today at 15:08"),
        ("snooze for a few hours>>2 hours", "today at 17:00"),
    ],
)
def test_a_snooze_is_corrected_in_its_own_terms(desk, words, again):
    desk.ask("every day at 3pm remind me to stretch")
    desk.fire("1")
    assert again in [desk.ask(line) for line in words.split(">>")][-1]


def test_to_skip_the_reminder_that_just_came_leaves_the_next(desk):
    desk.ask("every day at 3pm remind me to stretch")
    desk.fire("1")
    desk.ask("skip this one")
    assert desk.next_run("1") == "03-13 15:00"
