"""Everything that can be asked of PERMEAR, each defined once."""

from . import automations, control, journal, memory, monitoring, status, tasks
from .base import Operation

OPERATIONS: tuple[Operation, ...] = (
    *memory.OPERATIONS,
    *tasks.OPERATIONS,
    *control.OPERATIONS,
    *monitoring.OPERATIONS,
    *automations.OPERATIONS,
    *journal.OPERATIONS,
    *status.OPERATIONS,
)
