"""Chinese and English sentences. `steps` takes one through `scan`, `select` and `resolve`; each may refuse it."""

from typing import TYPE_CHECKING

from sched_core.lazy import submodules

if TYPE_CHECKING:
    from sched_core.when.grammar import afterthoughts as afterthoughts
    from sched_core.when.grammar import edits as edits
    from sched_core.when.grammar import options as options
    from sched_core.when.grammar import steps as steps
else:
    __getattr__ = submodules(__name__)
