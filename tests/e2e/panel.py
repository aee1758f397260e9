"""The panel, as a test works it."""

from pathlib import Path

from playwright.async_api import expect

MARKUP = "<img src=x onerror=alert(1)><b>bold</b>"
_AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"
_SCAN = """async (panel) => {
  const { violations } = await axe.run(panel, { resultTypes: ["violations"] });
  return violations
    .filter(({ impact }) => ["serious", "critical"].includes(impact))
    .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.target} ${node.failureSummary}`));
}"""


class Panel:
    def __init__(self, tab):
        self.tab = tab
        self.root = tab.page.locator("permear-panel")
        self.dialog = self.root.locator("dialog[aria-labelledby=dialog-title]")
        self.undo_bar = self.root.locator(".bar-undo")

    async def go(self, view):
        await self.root.locator(f"nav a[data-view={view}]").click()

    async def shows(self, text):
        await expect(self.root.locator("main")).to_contain_text(text)

    async def lacks(self, text):
        await expect(self.root.locator("main")).not_to_contain_text(text)

    def button(self, label, beside=None):
        place = self.root.locator("li", has_text=beside).first if beside else self.root
        return place.get_by_role("button", name=label).first

    async def press(self, label, beside=None):
        await self.button(label, beside).click()

    async def undo(self):
        await self.undo_bar.get_by_role("button").first.click()
        await expect(self.undo_bar).to_have_count(0)

    async def assert_accessible(self):
        """Have axe find nothing serious, and the page be no wider than the screen."""
        if not await self.tab.page.evaluate("'axe' in window"):
            await self.tab.page.add_script_tag(path=_AXE)
        violations = await self.root.evaluate(_SCAN)
        assert not violations, "\n".join(violations)
        assert await self.root.evaluate("panel => panel.scrollWidth <= innerWidth")
