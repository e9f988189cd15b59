"""DingTalk and WeCom can refuse a message inside HTTP 200, and Apprise looks only at the status."""

import logging
from functools import partial
from importlib import import_module
from types import SimpleNamespace
from typing import Any

from sched_core.channels.reply import Reply

_PLUGINS = ("apprise.plugins.dingtalk", "apprise.plugins.wecombot")
_BUSY = ("-1", "45009", "410100")


def heed_refusals(plugin: str) -> None:
    """Have this module of Apprise's, if it is one of the two, see a refusal as the status that it deserves."""
    if plugin in _PLUGINS:
        # Apprise shows its caller no reply, so the only place to read one is the plugin's own call.
        requests = import_module("requests")
        post = partial(requests.post, hooks={"response": _correct_status})
        vars(import_module(plugin))["requests"] = SimpleNamespace(**vars(requests) | {"post": post})


def _correct_status(response: Any, **_: object) -> None:
    answer = Reply(response.status_code, response.headers, response.content).json
    code = str(answer.get("errcode", "none"))
    if response.status_code == 200 and code != "0":
        logging.getLogger("apprise").warning("errcode %s: %s.", code, answer.get("errmsg", "no confirmation"))
        response.status_code = 429 if code in _BUSY else 400
