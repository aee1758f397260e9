"""Actions, states, conditions and automations in a reader's own words."""

from .describer import Describer

__all__ = ["Describer"]
