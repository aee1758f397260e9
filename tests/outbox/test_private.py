"""Private text stays out of shared places, whoever comes and goes."""

from homeassistant.const import MATCH_ALL
import pytest
from pytest_homeassistant_custom_component.common import async_capture_events


@pytest.fixture
async def reminder(clock, home):
    await home.tool("task_schedule", home.bob, delay_seconds=60, message="Buy a ring")


async def test_a_deleted_users_reminder_shows_nowhere(home, reminder, clock):
    await home.hass.auth.async_remove_user(home.bob)
    await clock.tick(minutes=1)
    assert (home.notifications, home.messages) == ([], [])


async def test_a_household_target_is_not_a_private_one(home, reminder, clock):
    family = home.add_notifier("family")
    home.add_member(home.bob, notify="notify.family")
    await home.restart(notify_targets=["notify.family"])
    await clock.tick(minutes=1)
    assert not family
    assert "waiting for Bob" in home.notifications[0]


async def test_ones_own_phone_may_be_both(home, reminder, clock):
    phone = home.add_phone(home.bob)
    home.add_member(home.bob, notify="notify.mobile_app_bob_phone")
    await home.restart(notify_targets=["notify.mobile_app_bob_phone"])
    await clock.tick(minutes=1)
    assert [sent["message"] for sent in phone] == ["Reminder: Buy a ring"]


async def test_living_alone_later_does_not_open_a_reminder(home, clock):
    await home.tool("task_schedule", home.ann, delay_seconds=60, message="Buy a ring")
    await home.hass.auth.async_remove_user(home.bob)
    await clock.tick(minutes=1)
    (shown,) = home.notifications
    assert "waiting for Ann" in shown


async def test_a_reminder_reaches_the_phone_and_no_event(home, reminder, clock):
    phone, events = home.add_phone(home.bob), async_capture_events(home.hass, MATCH_ALL)
    await clock.tick(minutes=1)
    assert "Buy a ring" in phone[0]["message"]
    assert "Buy a ring" not in str([event.data for event in events])
