"""The HTTP side: one loopback port for any number of bots."""

from aiohttp import web

from tests.helpers.bot_api.account import Account
from tests.helpers.bot_api.bot import Bot
from tests.helpers.bot_api.chats import User
from tests.helpers.bot_api.errors import ApiError
from tests.helpers.bot_api.methods import METHODS

_HOST = "127.0.0.1"
_FIRST_BOT_ID = 5001


class BotApi:
    """Serves on a free port for the length of an `async with`."""

    def __init__(self):
        self._accounts = {}
        self._down = False
        app = web.Application()
        app.router.add_post("/bot{token}/{method}", self._handle)
        app.router.add_get("/file/bot{token}/files/{id}", self._download)
        # Cancellation ends the long poll of a client that has gone.
        self._runner = web.AppRunner(app, access_log=None, handler_cancellation=True)

    async def __aenter__(self):
        await self._runner.setup()
        await web.TCPSite(self._runner, _HOST, 0).start()
        return self

    async def __aexit__(self, *_):
        self.down = True
        await self._runner.cleanup()

    @property
    def url(self):
        return f"http://{_HOST}:{self._runner.addresses[0][1]}"

    @property
    def down(self):
        """While true, every request gets a 502, open long polls included."""
        return self._down

    @down.setter
    def down(self, down):
        self._down = down
        for account in self._accounts.values():
            account.news.set()

    def add_bot(self, username="house_bot"):
        bot_id = _FIRST_BOT_ID + len(self._accounts)
        name = username.replace("_", " ").capitalize()
        token = f"{bot_id}:stand-in"
        self._accounts[token] = Account(User(bot_id, name, username, is_bot=True))
        return Bot(self._accounts[token], self.url, token)

    async def _handle(self, request):
        try:
            result = await self._call(await request.post(), **request.match_info)
            response = web.json_response({"ok": True, "result": result})
        except ApiError as error:
            response = web.json_response(error.body, status=error.status)
        # A jump of a test's clock would expire a kept connection just as it is reused.
        response.force_close()
        return response

    async def _download(self, request):
        # The library quotes the token here, and aiohttp unquotes it.
        files = self._accounts[request.match_info["token"]].files
        response = web.Response(body=files[request.match_info["id"]])
        response.force_close()
        return response

    async def _call(self, form, token, method):
        self._refuse_if_down()
        if (account := self._accounts.get(token)) is None:
            raise ApiError(401, "Unauthorized")
        try:
            if method not in METHODS:
                raise ApiError(404, "Not Found")
            result = await METHODS[method](account, form)
        except ApiError as error:
            account.refusals.append(f"{method}: {error}")
            raise
        self._refuse_if_down()
        return result

    def _refuse_if_down(self):
        if self._down:
            raise ApiError(502, "Bad Gateway")
