import json
import random
from pathlib import Path

import pytest

from sched_core.agents.signals import is_lone_signal, judge_reply

CASES = [json.loads(line) for line in Path(__file__).with_name("replies.jsonl").read_bytes().splitlines()]

SILENT = [
    "[NO_REPLY",
    "***HEARTBEAT_OK***",
    "~~NO_REPLY~~",
    "> NO_REPLY",
    "# HEARTBEAT_OK",
    "1. HEARTBEAT_OK",
    "<b>NO_REPLY</b>",
    "<NO_REPLY/>",
    "「NO_REPLY」",
    "\ufeffNO_REPLY\u200b",
    "```text\nHEARTBEAT_OK\n```",
    "NO_REPLYNO_REPLY",
    "- HEARTBEAT_OK\r\n- NO_REPLY",
    '```json\n{"result": {"action": "NO_REPLY", "text": null}}\n```',
    '{"NO_REPLY": true}',
    '["NO_REPLY"]',
    "NO_REP",
    "HEARTBEAT_",
    "<thinking>a</thinking>\n<think>b</think> NO_REPLY",
    "_NO_REPLY_",
    "*HEARTBEAT_OK*\n",
    "NO_REPLY!",
    "Heartbeat_OK",
    "（NO_REPLY）",
    "【HEARTBEAT_OK】",
    "ＮＯ＿ＲＥＰＬＹ",
    "NO_\u200bREPLY",
    "\x1b[1mNO_REPLY\x1b[0m",
    "~~~text\nNO_REPLY\n~~~",
    "```yaml\nNO_REPLY\n```",
    "```python\nHEARTBEAT_OK\n```",
    "HEARTBEAT_OK :white_check_mark:",
    '<span class="ok">HEARTBEAT_OK</span>',
    "<output>NO_REPLY</output>",
    "NO_REPLY<|im_end|>",
    "NO_REPLY</s>",
    "&quot;NO_REPLY&quot;",
    "- [x] HEARTBEAT_OK",
    "$\\boxed{NO\\_REPLY}$",
    "NO_REPLY\\n",
    "{'action': 'NO_REPLY'}",
    '{"reply-type": "NO_REPLY"}',
    '{"回复": "NO_REPLY"}',
    '{"action":"NO_REPLY"}\n{"action":"NO_REPLY"}',
    '{"action": "NO_REPLY"',
    '<think>x</think>\n```JSON\n{"status":"HEARTBEAT_OK"}\n```',
    '{"action":"NO_REPLY"}\nNO_REPLY',
    "\ufeff<think>all fine</think>NO_REPLY",
    "HEARTBEAT_OK ℹ️",
    "HEARTBEAT_OK 👍🏽",
    "**NO_REP",
    "| NO_REPLY |\n|---|",
    "<!-- NO_REPLY -->",
    "NO_REPLY?",
    "Nothing new since noon.</think>\nNO_REPLY",
]
UNTOUCHED = [
    "NO",
    "No reply.",
    "HEARTBEAT",
    "✅",
    "{}",
    "NO_REPLY is what the bot says when idle.",
    "`NO_REPLY` means silence.",
    "NO_REPLY appeared three times in the log.",
    "NO_REPLY and HEARTBEAT_OK are the two tokens.",
    "NO_REPLY 表示不发送",
    "NO_REPLY_ADDRESS is unset",
    "NO_REPLY=1 is set",
    "NO_REPLY@example.com bounced",
    "NO_REPLY.txt is missing",
    "no_reply mailbox is full",
    "Unset variable: SMTP_NO_REPLY",
    "The file is /var/run/NO_REPLY",
    "The bot answered NO_REPLY",
    "The last line read NO_REPLY.",
    'It sent "NO_REPLY".',
    "Why did it say NO_REPLY?",
    "Status: HEARTBEAT_OK",
    "机器人回复了 NO_REPLY",
    "The script printed:\n```\nNO_REPLY\n```",
    "```\nstarted\nNO_REPLY\n```",
    "Before\nNO_REPLY\nAfter",
    '{"action": "NO_REPLY", "failures": 0}',
    '{"disk is full": "NO_REPLY"}',
    "<think>never closed, and the disk is full",
    "Use <think>tags</think> for reasoning.",
    "---\ntitle: NO_REPLY notes\n---",
    "HEARTBEAT_OK failed to fetch mail, though",
    "Allowed values:\n- OK\n- NO_REPLY",
    "| job | state |\n|---|---|\n| mail | HEARTBEAT_OK |",
    "Run `grep NO_REPLY`",
    "Set MODE=NO_REPLY",
    "See https://example.com/NO_REPLY",
    "The worker stopped sending HEARTBEAT_OK",
    "日志里没有找到 HEARTBEAT_OK",
    "HEARTBEAT_OK missing from node 3 since noon",
    "HEARTBEAT_OK not received from db-2",
    "HEARTBEAT_OK 没有收到，请检查",
    "NO_REPLY count rose to 40",
    "Tokens seen: HEARTBEAT_OK, NO_REPLY",
    "Node 3 never logged HEARTBEAT_OK",
    '{"status":"HEARTBEAT_OK","disk_full":true}',
    '{"NO_REPLY": false}',
    "web: HEARTBEAT_OK\ndb: DOWN\ncache: HEARTBEAT_OK",
    "NO_REPLY:failed:",
    '{"web": "HEARTBEAT_OK"}\n{"db": "DOWN"}',
    "It printed </think>\nand then NO_REPLY twice.",
    '<a href="https://example.com">NO_REPLY</a>',
    '{"磁盘满了": "NO_REPLY"}',
]
TRIMMED = [
    ("NO_REPLY on second thought, no", "on second thought, no"),
    ("NO_REPLY The build is red.", "The build is red."),
    ("HEARTBEAT_OK: 3 new mails", "3 new mails"),
    ("HEARTBEAT_OK. But the disk is full.", "But the disk is full."),
    ("HEARTBEAT_OK - disk at 98%", "disk at 98%"),
    ("HEARTBEAT_OK -5°C tonight", "-5°C tonight"),
    ("HEARTBEAT_OK ⚠️ disk at 98%", "⚠️ disk at 98%"),
    ("**NO_REPLY** **Disk** is full", "**Disk** is full"),
    ("[NO_REPLY] Full report follows.", "Full report follows."),
    ("NO_REPLY磁盘满了", "磁盘满了"),
    ("NO_REPLY\n- one\n- two", "- one\n- two"),
    ("```\nNO_REPLY\n```\nThe build is red.", "The build is red."),
    ("磁盘满了NO_REPLY", "磁盘满了"),
    ("Disk at 91% HEARTBEAT_OK", "Disk at 91%"),
    ("Disk at 91% — HEARTBEAT_OK", "Disk at 91%"),
    ("All quiet. NO_REPLY.NO_REPLY", "All quiet."),
    ("**Done.** `NO_REPLY`", "**Done.**"),
    ("Report\r\n\r\n---\r\n**HEARTBEAT_OK** ✅", "Report"),
    ("```\nls\n```\nNO_REPLY", "```\nls\n```"),
    ("NO_REPLY\n42\nNO_REPLY", "42"),
    ("It answers NO_REPLY.\n\nNO_REPLY", "It answers NO_REPLY."),
    ("NO_REPLY 🔥🔥 prod is down", "🔥🔥 prod is down"),
    ("HEARTBEAT_OK\n\n⚠️ 证书3天后过期", "⚠️ 证书3天后过期"),
    ("HEARTBEAT_OK, but backup 2 failed", "but backup 2 failed"),
    ("HEARTBEAT_OK (2 jobs still queued)", "(2 jobs still queued)"),
    ("NO_REPLY… actually the disk is full", "actually the disk is full"),
    ("NO_REPLY...the disk is full", "the disk is full"),
    ("HEARTBEAT_OK → 3 alerts", "3 alerts"),
    ("HEARTBEAT_OK、ただしディスクが満杯", "ただしディスクが満杯"),
    ("✅ HEARTBEAT_OK — mail is late", "mail is late"),
    ("<b>NO_REPLY</b> The build is red.", "The build is red."),
    ("no_reply\nThe build is red.", "The build is red."),
    ("Heartbeat_OK: disk at 91%", "disk at 91%"),
    ("The build is red (NO_REPLY)", "The build is red"),
    ("一切正常，HEARTBEAT_OK。", "一切正常"),
    ("Checked 3 feeds; nothing new.NO_REPLY", "Checked 3 feeds; nothing new."),
    ("Sent it with the tool ✅ NO_REPLY", "Sent it with the tool ✅"),
    ("Report:\n- a\n- b\n\n> HEARTBEAT_OK", "Report:\n- a\n- b"),
    ("<b>Disk full</b>\nNO_REPLY", "<b>Disk full</b>"),
    ("<DiskFull/> NO_REPLY", "<DiskFull/>"),
    ("HEARTBEAT_OK 1", "1"),
    ("```disk-full\nNO_REPLY", "```disk-full"),
    ("消息已发送 NO_REPLY", "消息已发送"),
    ("HEARTBEAT_OK 没有异常", "没有异常"),
    ("Nothing to report HEARTBEAT_OK", "Nothing to report"),
]


@pytest.mark.parametrize(
    ("reply", "deliver"),
    [
        *((case["reply"], case["deliver"]) for case in CASES),
        *((reply, None) for reply in SILENT),
        *((reply, reply) for reply in UNTOUCHED),
        *TRIMMED,
        (" \n", ""),
        ("<think>NO_REPLY</think>", ""),
    ],
)
def test_a_reply_is_judged(reply, deliver):
    assert judge_reply(reply, signals=True) == deliver


def test_switched_off_no_token_is_suppressed():
    assert judge_reply("<think>hm</think> NO_REPLY", signals=False) == "NO_REPLY"
    assert judge_reply("Done. HEARTBEAT_OK", signals=False) == "Done. HEARTBEAT_OK"


def test_a_commands_output_is_a_signal_only_when_it_is_a_lone_token():
    assert is_lone_signal("NO_REPLY\n")
    assert not any(map(is_lone_signal, ["", "...", "NO_REPLY\n3 files", '{"a": "NO_REPLY"}', "NO_"]))


def test_no_word_is_ever_lost():
    pieces = ["NO_REPLY", "HEARTBEAT_OK", "disk", "满", "7", *' \n*_`.:—[]"', "```", "\n\n", " "]
    for seed in range(5000):
        rng = random.Random(seed)
        reply = "".join(rng.choices(pieces, k=rng.randint(1, 9)))
        delivered = judge_reply(reply, signals=True) or ""
        assert all(delivered.count(word) == reply.count(word) for word in ("disk", "满", "7")), reply


@pytest.mark.parametrize("filler", [" ", "*", "_", "[", "a", "-", "<think>", "NO_REPLY ", "x NO_REPLY", "\n"])
def test_a_huge_repetitive_reply_keeps_its_content(filler):
    run = filler * (2**17 // len(filler))
    assert "disk" in judge_reply(f"{run}NO_REPLY{run} disk {run}NO_REPLY{run}", signals=True)
