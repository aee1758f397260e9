"""Set-up and the options, in Home Assistant's own dialogs."""

from playwright.async_api import expect

from demo import flows

PAGE = "/config/integrations/integration/permear"


async def stored_options(home, entry_id):
    await flows.wait_until_loaded(home.api, entry_id)
    report = await home.api.get(f"/api/diagnostics/config_entry/{entry_id}")
    return report["data"]["options"]


async def test_set_up_on_a_dark_phone_in_german(browser, home):
    start = "/config/integrations/dashboard/add?domain=permear"
    tab = await browser.open(start, phone=True, dark=True, language="de")
    page = tab.page
    await page.get_by_role("button", name="OK").click()
    folder = page.get_by_role("textbox", name="Gedächtnisordner")
    await expect(folder).to_have_value("memory")
    await tab.screenshot("set-up")

    await folder.fill("www/notizen")
    await page.locator("ha-switch", has_text="Auch Personen").tap()
    await page.get_by_text("Leer wird nichts gesendet").scroll_into_view_if_needed()
    await tab.screenshot("set-up-end")
    submit = page.locator("dialog-data-entry-flow").get_by_role("button", name="OK")
    await submit.click()
    await expect(page.get_by_text("im Browser abrufbar")).to_be_in_viewport()
    await tab.screenshot("set-up-error")

    await folder.fill("notizen")
    await submit.click()
    await expect(page.get_by_text("Ein Schritt fehlt noch")).to_be_visible()
    await tab.screenshot("set-up-done")
    (entry,) = await home.api.ws("config_entries/get", domain="permear")
    options = await stored_options(home, entry["entry_id"])
    assert (options["monitor_people"], options["sentences"]) == (False, True)
    assert (home.folder / "notizen" / "soul.json").exists()


async def test_the_options_by_keyboard(browser, home, permear):
    before = await stored_options(home, permear)
    tab = await browser.open(PAGE)
    page = tab.page
    await page.get_by_role("button", name="Configure").press("Enter")
    dialog = page.locator("dialog-data-entry-flow")
    await expect(dialog.get_by_text(str(home.folder / "memory"))).to_be_visible()
    await tab.screenshot("options")

    async def open_section(name):
        header = page.get_by_role("button", name=name)
        await header.press("Space")
        await expect(header).to_have_attribute("aria-expanded", "true")
        return dialog.locator("ha-form-expandable", has=header)

    await open_section("Help around the house")
    await dialog.get_by_role("switch", name="Notice a morning").press("Space")
    await open_section("Checks and briefings")
    minutes = dialog.get_by_role("spinbutton", name="Minutes between checks")
    await minutes.fill("2")
    messages = await open_section("Messages")
    clear = messages.locator("ha-time-input ha-icon-button").get_by_role("button").first
    await expect(clear).to_be_visible()
    await clear.press("Space")
    await tab.screenshot("options-messages")
    submit = dialog.get_by_role("button", name="Submit")
    await submit.press("Enter")

    await expect(dialog.get_by_text("cannot be left empty")).to_be_in_viewport()
    await expect(dialog.get_by_text("Quiet hours begin")).to_be_in_viewport()
    await submit.press("Enter")
    await expect(dialog.get_by_text("from 5 to 720")).to_be_in_viewport()
    await tab.screenshot("options-error")
    await minutes.fill("45")
    await minutes.press("Enter")
    await expect(dialog.get_by_text("successfully saved")).to_be_visible()
    changes = {"stillness": True, "prebriefing_minutes": 45}
    assert await stored_options(home, permear) == before | changes
