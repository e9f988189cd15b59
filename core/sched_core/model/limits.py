"""Every size that sched refuses to exceed."""

from sched_core.model.errors import BadInput, TooLarge

MIB = 1024 * 1024

SENTENCE_CHARACTERS = 2000
TEXT_BYTES = MIB
ATTACHMENT_BYTES = 50 * MIB
ATTACHMENTS = 10
JSON_BODY_BYTES = 2 * MIB
TASK_FILE_BYTES = 32 * MIB
TARGETS = 100
ID_CHARACTERS = 100
SHORTEST_INTERVAL_SECONDS = 1
LONGEST_DURATION_SECONDS = 100 * 366 * 86400
RUN_LOG_BYTES = 10 * MIB
RUN_OUTPUT_CHARACTERS = 4000

# What one chat may ask for, by its messages or through an agent's turn token.
CHAT_TASKS = 50
CHAT_SHORTEST_INTERVAL_SECONDS = 60
CHAT_WAITING_TURNS = 5


def check_size(what: str, size: int, limit: int) -> None:
    if size > limit:
        raise TooLarge(f"{what} is over the limit of {limit // MIB} MiB ({limit:,} bytes); make it smaller.")


def check_text(what: str, text: str) -> None:
    """Refuse text that is too long, or that no database or chat could hold."""
    try:
        size = len(text.encode())
    except UnicodeEncodeError:
        raise BadInput(f"{what} is not valid UTF-8; convert it first.") from None
    check_size(what, size, TEXT_BYTES)
    if "\0" in text:
        raise BadInput(f"{what} holds a NUL character; remove it, or send the data as an attachment.")


def check_target_count(count: int) -> None:
    if count > TARGETS:
        raise TooLarge(f"{count} targets are over the limit of {TARGETS}; use fewer.")
