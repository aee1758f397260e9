"""A stand-in for the push server behind the companion apps, on a loopback port."""

import asyncio

from aiohttp import web

_HOST = "127.0.0.1"


class Phone:
    """One phone. Set `trouble` to "offline", "hanging" or an HTTP status."""

    def __init__(self, name, url, *, is_apple):
        self.trouble = None
        self.tries = []
        self.pushes = []
        self.shown = {}
        """What its screen holds, by tag."""
        self.registration = {
            "app_id": "io.homeassistant.companion",
            "app_name": "Home Assistant",
            "app_version": "2027.1",
            "app_data": {"push_token": name, "push_url": url},
            "device_id": name,
            "device_name": name,
            "manufacturer": "Apple" if is_apple else "Google",
            "model": "Phone",
            "os_name": "iOS" if is_apple else "Android",
            "os_version": "19",
            "supports_encryption": False,
        }

    @property
    def texts(self):
        """Every text that has arrived, oldest first."""
        return [push["message"] for push in self.pushes]

    @property
    def screen(self):
        return [push["message"] for push in self.shown.values()]

    def take(self, push):
        tag = push.get("data", {}).get("tag") or object()
        self.shown.pop(tag, None)
        if push["message"] != "clear_notification":
            self.shown[tag] = push
            self.pushes.append(push)


class PushServer:
    """Serves on a free port for the length of an `async with`."""

    def __init__(self):
        self._phones = {}
        self._closing = asyncio.Event()
        app = web.Application()
        app.router.add_post("/push", self._handle)
        self._runner = web.AppRunner(app, access_log=None, handler_cancellation=True)

    async def __aenter__(self):
        await self._runner.setup()
        await web.TCPSite(self._runner, _HOST, 0).start()
        return self

    async def __aexit__(self, *_):
        self._closing.set()
        await self._runner.cleanup()

    def add_phone(self, name, *, is_apple=False):
        url = f"http://{_HOST}:{self._runner.addresses[0][1]}/push"
        self._phones[name] = Phone(name, url, is_apple=is_apple)
        return self._phones[name]

    async def _handle(self, request):
        push = await request.json()
        phone = self._phones[push["push_token"]]
        phone.tries.append(push)
        if phone.trouble is None:
            phone.take(push)
        elif phone.trouble == "offline":
            request.transport.abort()
        elif phone.trouble == "hanging":
            # The worst kind: the push gets through, and the answer does not.
            phone.take(push)
            await self._closing.wait()
        status = phone.trouble if isinstance(phone.trouble, int) else 201
        response = web.json_response({}, status=status)
        # A jump of a test's clock would expire a kept connection just as it is reused.
        response.force_close()
        return response
