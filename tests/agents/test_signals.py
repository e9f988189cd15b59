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
]
TRIMMED = [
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
