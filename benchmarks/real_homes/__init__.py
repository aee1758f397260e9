"""The caretaker in recorded homes, with Home Assistant's usual mess and planted incidents."""

# Before Home Assistant binds the real clock, or its timers spin while the clock is stopped.
from pytest_homeassistant_custom_component import patch_time  # noqa: F401
