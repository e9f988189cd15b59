"""The agent programs' side of scripted.py."""

import itertools
import json
import os
import sys
from contextlib import suppress
from pathlib import Path


class Call:
    def __init__(self, prompt, **more):
        self._folder = Path(sys.argv[1])
        self._number = self._claim_number()
        script = json.loads((self._folder / "script.json").read_bytes())
        self.step = script["steps"][min(self._number - script["first_call"], len(script["steps"]) - 1)]
        self._record = {
            "args": sys.argv[2:],
            "env": dict(os.environ),
            "cwd": str(Path.cwd()),
            "pid": os.getpid(),
        }
        self.record(prompt=prompt, **more)

    def record(self, **facts):
        self._record |= facts
        draft = self._folder / f"draft-{self._number}"
        draft.write_text(json.dumps(self._record))
        draft.replace(self._folder / f"call-{self._number:06}.json")

    @property
    def must_wait(self):
        return self.step.get("hang") or ("wait_for" in self.step and not Path(self.step["wait_for"]).exists())

    def _claim_number(self):
        for number in itertools.count():
            with suppress(FileExistsError):
                (self._folder / f"claim-{number}").touch(exist_ok=False)
                return number
        return None
