"""Everything that can be asked of PERMEAR, each defined once."""

from . import (
    alerts,
    automations,
    browsing,
    control,
    history,
    housekeeping,
    journal,
    memory,
    monitoring,
    overview,
    profile,
    reminders,
    search,
    status,
    task_changes,
    task_views,
    tasks,
)
from .base import Operation

OPERATIONS: tuple[Operation, ...] = (
    *memory.OPERATIONS,
    *housekeeping.OPERATIONS,
    *search.OPERATIONS,
    *browsing.OPERATIONS,
    *reminders.OPERATIONS,
    *tasks.OPERATIONS,
    *task_changes.OPERATIONS,
    *task_views.OPERATIONS,
    *control.OPERATIONS,
    *history.OPERATIONS,
    *monitoring.OPERATIONS,
    *alerts.OPERATIONS,
    *automations.OPERATIONS,
    *journal.OPERATIONS,
    *overview.OPERATIONS,
    *profile.OPERATIONS,
    *status.OPERATIONS,
)
BY_NAME = {operation.name: operation for operation in OPERATIONS}
