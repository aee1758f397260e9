"""Everything that can be asked of PERMEAR, each defined once."""

from . import control, memory, status, tasks
from .base import Operation

OPERATIONS: tuple[Operation, ...] = (
    *memory.OPERATIONS,
    *tasks.OPERATIONS,
    *control.OPERATIONS,
    *status.OPERATIONS,
)
