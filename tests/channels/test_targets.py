import random
import subprocess
import sys

import pytest

from sched_core.channels.registry import check_attachments, check_channels, resolve_target
from sched_core.model.delivery import Attachment
from sched_core.model.errors import BadInput, TooLarge
from sched_core.settings.config import parse_settings

NOWHERE = "http://127.0.0.1:9"
SETTINGS = parse_settings(
    {
        "targets": {"me": "telegram:1", "boss": "me", "loop": "loop", "mine": "telegram:${SCHED_TEST_CHAT}"},
        "channels": {
            "telegram": {"token": "${SCHED_TEST_UNSET}", "base_url": NOWHERE},
            "feishu": {"app_id": "a", "app_secret": "b", "base_url": NOWHERE},
            "discord": {"token": "t", "base_url": NOWHERE, "file_mib": 1},
            "slack": {"token": "t", "base_url": NOWHERE},
            "qq": {"type": "onebot", "base_url": NOWHERE},
            "ops": {"type": "webhook", "url": NOWHERE},
            "hook": {"type": "discord", "url": NOWHERE},
        },
    }
)
SPELLINGS = {
    "local": [" local "],
    "telegram:private:1": ["telegram:1", "me", "boss", "telegram:Private:1"],
    "telegram:group:-100123": ["telegram:-100123", "telegram:channel:-100123", "telegram:-100123:topic:1"],
    "telegram:group:123": ["telegram:channel:123"],
    "telegram:group:-5": ["telegram:private:-5"],
    "telegram:group:-100123:42": [
        "telegram:-100123:42",
        "telegram:-100123:topic:42",
        "telegram:thread:-100123:42",
    ],
    "telegram:channel:@my_news": ["telegram:@My_News"],
    "feishu:group:oc_1": ["feishu:oc_1", "feishu:private:oc_1"],
    "feishu:private:ou_1": ["feishu:ou_1", "feishu:group:ou_1"],
    "feishu:group:123": ["feishu:channel:123"],
    "feishu:private:ada@example.com": [],
    "discord:channel:7": ["discord:7", "discord:thread:7", "discord:channel:5:7"],
    "discord:private:7": [],
    "hook:thread:7": [],
    "slack:channel:C1": ["slack:C1", "slack:group:C1", "slack:private:C1"],
    "slack:channel:#general": ["slack:#general"],
    "slack:channel:C1:1700000000.000100": ["slack:thread:C1:1700000000.000100"],
    "slack:private:U1": ["slack:U1", "slack:channel:U1"],
    "qq:group:5": [],
    "ops": [],
    "ops:group:值班 a": ["ops:值班 a"],
}


@pytest.mark.parametrize("canonical", SPELLINGS)
def test_every_spelling_has_one_canonical_form(canonical):
    assert {resolve_target(text, SETTINGS) for text in (canonical, *SPELLINGS[canonical])} == {canonical}


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("telegarm:1", "did you mean 'telegram'"),
        ("onebot:group:1", "sched channel add onebot"),
        ("loop", "Unknown channel 'loop'"),
        ("mine", "SCHED_TEST_CHAT"),
        ("telegram", "lacks a Telegram chat id"),
        ("telegram:privat:1", "did you mean 'private'"),
        ("telegram:private:", "a piece is missing"),
        ("telegram:private:abc", "'abc' is not a Telegram chat id"),
        ("telegram:private:@ada_l", "only by number"),
        ("none", "turns a task's delivery off"),
        ("telegram:-1:topic:x", "not a topic number"),
        ("slack:C1:42", "not a thread's ts"),
        ("slack:<!here>", "not a Slack id"),
        ("feishu:123", "not a Feishu id"),
        ("qq:5", "does not tell a person from a group"),
        ("qq:group:5:1", "cannot send to a thread"),
        ("local:1", "write just local"),
        ("hook:channel:7", "a webhook has one channel"),
        ("ops:group:a\nb", "printable"),
        ("", "printable"),
        ("ops:http://127.0.0.1/hush", "cannot be a URL"),
    ],
)
def test_a_bad_target_is_refused_with_advice(text, advice):
    with pytest.raises(BadInput, match=advice) as refusal:
        resolve_target(text, SETTINGS)
    assert "hush" not in str(refusal.value)


def test_any_target_is_refused_or_resolves_to_a_fixed_point():
    rng = random.Random(1)
    words = [
        "private",
        "group",
        "channel",
        "thread",
        "topic",
        "1",
        "-100",
        "42",
        "oc_1",
        "C1",
        "1.2",
        "x",
        "",
        " ",
    ]
    for _ in range(3000):
        text = ":".join([rng.choice(list(SETTINGS.channels)), *rng.choices(words, k=rng.randrange(5))])
        try:
            canonical = resolve_target(text, SETTINGS)
        except BadInput:
            continue
        assert resolve_target(canonical, SETTINGS) == canonical


def test_a_service_can_be_named_before_it_is_configured():
    assert resolve_target("feishu:oc_1", parse_settings({}), configured=False) == "feishu:group:oc_1"


@pytest.mark.parametrize(
    ("name", "table", "advice"),
    [
        ("ops", {"url": "hush"}, "Unknown channel type 'ops'"),
        ("ops", {"type": "webhok", "url": "hush"}, "did you mean 'webhook'"),
        ("telegram", {"tokn": "hush"}, r"'channels.telegram.tokn' \(did you mean 'token'"),
        ("telegram", {"token": "hush", "proxi": "hush"}, "did you mean 'proxy'"),
        ("bot", {"type": "telegram"}, "'channels.bot.token' is missing"),
        ("telegram", {"token": ["hush"]}, "Bad value for 'channels.telegram.token'"),
        ("telegram", {"token": "hush", "answer": "some"}, "'addressed' or 'all'"),
        ("telegram", {"token": "hush", "listen": True}, "allow_from"),
        ("telegram", {"token": "hush", "proxy": "socks5://hush"}, "HTTP proxy"),
        ("slack", {"token": "hush", "url": "hush"}, "one of the two"),
        ("lark", {"type": "feishu", "app_id": "hush"}, "'app_id' and 'app_secret'"),
        ("a:b", {"type": "local"}, "no colon"),
    ],
)
def test_a_bad_table_is_refused_without_quoting_its_values(name, table, advice):
    with pytest.raises(BadInput, match=advice) as refusal:
        check_channels(parse_settings({"channels": {name: table}}))
    assert "hush" not in str(refusal.value)


def test_files_that_a_service_would_refuse_are_refused_first():
    with pytest.raises(TooLarge, match=r"'big\.bin' is over the limit of 1 MiB"):
        check_attachments("discord:channel:1", [Attachment("big.bin", bytes(2**20 + 1))], SETTINGS)
    with pytest.raises(TooLarge, match="11 files"):
        check_attachments("ops", [Attachment("a", b"a")] * 11, SETTINGS)
    with pytest.raises(BadInput, match="is empty"):
        check_attachments("telegram:private:1", [Attachment("a", b"")], SETTINGS)


def test_loading_every_adapter_imports_nothing_heavy():
    code = (
        "import sys; from sched_core.channels import registry as r;"
        "list(map(r.adapter_class, r.channel_types()));"
        "print({'aiohttp', 'apprise', 'asyncio', 'markdown_it'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
