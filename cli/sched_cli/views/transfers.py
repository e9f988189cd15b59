"""What `import` and `copy-db` moved."""

from collections.abc import Mapping

from sched_cli.views.layout import Block, dim, field
from sched_cli.views.words import counted, mark, say
from sched_core.model.records import ImportRecord

_IDS_SHOWN = 20


def import_summary(report: ImportRecord) -> Block:
    count = counted(len(report["added"]), "task", "个任务")
    verb = say("Would import", "将导入") if report["dry_run"] else say("Imported", "已导入")
    groups = {say("New", "新增"): report["added"], say("Unchanged", "未变"): report["unchanged"]}
    rows = [
        field(label, ", ".join(ids[:_IDS_SHOWN]), dim(f", … ({len(ids):,})" if ids[_IDS_SHOWN:] else ""))
        for label, ids in groups.items()
        if ids
    ]
    return Block((mark("ok"), f" {verb} {count}"), rows)


def copy_summary(rows_by_table: Mapping[str, int]) -> Block:
    count = counted(sum(rows_by_table.values()), "row", "行")
    rows = [field(table, f"{rows:,}") for table, rows in rows_by_table.items()]
    return Block((mark("ok"), f" {say('Copied', '已复制')} {count}"), rows)
