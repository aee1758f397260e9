"""One press, one decision: the panel's buttons by mouse, touch and keyboard."""

import asyncio
from itertools import count

from playwright.async_api import expect
import pytest

GAPS = (0.12, 0.2, 0.3)


class Requests:
    """Unlocks that wait for an admin, and reminders, seen in the panel."""

    def __init__(self, api):
        self.api = api
        self._delays = count(7200, 60)

    async def open(self, browser, **how):
        self.tab = await browser.open("/permear/tasks", **how)
        self.page = self.tab.page

    def buttons(self, label):
        return self.page.locator("permear-panel").get_by_role("button", name=label)

    async def fill(self, label):
        """Start afresh with three rows, and return their ids and the first's button."""
        for task in await self._tasks():
            await self.api.ask("permear.task_cancel", id=task["id"])
        await expect(self.buttons("Cancel")).to_have_count(0)
        what = (
            {"message": "Bins"}
            if label == "Cancel"
            else {"action": "lock.unlock", "target": "Front door lock"}
        )
        for _ in range(3):
            await self.api.ask(
                "permear.task_watch",
                watch="Front door",
                to="open",
                for_seconds=next(self._delays),
                **what,
            )
        await expect(self.buttons("Cancel")).to_have_count(3)
        await expect(self.buttons(label)).to_have_count(3)
        await self.buttons(label).first.click(trial=True)
        return [task["id"] for task in await self._tasks()], self.buttons(label).first

    async def untouched(self, label):
        """Return the ids of the rows on which nobody has acted, once all is quiet."""
        await asyncio.sleep(0.7)
        status = "scheduled" if label == "Cancel" else "awaiting_approval"
        return [t["id"] for t in await self._tasks() if t["status"] == status]

    async def _tasks(self):
        return (await self.api.ask("permear.status", topic="tasks"))["items"]


@pytest.fixture
def requests(browser, home, permear):
    return Requests(home.api)


async def middle(button):
    box = await button.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


@pytest.mark.parametrize("phone", [False, True], ids=["mouse", "touch"])
async def test_a_double_press_acts_on_one_row(browser, requests, phone):
    await requests.open(browser, phone=phone)
    page = requests.page
    press = page.touchscreen.tap if phone else page.mouse.click
    for label, gap in (
        *(("Approve", g) for g in GAPS),
        ("Decline", 0.2),
        ("Cancel", 0.3),
    ):
        ids, button = await requests.fill(label)
        point = await middle(button)
        await press(*point)
        await asyncio.sleep(gap)
        await press(*point)
        assert await requests.untouched(label) == ids[1:], (label, gap)

    await expect(button).to_be_enabled()
    await press(*point)
    assert await requests.untouched("Cancel") == ids[2:]
    assert requests.tab.errors == []


async def test_a_repeated_or_held_key_acts_on_one_row(browser, requests):
    await requests.open(browser)
    keyboard = requests.page.keyboard
    for label, key, strike in (
        ("Approve", "Enter", keyboard.press),
        ("Approve", "Space", keyboard.press),
        ("Approve", "Enter", keyboard.down),
        ("Cancel", "Enter", keyboard.press),
    ):
        ids, button = await requests.fill(label)
        await button.focus()
        for _ in range(8):
            await strike(key)
            await asyncio.sleep(0.15)
        await keyboard.up(key)
        assert await requests.untouched(label) == ids[1:], (label, key)
        await expect(
            requests.page.locator("permear-panel section:focus")
        ).to_be_visible()


async def test_a_row_that_slides_into_place_is_not_acted_on(browser, home, requests):
    await requests.open(browser)
    page = requests.page

    async def someone_declines(approval_id):
        await home.api.ws("permear/decide", approval_id=approval_id, approve=False)
        await expect(requests.buttons("Approve")).to_have_count(2)

    for pause in (0, 1.5):
        ids, button = await requests.fill("Approve")
        point = await middle(button)
        await page.mouse.move(*point)
        await someone_declines(ids[0])
        await asyncio.sleep(pause)
        await page.mouse.click(*point)
        assert await requests.untouched("Approve") == ids[1:], pause
        await expect(page.get_by_text("The list has changed")).to_be_visible()
        await button.click()
        assert await requests.untouched("Approve") == ids[2:]

    ids, _ = await requests.fill("Approve")
    await requests.buttons("Approve").nth(1).focus()
    await someone_declines(ids[0])
    await page.keyboard.press("Enter")
    assert await requests.untouched("Approve") == ids[2:]


async def test_from_repairs_to_a_decision_whose_failure_shows(browser, home, permear):
    ghost = {"state": "locked", "attributes": {"friendly_name": "Shed"}}
    await home.api.post("/api/states/lock.shed", ghost)
    await home.api.ask("permear.action_run", action="lock.unlock", target="lock.shed")
    await home.api.post("/api/states/lock.shed", ghost | {"state": "unavailable"})
    page = (await browser.open("/config/repairs")).page
    await page.get_by_role("listitem").filter(has_text="needs approval").click()
    await page.get_by_role("link", name="Approve or decline").click()
    panel = page.locator("permear-panel")
    await panel.get_by_role("button", name="Approve").click()
    await expect(panel.get_by_role("alert")).to_contain_text("Shed is unavailable")
