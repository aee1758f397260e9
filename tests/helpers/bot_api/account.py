"""All that Telegram keeps for one bot: its chats, messages and waiting updates."""

import asyncio
from collections import defaultdict
from dataclasses import replace
from itertools import count
import time

from tests.helpers.bot_api.messages import Message

# Lower ids are left for the messages that created a forum's topics.
_FIRST_MESSAGE_ID = 100


class Account:
    def __init__(self, user):
        self.user = user
        self.chats = {}
        self.messages = defaultdict(dict)  # by chat id, then message id
        self.presses = {}
        self.files = {}
        self.actions = []
        self.refusals = []
        self.throttled = []  # the retry_after of each 429 still to give
        self.updates = []
        self.news = asyncio.Event()
        self._update_ids = count(1)

    def post(self, chat, sender, text, *, age=0, **fields):
        self.chats[chat.id] = chat
        # Ids repeat from one chat to the next, as they do on Telegram.
        message_id = _FIRST_MESSAGE_ID + len(self.messages[chat.id])
        date = int(time.time() - age)
        message = Message(message_id, chat, sender, date, text, **fields)
        self.messages[chat.id][message_id] = message
        return message

    def revise(self, message, **fields):
        message.edits.append(replace(message, edits=[]))
        vars(message).update(fields, edit_date=int(time.time()))

    def queue(self, update):
        self.updates.append(update | {"update_id": next(self._update_ids)})
        self.news.set()
