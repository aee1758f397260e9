"""The panel in a real browser, against a real Home Assistant."""

from itertools import product

from playwright.async_api import expect
import pytest

from demo.week import fill_week

VIEWS = {
    "overview": "Last briefing",
    "memories": "Lighthouse",
    "tasks": "Coffee maker off after half an hour",
    "monitoring": "Batteries",
    "learning": "school days",
}
MARKUP = "<img src=x onerror=alert(1)><b>bold</b>"


@pytest.fixture
async def week(browser, home, permear):
    await fill_week(home, permear)


class Panel:
    def __init__(self, tab):
        self.tab = tab
        self.root = tab.page.locator("permear-panel")
        self.dialog = self.root.locator("dialog")
        tab.page.on("dialog", lambda question: question.accept())

    async def go(self, view):
        await self.root.locator(f"nav a[data-view={view}]").click()

    async def shows(self, text):
        await expect(self.root.locator("main")).to_contain_text(text)

    async def lacks(self, text):
        await expect(self.root.locator("main")).not_to_contain_text(text)

    async def press(self, label, beside=None):
        place = self.root.locator("li", has_text=beside).first if beside else self.root
        await place.get_by_role("button", name=label).first.click()


async def test_every_view_draws(browser, week):
    for phone, dark in product((False, True), repeat=2):
        await look_at_each_view(browser, phone, dark)


async def look_at_each_view(browser, phone, dark):
    panel = Panel(await browser.open("/permear", phone=phone, dark=dark))
    for view, text in VIEWS.items():
        await panel.go(view)
        await panel.shows(text)
        await panel.tab.screenshot(
            f"{view}-{'phone' if phone else 'desktop'}-{'dark' if dark else 'light'}"
        )
        assert await panel.root.evaluate("panel => panel.scrollWidth <= innerWidth")
    assert panel.tab.errors == []


async def test_an_admin_corrects_and_undoes(browser, home, week):
    panel = Panel(await browser.open("/permear/memories"))
    await panel.root.get_by_label("Search").fill("bedtime")
    await panel.lacks("Lighthouse")
    await panel.root.get_by_role("button", name="bedtime").press("Enter")
    await panel.dialog.get_by_label("Text").fill("Milo's bedtime is 21:00.")
    await home.api.ask(
        "permear.memory_save", name="bedtime", content="Milo's bedtime is 19:45."
    )
    await panel.shows("19:45")
    await panel.press("Save")
    for text in ("Someone changed this", "19:45"):
        await expect(panel.dialog).to_contain_text(text)
    await panel.tab.screenshot("collision")
    await panel.press("Save")
    await panel.shows("21:00")
    await panel.press("bedtime")
    await panel.dialog.get_by_text("Earlier versions (3)").click()
    await panel.dialog.locator("li", has_text="19:45").get_by_role("button").click()
    await panel.shows("19:45")
    await panel.press("bedtime")
    await panel.press("Erase for good")
    await panel.shows("Nothing matches")
    assert not list(home.folder.glob("memory/**/bedtime/*.md"))

    await panel.root.get_by_label("If I said").fill("Do we know a plumber?")
    await panel.press("Show the prompt")
    await panel.shows("plumber: Dave from Pipeworks")

    await panel.go("tasks")
    await panel.press("Cancel", beside="bins out")
    await panel.shows("Cancelled")
    await panel.press("Approve", beside="Turn on Porch")
    await expect(panel.root.get_by_role("link", name="Turn on Porch")).to_be_visible()

    await panel.go("monitoring")
    await panel.press("Undo", beside="Batteries")
    await panel.shows("Nothing is muted")
    await panel.root.get_by_label("Day").select_option("1")
    await panel.shows("Porch: On")

    await panel.go("learning")
    await panel.press("Undo in insights.json")
    await expect(
        panel.root.locator("section", has_text="Patterns").first
    ).not_to_contain_text("Suggestions")
    await (
        panel.root.locator("section", has_text="Mission").get_by_role("button").click()
    )
    await panel.dialog.get_by_label("Tone").fill("dry")
    await panel.dialog.get_by_label("Tone").press("Enter")
    await panel.shows("dry")
    assert (panel.tab.errors, home.process.complaints()) == ([], [])


async def test_an_ordinary_user_sees_the_household_and_their_own_as_text(
    browser, home, week
):
    bob = await home.add_user("Bob")
    await home.api.post(
        "/api/states/binary_sensor.odd",
        {
            "state": "on",
            "attributes": {"friendly_name": MARKUP, "device_class": "smoke"},
        },
    )
    await home.api.ask("permear.journal_add", text=MARKUP)
    await home.api.ask("permear.run_cycle", cycle="briefing")
    panel = Panel(await browser.open("/permear/memories", user=bob))
    await panel.press("Add memory")
    await panel.dialog.get_by_label("Text").fill(MARKUP)
    await panel.dialog.get_by_label("Last day").fill("whenever")
    await panel.dialog.get_by_label("Only for me").check()
    await panel.press("Save")
    await expect(panel.dialog.get_by_role("alert")).to_contain_text("not understood")
    await panel.dialog.get_by_label("Last day").clear()
    await panel.press("Save")

    for view, text in {
        "memories": MARKUP,
        "overview": MARKUP,
        "monitoring": MARKUP,
        "tasks": "Requests of others",
        "learning": "Bob",
    }.items():
        await panel.go(view)
        await panel.shows(text)
        await panel.lacks("attic")
        await expect(panel.root.locator("main img, main b")).to_have_count(0)
        await expect(panel.root.get_by_role("button", name="Approve")).to_have_count(0)
    await expect(panel.root.get_by_role("button", name="Edit")).to_have_count(1)
    assert (await home.api.ask("permear.memory_search", query="bold"))["results"] == []
    assert panel.tab.errors == []
