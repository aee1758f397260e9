"""People and groups. A user also stands for their private chat, as on Telegram."""

from dataclasses import dataclass


@dataclass(frozen=True)
class User:
    id: int
    name: str
    username: str | None = None
    is_bot: bool = False

    def as_sender(self):
        return {
            "id": self.id,
            "first_name": self.name,
            "username": self.username,
            "is_bot": self.is_bot,
        }

    def as_chat(self):
        return {"id": self.id, "type": "private", "first_name": self.name}


@dataclass(frozen=True)
class Group:
    """A supergroup. With topics, given by their thread ids, it is a forum."""

    id: int
    name: str
    topics: tuple[int, ...] = ()

    def as_chat(self):
        return {
            "id": self.id,
            "type": "supergroup",
            "title": self.name,
            "is_forum": bool(self.topics),
        }


ANN = User(1001, "Ann", "ann_at_home")
BOB = User(1002, "Bob")
STRANGER = User(1003, "Sam")
FAMILY = Group(-1002000000001, "Family")
FORUM = Group(-1002000000002, "House", topics=(7, 8))
