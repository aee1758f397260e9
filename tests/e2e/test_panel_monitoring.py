"""The Monitoring view in a real browser, against a real Home Assistant."""

from datetime import UTC, datetime, timedelta
import json
import re

from playwright.async_api import expect

from tests.e2e.panel import Panel

ROOM = "Living room temperature"


def monitored(home):
    return json.loads((home.folder / "memory/monitored_entities.json").read_text())[
        "entities"
    ]


async def pick(panel, name):
    """Choose an entity in Home Assistant's picker."""
    await panel.dialog.locator("ha-entity-picker ha-picker-field").click()
    search = panel.tab.page.locator("ha-picker-combo-box")
    await search.locator("input").fill(name)
    await search.get_by_text(name, exact=True).first.click()


async def submit(panel, label):
    await panel.assert_accessible()
    await panel.dialog.get_by_role("button", name=label, exact=True).press("Enter")
    await expect(panel.dialog).to_have_count(0)


async def test_an_admin_starts_stops_corrects_and_mutes(browser, home, week):
    panel = Panel(await browser.open("/permear/monitoring"))
    chart = panel.root.get_by_role("img", name=ROOM)
    await expect(chart).to_have_accessible_name(
        re.compile(r"between 15\.2 °C and .* Usually 18\.9 °C to 21\.9 °C")
    )
    await panel.assert_accessible()
    await panel.tab.screenshot("monitoring-desktop")

    await panel.press("Monitor something")
    await pick(panel, ROOM)
    await panel.dialog.get_by_label("Tell me when").select_option("above")
    await panel.press("Start monitoring")
    await expect(panel.dialog.get_by_role("alert")).to_have_text("Enter a limit.")
    await panel.dialog.get_by_label("Limit (°C)").fill("35.5")
    await panel.dialog.get_by_label("minutes").fill("10")
    await panel.dialog.get_by_label("Critical").check()
    await panel.tab.screenshot("monitoring-start")
    await submit(panel, "Start monitoring")
    await panel.shows("35.5")

    before = monitored(home)
    await panel.press("Stop", beside="35.5")
    await panel.lacks("35.5")
    await panel.undo()
    await panel.shows("35.5")
    assert monitored(home) == before

    await panel.press("Change", beside="35.5")
    await panel.dialog.get_by_label(ROOM).select_option("unheated")
    await submit(panel, "Save")
    await panel.shows("Unheated room · Somebody chose this.")

    await panel.press("Mute", beside="Nobody is home")
    await panel.dialog.get_by_label("For how long").select_option("date")
    last_day = datetime.now(UTC).date() + timedelta(days=20)
    await panel.dialog.get_by_label("Last day").fill(str(last_day))
    await panel.dialog.get_by_label("For everyone").check()
    await submit(panel, "Mute")
    await panel.shows("For everyone")
    await panel.undo()
    await panel.lacks("For everyone")

    await panel.press("Unmute", beside="Batteries")
    await panel.shows("Nothing is muted")
    await panel.undo()
    await panel.shows("Batteries")
    assert (panel.tab.errors, home.process.complaints()) == ([], [])


async def test_an_ordinary_user_on_a_dark_phone_in_german(browser, home, week):
    bob = await home.add_user("Bob")
    tab = await browser.open(
        "/permear/monitoring", user=bob, phone=True, dark=True, language="de"
    )
    panel = Panel(tab)
    await panel.shows("Sonst 18,9 °C bis 21,9 °C")
    await panel.shows("Geschlossen")
    await tab.screenshot("monitoring-phone")

    await panel.button("Stummschalten", beside="Low battery").press("Enter")
    await expect(panel.dialog).to_contain_text("Die anderen im Haushalt")
    await expect(panel.dialog.get_by_role("checkbox")).to_have_count(0)
    await panel.dialog.get_by_label("Wie lange").press("ArrowDown")
    await tab.screenshot("monitoring-mute")
    await submit(panel, "Stummschalten")
    await panel.shows("Für Bob")

    await panel.button("Etwas überwachen").press("Enter")
    await pick(panel, "Front door")
    await panel.dialog.get_by_label("Melden, wenn").select_option("to")
    await expect(panel.dialog.get_by_role("checkbox")).to_have_count(0)
    await panel.dialog.get_by_role("combobox").last.select_option("on")
    await tab.screenshot("monitoring-start-phone")
    await submit(panel, "Überwachung starten")
    remove = panel.root.get_by_role("button", name="Entfernen")
    await expect(remove).to_have_count(1)
    await remove.scroll_into_view_if_needed()
    await tab.screenshot("monitoring-monitors-phone")
    await remove.press("Enter")
    await expect(remove).to_have_count(0)
    await tab.page.keyboard.press("Control+z")
    await expect(remove).to_have_count(1)

    await panel.button("Sagen, was etwas ist").press("Enter")
    await pick(panel, "Heater")
    await panel.dialog.get_by_label("Was Heater ist").select_option("off_at_wall")
    await submit(panel, "Speichern")
    assert "off_at_wall" in [entry.get("role") for entry in monitored(home)]

    await panel.button("Etwas stummschalten").press("Enter")
    await panel.dialog.get_by_label("Oder ein Thema").fill("Luftfeuchte")
    await submit(panel, "Stummschalten")
    await panel.shows("Luftfeuchte")
    assert tab.errors == []
