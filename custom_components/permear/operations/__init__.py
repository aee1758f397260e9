"""Everything that can be asked of PERMEAR, each defined once."""

from . import memory
from .base import Operation

OPERATIONS: tuple[Operation, ...] = (*memory.OPERATIONS,)
