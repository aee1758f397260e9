"""Home Assistant's frontend in the system's Chromium, already signed in."""

from contextlib import asynccontextmanager
import json
import os
import shutil

from playwright.async_api import async_playwright, expect

from demo.config_folder import HOST

# Generous, because a loaded machine takes seconds to draw the frontend.
_WAIT_MS = 30_000
_DESKTOP = {"viewport": {"width": 1280, "height": 800}}
_PHONE = {
    "viewport": {"width": 390, "height": 844},
    "device_scale_factor": 2,
    "is_mobile": True,
    "has_touch": True,
}


def find_chromium():
    names = (os.environ.get("PERMEAR_CHROMIUM", ""), "chromium", "chromium-browser")
    return next(filter(None, map(shutil.which, (*names, "google-chrome"))), None)


class Tab:
    """A Playwright `page`, with the console errors and uncaught errors it has had."""

    def __init__(self, page, screenshots):
        self.page = page
        self.errors = []
        self._screenshots = screenshots
        page.on("console", self._on_console)
        page.on("pageerror", self._on_page_error)

    async def goto(self, path):
        """Load a path and wait until the frontend has replaced its launch screen."""
        await self.page.goto(path)
        await self.page.locator("home-assistant-main").wait_for(state="attached")
        await self.page.locator("#ha-launch-screen").wait_for(state="detached")

    async def screenshot(self, name):
        path = self._screenshots / f"{name}.png"
        await self.page.screenshot(path=path, animations="disabled")
        return path

    def _on_console(self, message):
        if message.type == "error":
            self.errors.append(f"{message.text} ({message.location['url']})")

    def _on_page_error(self, error):
        self.errors.append(error.stack or error.message)


class Browser:
    def __init__(self, chromium, owner, screenshots):
        self._chromium = chromium
        self._owner = owner
        self._screenshots = screenshots

    async def open(self, path, *, user=None, phone=False, dark=False, language="en"):
        """Open a path in a fresh profile, as the owner or as `home.add_user`'s user."""
        user = user or self._owner
        context = await self._chromium.new_context(
            **(_PHONE if phone else _DESKTOP),
            base_url=user.url,
            color_scheme="dark" if dark else "light",
            locale=language,
            timezone_id=(await user.get("/api/config"))["time_zone"],
            service_workers="block",
            storage_state=_signed_in(user, language),
        )
        context.set_default_timeout(_WAIT_MS)
        tab = Tab(await context.new_page(), self._screenshots)
        await tab.goto(path)
        return tab


@asynccontextmanager
async def run_browser(executable, owner, screenshots):
    expect.set_options(timeout=_WAIT_MS)
    async with async_playwright() as playwright:
        chromium = await playwright.chromium.launch(
            executable_path=executable,
            # Keeps the browser at home where there are no network namespaces.
            args=[f"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE {HOST}"],
        )
        try:
            yield Browser(chromium, owner, screenshots)
        finally:
            await chromium.close()


def _signed_in(user, language):
    """What the frontend would have stored after a login. It refreshes the token."""
    tokens = {
        "hassUrl": user.url,
        "clientId": user.client_id,
        "access_token": user.token,
        "refresh_token": user.refresh_token,
        "expires": 0,
    }
    stored = {"hassTokens": tokens, "selectedLanguage": language}
    items = [{"name": key, "value": json.dumps(value)} for key, value in stored.items()]
    return {"cookies": [], "origins": [{"origin": user.url, "localStorage": items}]}
