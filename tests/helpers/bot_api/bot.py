"""One bot as a test sees it: what people do to it, and what it sent them."""

import asyncio
from collections import Counter
import time

from tests.helpers.bot_api.chats import Group
from tests.helpers.bot_api.messages import ATTACHMENTS, Press

_FIRST_PRESS_ID = 4_000_000_000_000_000_000
_STEP_SECONDS = 0.005


class Bot:
    """Hears everything in its groups, like a bot whose privacy mode is off."""

    def __init__(self, account, url, token):
        self.url = url
        self.token = token
        self.id = account.user.id
        self.username = account.user.username
        self.entry_id = None  # of its `telegram_bot` entry, once installed
        self.actions = account.actions
        self.refusals = account.refusals
        self._account = account
        self._last_update = None
        self._read = Counter()

    def join(self, *chats):
        """Make chats known to Telegram, as their first message also does."""
        self._account.chats.update((chat.id, chat) for chat in chats)

    def say(self, chat, user, text, *, reply_to=None, thread=None, age=0):
        """Send the bot a text, written `age` seconds ago."""
        return self._post(chat, user, text, reply_to, thread, age=age)

    def attach(
        self,
        chat,
        user,
        kind,
        *,
        caption=None,
        reply_to=None,
        thread=None,
        content=None,
    ):
        """Send the bot one of `ATTACHMENTS`. With no content, it cannot be downloaded."""
        assert kind in ATTACHMENTS
        file = {}
        if content is not None:
            file = {
                "file_id": f"file{len(self._account.files)}",
                "file_size": len(content),
            }
            self._account.files[file["file_id"]] = content
        return self._post(
            chat, user, caption, reply_to, thread, attachment=kind, file=file
        )

    def edit(self, message, text):
        """Change a message that a person sent."""
        self._account.revise(message, text=text, raw=text)
        self._deliver(edited_message=message.as_json())

    def press(self, message, label, user):
        """Press a button. Pass one of `message.edits` to press one that has gone."""
        presses = self._account.presses
        press = Press(str(_FIRST_PRESS_ID + len(presses)), user, message.buttons[label])
        presses[press.id] = press
        current = self._account.messages[message.chat.id][message.id]
        self._deliver(
            callback_query={
                "id": press.id,
                "from": user.as_sender(),
                "data": press.data,
                "message": current.as_json(),
                "chat_instance": str(message.chat.id),
            }
        )
        return press

    def deliver_again(self):
        """Repeat the latest update, as Telegram does when it was not confirmed."""
        self._account.queue(self._last_update)

    def throttle(self, sends=1, *, retry_after=1):
        """Answer the next sends and edits with 429."""
        self._account.throttled += [retry_after] * sends

    def sent(self, chat):
        """The bot's messages in a chat, oldest first, as they now stand."""
        messages = self._account.messages[chat.id].values()
        return [message for message in messages if message.sender.id == self.id]

    async def next_message(self, chat, *, within=10):
        """The bot's oldest message in a chat that this has not returned yet."""
        await self.until(
            lambda: len(self.sent(chat)) > self._read[chat.id],
            f"a message to {chat.name}",
            within=within,
        )
        self._read[chat.id] += 1
        return self.sent(chat)[self._read[chat.id] - 1]

    async def answer_to(self, press, *, within=10):
        await self.until(
            lambda: press.answer is not None, f"{press.data}'s answer", within=within
        )
        return press.answer

    async def delivered(self, *, within=10):
        """Wait until Home Assistant has fetched and confirmed every update."""
        await self.until(
            lambda: not self._account.updates, "updates to be fetched", within=within
        )

    async def until(self, condition, what="a condition", *, within=10):
        """Wait in real time: a stopped clock stops asyncio's timers too."""
        for _ in range(round(within / _STEP_SECONDS) + 1):
            if condition():
                return
            await asyncio.to_thread(time.sleep, _STEP_SECONDS)
        raise TimeoutError(f"Waited {within:g} s for {what}. Refused: {self.refusals}")

    def _post(self, chat, user, text, reply_to, thread, **fields):
        if reply_to and thread is None and isinstance(chat, Group):
            # Outside forums, a reply starts a thread named after the first message.
            thread = reply_to.thread or (None if chat.topics else reply_to.id)
        message = self._account.post(
            chat, user, text, raw=text, reply_to=reply_to, thread=thread, **fields
        )
        self._deliver(message=message.as_json())
        return message

    def _deliver(self, **update):
        self._last_update = update
        self._account.queue(update)
