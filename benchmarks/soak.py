"""A busy daemon's memory and open files, minute by minute: python soak.py [MINUTES]"""

import sys
import time

from harness import ScratchHome
from receiver import Receiver

ACTIONS = [
    {"every": "5s", "message": "hello"},
    {"every": "5s", "message": "hello again"},
    {"every": "20s", "command": "date"},
    {"every": "30s", "command": "echo no >&2; exit 1"},
    {"every": "1m", "command": "sleep 60", "timeout": "1s"},
    {"every": "30s", "prompt": "look", "agent": "echo"},
]


def main(minutes):
    with Receiver() as receiver, ScratchHome(receiver) as home:
        with (home.path / "config.toml").open("a") as config:
            config.write('[agents.echo]\ntype = "cli"\nargv = ["tail", "-n", "1"]\n')
        home.load({"id": f"t{n}", "target": f"ops:group:{n % 50}", **ACTIONS[n % len(ACTIONS)]} for n in range(300))
        with home.daemon() as daemon:
            for minute in range(1, minutes + 1):
                open_files = []
                for _ in range(60):
                    time.sleep(1)
                    open_files.append(daemon.num_fds())
                print(
                    f"minute {minute:2}: {daemon.memory_info().rss / 2**20:5.1f} MiB, "
                    f"{min(open_files)} to {max(open_files)} open files, {daemon.num_threads()} threads, "
                    f"{len(receiver.take(0))} deliveries",
                    flush=True,
                )


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 10)
