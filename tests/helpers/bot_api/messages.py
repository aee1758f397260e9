"""What is said in a chat, and how the Bot API spells it."""

from dataclasses import dataclass, field
import re

from tests.helpers.bot_api.chats import Group, User
from tests.helpers.bot_api.limits import utf16_length

_ENTITIES = re.compile(
    r"(?<![\w/])(?:(?P<bot_command>/\w{1,64}(?:@\w{3,32})?)(?![\w/])"
    r"|(?P<mention>@\w{4,32})\b)",
    re.ASCII,
)
_FILE = {"file_id": "file", "file_unique_id": "unique", "file_size": 2048}
_SQUARE = {"width": 512, "height": 512}
ATTACHMENTS = {
    "document": _FILE | {"file_name": "letter.pdf", "mime_type": "application/pdf"},
    "photo": _FILE | _SQUARE,
    "sticker": _FILE
    | _SQUARE
    | {"type": "regular", "is_animated": False, "is_video": False},
    "voice": _FILE | {"duration": 3, "mime_type": "audio/ogg"},
}


@dataclass
class Message:
    id: int
    chat: User | Group
    sender: User
    date: int
    text: str | None  # as a reader sees it, without markup
    raw: str | None = None
    parse_mode: str | None = None
    keyboard: list[list[dict]] = field(default_factory=list)
    thread: int | None = None
    reply_to: Message | None = None
    silent: bool = False
    attachment: str | None = None
    file: dict = field(default_factory=dict)  # what differs from its kind's usual one
    edit_date: int | None = None
    edits: list[Message] = field(default_factory=list)  # earlier versions, oldest first

    @property
    def buttons(self):
        """Each label with its callback data or URL, in reading order."""
        return {
            button["text"]: button.get("callback_data") or button["url"]
            for row in self.keyboard
            for button in row
        }

    @property
    def in_topic(self):
        return isinstance(self.chat, Group) and self.thread in self.chat.topics

    def as_json(self, *, nested=False):
        body = {
            "message_id": self.id,
            "chat": self.chat.as_chat(),
            "from": self.sender.as_sender(),
            "date": self.date,
            "edit_date": self.edit_date,
            "message_thread_id": self.thread,
            "is_topic_message": self.in_topic,
            "reply_markup": self.keyboard and {"inline_keyboard": self.keyboard},
            "reply_to_message": None if nested else self._replied_to(),
        }
        if self.attachment:
            file = ATTACHMENTS[self.attachment] | self.file
            body |= {
                self.attachment: [file] if self.attachment == "photo" else file,
                "caption": self.text,
            }
        else:
            body |= {"text": self.text, "entities": _entities(self.text)}
        return {key: value for key, value in body.items() if value}

    def _replied_to(self):
        if self.reply_to:
            return self.reply_to.as_json(nested=True)
        if not self.in_topic:
            return None
        # Telegram makes every other message in a topic a reply to the topic's creation.
        return {
            "message_id": self.thread,
            "chat": self.chat.as_chat(),
            "date": self.date,
            "forum_topic_created": {"name": f"Topic {self.thread}", "icon_color": 0},
        }


@dataclass
class Press:
    """A button press. `answer` is None until the bot answers it."""

    id: str
    user: User
    data: str
    answer: str | None = None
    alert: bool = False


@dataclass(frozen=True)
class Action:
    chat: User | Group
    action: str
    thread: int | None


def _entities(text):
    return [
        {
            "type": match.lastgroup,
            "offset": utf16_length(text[: match.start()]),
            "length": len(match[0]),
        }
        for match in _ENTITIES.finditer(text)
    ]
