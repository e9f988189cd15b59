"""Where a run's programs are looked for."""

import os
import sysconfig


def run_path() -> str:
    """This process's PATH, then sched's own folder, so that a script finds `sched` also under a service manager."""
    return os.pathsep.join([os.environ.get("PATH", os.defpath), sysconfig.get_path("scripts")])
