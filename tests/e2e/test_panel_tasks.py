"""The Today and Tasks views in a real browser."""

import re

from playwright.async_api import expect

from demo.week import fill_week

from .panel import MARKUP, Panel


async def pick(panel, index, name):
    """Choose an entity in one of the dialog's pickers."""
    await panel.dialog.locator("ha-entity-picker ha-picker-field").nth(index).click()
    search = panel.tab.page.locator("ha-picker-combo-box")
    await search.locator("input").fill(name)
    await search.get_by_text(name, exact=True).first.click()
    await expect(search).to_have_count(0)


async def test_an_admin_deals_with_today_and_sets_a_device_task(browser, home, permear):
    await fill_week(home, permear)
    smoke = {"friendly_name": "Hall smoke", "device_class": "smoke"}
    for state in ("off", "on"):
        await home.api.post(
            "/api/states/binary_sensor.smoke", {"state": state, "attributes": smoke}
        )
    panel = Panel(await browser.open("/permear"))
    await panel.shows("Hall smoke")
    await expect(panel.root.locator(".replay .run")).to_have_count(7)
    await panel.assert_accessible()
    await panel.tab.screenshot("today-desktop")
    await panel.press("I'm on it")
    await panel.shows("Someone is on it")
    await panel.press("Approve", beside="Turn on Porch")
    await panel.button("Send a test alert").scroll_into_view_if_needed()
    await panel.tab.screenshot("today-lower-desktop")
    await panel.press("Send a test alert")
    await panel.assert_accessible()
    await panel.dialog.get_by_role("button", name="Cancel", exact=True).click()

    await panel.go("tasks")
    await expect(panel.root.get_by_role("link", name="Turn on Porch")).to_be_visible()
    await panel.tab.screenshot("tasks-desktop")
    await panel.press("Add a reminder or task")
    await panel.dialog.get_by_label("What").select_option("act")
    await pick(panel, 0, "Heater")
    await panel.dialog.get_by_label("Change it back").fill("20 minutes")
    await panel.dialog.get_by_role("combobox", name="When").select_option("change")
    await pick(panel, 2, "Living room temperature")
    await panel.dialog.get_by_label("Below").fill("17")
    await expect(panel.dialog.get_by_role("status").last).to_contain_text("below 17")
    await panel.assert_accessible()
    await panel.tab.screenshot("task-device-desktop")
    await panel.dialog.get_by_text("More options").click()
    await panel.dialog.get_by_label("Only if").select_option("state")
    await pick(panel, 3, "Front door")
    await panel.dialog.get_by_role("combobox", name="State").select_option("off")
    await panel.press("Save")
    await panel.shows("Front door is closed")
    await panel.shows("turn on Heater for 20 minutes")
    await panel.press("Edit", beside="turn on Heater")
    await panel.dialog.get_by_label("Below").fill("15.5")
    await panel.dialog.get_by_label("Change it back").clear()
    await panel.press("Save")
    await panel.shows("15.5")
    await panel.lacks("for 20 minutes")
    await panel.undo()
    await panel.shows("turn on Heater for 20 minutes")
    assert (panel.tab.errors, home.process.complaints()) == ([], [])


async def test_a_user_keeps_a_reminder_by_keyboard_in_german(browser, home, permear):
    await fill_week(home, permear)
    bob = await home.add_user("Bob")
    await bob.ask("permear.task_schedule", message="Tablette", nag=True)
    tab = await browser.open("/permear", user=bob, phone=True, dark=True, language="de")
    panel, keys = Panel(tab), tab.page.keyboard
    await expect(panel.root.locator("section").first).to_contain_text("Tablette")
    for text in ("Genehmigen", "Probealarm", "Hintergrundmodell"):
        await panel.lacks(text)
    await panel.assert_accessible()
    await tab.screenshot("today-phone")
    await panel.button("Erledigt", beside="Tablette").press("Enter")
    await expect(panel.root.locator("section").first).not_to_contain_text("Tablette")

    await panel.go("tasks")
    await panel.button("Erinnerung oder Aufgabe").press("Enter")
    await expect(panel.dialog.get_by_label("Nachricht")).to_be_focused()
    await keys.type(MARKUP)
    await panel.dialog.get_by_role("combobox", name="Wann").press("ArrowDown")
    await keys.press("Tab")
    await keys.type("jeden zweiten Dienstag um 19 Uhr")
    times = panel.dialog.locator(".task-preview li")
    await expect(times).to_have_text([re.compile(r"19:00")] * 3)
    first, second, _ = await times.all_text_contents()
    await panel.assert_accessible()
    await tab.screenshot("task-reminder-phone")
    await keys.press("Enter")
    row = panel.root.locator("main li", has_text=MARKUP)
    await expect(row).to_contain_text(first)
    await expect(panel.root.locator("main img, main b")).to_have_count(0)

    await panel.button("Auslassen", beside=MARKUP).press("Enter")
    await expect(row).to_contain_text(second)
    await tab.screenshot("tasks-phone")
    await panel.button("Pausieren", beside=MARKUP).press("Enter")
    await panel.assert_accessible()
    await keys.type("in 60 Tagen\n")
    await expect(row).not_to_contain_text(second)
    await panel.undo()
    await panel.button("Absagen", beside=MARKUP).press("Enter")
    await expect(row).to_contain_text("Abgebrochen")
    await keys.press("Control+z")
    await expect(row).to_contain_text(second)
    assert tab.errors == []
