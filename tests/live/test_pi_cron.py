import json
import time

import pytest

pytestmark = pytest.mark.live

PROMPT = '检查昨天的构建结果; keep "quotes", $HOME and `id` as they are'


def test_a_pi_cron_file_drives_pi_once_a_minute_across_reloads_and_a_restart(sched, model):
    model.script("The build is green.")
    path = sched.folder / "tasks.json"
    job = {"id": "review", "cron": "* * * * *", "args": ["--model", "stub/stub-1", "--print", "--", PROMPT]}
    parked = {"id": "parked", "cron": "* * * * *", "enabled": False, "args": ["--version"]}

    def save(*jobs):
        path.write_text(json.dumps(jobs))
        sched.wait_until(lambda: {task["id"] for task in sched("ls")} == {each["id"] for each in jobs})

    sched.wait_until(lambda: time.time() % 60 < 35)  # so that the restart usually falls within the minute
    path.write_text(json.dumps([job]))
    with sched.daemon("-f", path):
        sched.wait_until(lambda: any(run["finished_at"] for run in sched("log")))
        save(parked)
        save(job | {"timeoutSeconds": 300}, parked)
    with sched.daemon("-f", path):
        save(job)
        sched.wait_until(lambda: all(run["finished_at"] for run in sched("log")))

    runs = sched("log")
    assert (runs[-1]["status"], runs[-1]["output"].strip(), runs[-1]["deliveries"]) == ("ok", "The build is green.", [])
    assert len(model.requests) <= len(runs) == len({run["scheduled_at"][:16] for run in runs})
    assert PROMPT in model.prompts[0]
    assert not path.with_name("tasks.runtime.json").exists()
