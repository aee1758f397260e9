"""The Memories view in a real browser: the search box, the journal and the editor."""

from datetime import date, timedelta

from playwright.async_api import expect

from .panel import MARKUP, Panel


async def test_an_admin_searches_and_leafs_through_the_journal(browser, home, week):
    panel = Panel(await browser.open("/permear/memories"))
    search, day = (
        panel.root.get_by_role("searchbox"),
        panel.root.get_by_label("Day", exact=True),
    )
    await panel.shows("Lighthouse")
    await panel.shows("Kitchen: On")
    await panel.assert_accessible()
    await panel.tab.screenshot("memories-desktop")
    today = date.fromisoformat(await day.input_value())

    await search.press_sequentially("Pat")
    await panel.lacks("Lighthouse")
    await panel.shows("piano lesson")
    await panel.shows("watered the plants")
    await expect(search).to_be_focused()
    await expect(day).to_be_hidden()
    await panel.tab.screenshot("memories-search")
    await panel.press("watered the plants")
    await expect(day).to_have_value(str(today - timedelta(days=12)))
    await expect(panel.root.locator(".found")).to_be_focused()
    await panel.assert_accessible()
    await panel.tab.screenshot("memories-found")
    await panel.press("Later day")
    await panel.shows("Nothing was logged")
    await panel.press("Back to the matches")
    await panel.shows("watered the plants")
    await search.fill("qwxzv")
    await expect(panel.root.get_by_text("Nothing matches")).to_have_count(2)

    await search.clear()
    await day.fill(str(today - timedelta(days=44)))
    await panel.press("Earlier day")
    await panel.shows("jackdaw")
    await panel.press("Today")
    await panel.press("Add note")
    await panel.shows("Write some text first")
    await panel.root.get_by_label("A note for").fill(MARKUP)
    await panel.root.get_by_label("A note for").press("Enter")
    await panel.shows(MARKUP)
    await expect(panel.root.locator("main img, main b")).to_have_count(0)

    await panel.root.get_by_text("What would the agent see?").click()
    await panel.root.get_by_label("If I said").fill("Do we know a plumber?")
    await panel.press("Show the prompt")
    await panel.shows("plumber: Dave from Pipeworks")
    assert (panel.tab.errors, home.process.complaints()) == ([], [])


async def test_a_collision_drops_nothing_and_erasing_takes_two_steps(
    browser, home, week
):
    panel = Panel(await browser.open("/permear/memories", dark=True))
    text = panel.dialog.get_by_label("Text")
    await panel.press("piano lesson")
    await expect(panel.dialog.locator(".spans .mark")).to_have_count(3)
    await panel.assert_accessible()
    await panel.tab.screenshot("memories-versions-dark")
    await text.fill("Milo's piano lesson is on Saturdays.")
    await home.api.ask(
        "permear.memory_save",
        name="piano",
        content="Milo's piano lesson is on Sundays.",
        pinned=True,
        expires="2099-01-02 18:00",
    )
    await panel.press("Save")
    for change in ("Sundays", "Always keep in mind: Yes", "Jan 2, 2099"):
        await expect(panel.dialog.locator(".collision")).to_contain_text(change)
    await panel.assert_accessible()
    await panel.tab.screenshot("memories-collision-dark")
    await panel.press("Save")
    await panel.shows("Saturdays")
    saved = await home.api.ask("permear.memory_read", name="piano")
    assert (saved["pinned"], saved["expires"][:16]) == (True, "2099-01-02T18:00")

    await panel.press("piano lesson")
    await panel.press("Restore", beside="Mondays")
    await panel.shows("Mondays")
    await panel.undo()
    await panel.shows("Saturdays")

    await panel.press("piano lesson")
    await text.fill("Milo plays the piano on Tuesdays.")
    await home.api.ask("permear.memory_save", name="piano", content="No more piano.")
    await panel.press("Save")
    await panel.press("Use theirs")
    await expect(text).to_have_value("No more piano.")
    await panel.dialog.get_by_text("More", exact=True).click()
    await panel.press("Erase…")
    await panel.assert_accessible()
    assert (home.folder / "memory" / "piano.md").exists()
    await panel.press("Erase for good")
    await panel.lacks("piano")
    assert not list(home.folder.glob("memory/**/piano*"))
    assert (panel.tab.errors, home.process.complaints()) == ([], [])


async def test_an_ordinary_user_on_a_german_phone_by_keyboard(browser, home, week):
    bob = await home.add_user("Bob")
    tab = await browser.open("/permear/memories", user=bob, phone=True, language="de")
    panel, keys = Panel(tab), tab.page.keyboard
    await panel.shows("Lighthouse")
    await panel.lacks("attic")
    await panel.assert_accessible()
    await tab.screenshot("memories-phone")

    await panel.root.locator("button.primary").press("Enter")
    await panel.button("Speichern").press("Enter")
    await expect(panel.dialog.get_by_role("alert")).to_contain_text("zuerst einen Text")
    await panel.dialog.get_by_label("Text").fill(MARKUP)
    await panel.dialog.locator("[type=date]").fill("2020-01-01")
    await panel.dialog.get_by_label("Nur für mich").press("Space")
    await keys.press("Enter")
    await expect(panel.dialog.get_by_role("alert")).to_contain_text(
        "Wähle einen späteren"
    )
    await panel.dialog.locator("[type=date]").fill("2099-01-01")
    await panel.button("Speichern").press("Enter")
    await panel.shows("01.01.2099")
    await expect(panel.root.locator("main img, main b")).to_have_count(0)
    assert (await home.api.ask("permear.memory_search", query="bold"))["results"] == []

    await panel.button("bold").press("Enter")
    await panel.dialog.get_by_role("button", name="Löschen", exact=True).press("Enter")
    await panel.lacks("bold")
    await keys.press("Control+z")
    await panel.shows(MARKUP)

    await panel.button("piano").press("Enter")
    await expect(panel.dialog).to_contain_text("Mondays")
    await expect(panel.dialog).not_to_contain_text("Endgültig")
    await panel.assert_accessible()
    await tab.screenshot("memories-versions-phone")
    await keys.press("Escape")
    await panel.root.get_by_role("searchbox").fill("boil")
    await panel.button("serviced").press("Enter")
    await panel.shows("Zurück zu den Treffern")
    await tab.screenshot("memories-found-phone")
    assert tab.errors == []
