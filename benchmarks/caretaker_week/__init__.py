"""A simulated week in a large house: what the caretaker tells, and what that costs."""

# It makes Home Assistant's clock one that can be stopped, and has to come first.
import pytest_homeassistant_custom_component.patch_time  # noqa: F401
