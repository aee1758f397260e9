"""The panel as a whole, in a real browser, against a real Home Assistant."""

from playwright.async_api import expect
import pytest

from demo import flows
from tests.e2e.panel import MARKUP, Panel

VIEWS = ("today", "tasks", "memories", "monitoring", "learning")


async def look_at_each_view(browser, name, **how):
    panel = Panel(await browser.open("/permear", **how))
    for view in VIEWS:
        await panel.go(view)
        await expect(panel.root.locator(f"nav a[data-view={view}]")).to_have_attribute(
            "aria-current", "page"
        )
        await expect(panel.root.locator("main li").first).to_be_visible()
        await panel.tab.screenshot(f"{view}-{name}")
        await panel.assert_accessible()
        await expect(
            panel.root.locator("main img, main b, main .notice")
        ).to_have_count(0)
    assert panel.tab.errors == []
    await panel.tab.page.close()


async def test_every_view_draws_and_is_accessible(browser, home, week):
    await look_at_each_view(browser, "desktop")
    await look_at_each_view(
        browser, "phone-dark-de", phone=True, dark=True, language="de"
    )
    await home.api.ask("permear.memory_save", content=MARKUP)
    await home.api.ask("permear.journal_add", text=MARKUP)
    smoke = {"friendly_name": MARKUP, "device_class": "smoke"}
    await home.api.post(
        "/api/states/binary_sensor.odd", {"state": "on", "attributes": smoke}
    )
    bob = await home.add_user("Bob")
    await look_at_each_view(browser, "bob-phone", user=bob, phone=True)
    await look_at_each_view(browser, "bob-dark", user=bob, dark=True)
    assert home.process.complaints() == []


async def test_a_draft_outlives_esc_a_reload_and_an_outage(browser, home, permear):
    panel = Panel(await browser.open("/permear/memories"))
    await panel.press("Add memory")
    text = panel.dialog.get_by_label("Text")
    await text.fill("The cat is Mochi")
    for _ in range(3):
        await panel.tab.page.keyboard.press("Escape")
    await expect(panel.dialog.get_by_role("alert")).to_contain_text("not saved yet")

    await flows.set_options(home.api, permear, {"prompt_budget": 3000})
    await home.api.ask("permear.memory_save", content="The dog is Spot")
    await panel.shows("Spot")
    await expect(text).to_be_focused()

    await home.process.stop()
    await panel.press("Save")
    await expect(panel.dialog.get_by_role("alert")).to_contain_text("cannot be reached")
    await home.start()
    await home.api.ask("permear.memory_save", content="The fish is Wanda")
    await panel.shows("Wanda")
    await expect(text).to_have_value("The cat is Mochi")
    await panel.press("Save")
    await panel.shows("Mochi")


async def test_an_update_moves_neither_the_focus_nor_the_row_under_the_mouse(
    browser, home, permear
):
    for name in ("Spot", "Mochi"):
        await home.api.ask("permear.memory_save", content=f"A pet is called {name}")
    panel = Panel(await browser.open("/permear/memories"))
    row = panel.button("Spot")
    await row.focus()
    await row.hover()
    before = await row.bounding_box()
    await home.api.ask("permear.memory_save", content="The fish is Wanda")
    await panel.shows("Wanda")
    await expect(row).to_be_focused()
    assert await row.bounding_box() == pytest.approx(before, abs=1)
