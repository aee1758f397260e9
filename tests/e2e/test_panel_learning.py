"""The Learning view in a real browser, against a real Home Assistant."""

from playwright.async_api import expect

from tests.e2e.panel import MARKUP, Panel


def card(panel, title):
    heading = panel.tab.page.get_by_role("heading", name=title, exact=True)
    return panel.root.locator("section", has=heading)


async def test_an_admin_edits_beside_another_and_takes_a_review_back(
    browser, home, week
):
    panel = Panel(await browser.open("/permear/learning"))
    await panel.shows("school days")
    await panel.assert_accessible()
    await panel.tab.screenshot("learning-desktop")

    await card(panel, "Personality").get_by_role("button").click()
    old = (await home.api.operate("learning"))["soul"]
    await panel.dialog.get_by_label("Values").fill("\n".join([*old["values"], "wit"]))
    theirs = {"values": [*old["values"][1:], "patience"], "tone": "dry"}
    await home.api.operate("profile_edit", file="soul.json", before=old, after=theirs)
    await panel.press("Save")
    for text in ("Someone changed this", "New: dry", "New: patience", "Gone: honesty"):
        await expect(panel.dialog).to_contain_text(text)
    await panel.assert_accessible()
    await panel.tab.screenshot("learning-collision")
    await panel.press("Save")
    await expect(panel.dialog).to_have_count(0)
    both = {"values": [*old["values"][1:], "wit", "patience"], "tone": "dry"}
    assert (await home.api.operate("learning"))["soul"] == old | both
    await panel.undo()
    assert (await home.api.operate("learning"))["soul"] == old | theirs

    noticed = card(panel, "What PERMEAR has noticed")
    await expect(noticed).to_contain_text("Suggestions")
    await panel.press("Take back")
    await expect(panel.dialog).to_contain_text("Porch")
    await panel.assert_accessible()
    await panel.tab.screenshot("learning-take-back")
    await panel.dialog.get_by_role("button", name="Take back").click()
    await expect(noticed).not_to_contain_text("Suggestions")
    await expect(noticed).to_contain_text("school days")
    assert (panel.tab.errors, home.process.complaints()) == ([], [])


async def test_an_ordinary_user_edits_only_their_own_by_keyboard(browser, home, week):
    bob = await home.add_user("Bob")
    tab = await browser.open(
        "/permear/learning", user=bob, phone=True, dark=True, language="de"
    )
    panel = Panel(tab)
    await panel.shows("Persönlichkeit")
    await tab.screenshot("learning-phone")
    await expect(panel.root.locator("main button")).to_have_count(1)
    await card(panel, "Bob").get_by_role("button").press("Enter")
    await panel.assert_accessible()
    await tab.page.keyboard.type(MARKUP)
    await tab.page.keyboard.press("Enter")
    await panel.shows(MARKUP)
    await expect(panel.root.locator("main img, main b")).to_have_count(0)
    await tab.page.keyboard.press("Control+z")
    await panel.lacks(MARKUP)
    assert tab.errors == []
