"""Whatever a family does, in any order, nobody loses data or learns another's secret."""

from contextlib import suppress
import random
import re

from homeassistant.exceptions import ServiceValidationError
import pytest

from tests.helpers.files import files_with

NAMES = ("coffee", "gift", "plan")
STEPS = (
    *("save", "edit", "delete", "restore", "talk", "remind", "cancel", "mute") * 3,
    *("note", "unmute", "wait", "restart", "brief"),
    "lose_account",
)
WORD = re.compile(r"zq[a-z]{3}")


class Family:
    """Every piece of data has a word of its own, by which it is followed."""

    def __init__(self, home, clock, model, seed):
        self.home, self.clock, self.model = home, clock, model
        self.random = random.Random(seed)
        self.users = {"admin": home.ann, "user": home.bob, "guest": None}
        self.satellite = home.add_satellite()
        self.owners = {}
        self.said_alone = set()
        self.tasks = {}
        self.said = {who: [] for who in self.users}

    def word(self, owner):
        count = len(self.owners)
        word = "zq" + "".join(chr(97 + count // 26**n % 26) for n in range(3))
        self.owners[word] = owner if self.users.get(owner) else None
        if len(self.users) == 2:  # One resident, and the guest.
            self.said_alone.add(word)
        return word

    async def ask(self, who, *calls, text="Hello"):
        device = None if self.users[who] else self.satellite
        turn = await self.home.say(text, *calls, user=self.users[who], device_id=device)
        self.said[who].append(f"{turn.prompt} {turn.results}")
        return [result.data for result in turn.results]

    async def holdings(self, who):
        """Return the words of all that someone has now."""
        *memories, tasks, alerts = await self.ask(
            who,
            *(("memory_read", {"name": name}) for name in NAMES),
            *(("status", {"topic": topic}) for topic in ("tasks", "alerts")),
        )
        folder = self.home.folder
        user = self.users[who]
        files = [*folder.glob("*.md"), *folder.glob(f"private/{user and user.id}/*")]
        await self.home.entry.runtime_data.journal.async_flush()
        journal = [
            entry
            for file in folder.glob("daily/*.json")
            for section in ("events", "interactions")
            for entry in self.home.read(f"daily/{file.name}")[section]
            if entry.get("private") in (None, user and user.id)
        ]
        texts = [file.read_text() for file in files if file.name != "MEMORY.md"]
        # A private namesake hides the household's earlier texts, which are not gone.
        memories = [memory | {"earlier": None} for memory in memories]
        held = [memories, texts, journal, tasks["items"], alerts["mutes"]]
        return set(WORD.findall(str(held)))

    async def content(self, who, name):
        (memory,) = await self.ask(who, ("memory_read", {"name": name}))
        return set(WORD.findall(str(memory)))

    # Each step returns the words of the data that it names.

    async def save(self, who):
        name, private = self.random.choice(NAMES), self.random.random() < 0.5
        if private and not self.users[who]:
            word = self.word(None)
            self.owners[word] = "nobody"
            content = f"Bob likes {word}"
            save = ("memory_save", {"content": content, "private": True})
            await self.ask(who, save, text=content)
            self.said[who].pop()
            return set()
        user = self.users[who]
        file = (
            self.home.folder / (f"private/{user.id}" if private else "") / f"{name}.md"
        )
        named = set(WORD.findall(file.read_text())) if file.exists() else set()
        content = f"Bob likes {self.word(who if private else None)}"
        fields = {"name": name, "content": content, "private": private}
        await self.ask(who, ("memory_save", fields))
        return named

    async def edit(self, who):
        name = self.random.choice(NAMES)
        if named := await self.content(who, name):
            content = f"Bob likes {self.word(self.owners[min(named)])}"
            await self.ask(who, ("memory_save", {"name": name, "content": content}))
        return named

    async def delete(self, who):
        named = await self.content(who, name := self.random.choice(NAMES))
        await self.ask(who, ("memory_delete", {"name": name}))
        return named

    async def restore(self, who):
        name = self.random.choice(NAMES)
        named = await self.content(who, name) | await self.content("guest", name)
        if self.users[who]:
            with suppress(ServiceValidationError):
                await self.home.call("memory_restore", self.users[who], name=name)
        return named

    async def talk(self, who):
        await self.ask(who, text=f"I hear that Bob likes {self.word(who)}")

    async def note(self, _):
        await self.home.call("journal_add", text=f"Bob likes {self.word(None)}")

    async def remind(self, who):
        word = self.word(who)
        fields = {"delay_seconds": 3000, "message": f"Bob likes {word}"}
        (task,) = await self.ask(who, ("task_schedule", fields))
        self.tasks[task["id"]] = word

    async def cancel(self, who):
        task_id = self.random.choice([*self.tasks, "999"])
        await self.ask(who, ("task_cancel", {"id": task_id}))
        word = self.tasks.get(task_id)
        return {word} if word and self.owners[word] in (None, who) else set()

    async def mute(self, who):
        await self.ask(who, ("alert_mute", {"topic": self.word(who)}))

    async def unmute(self, who):
        topic = self.random.choice([*self.owners, "nothing"])
        await self.ask(who, ("alert_mute", {"topic": topic, "enabled": False}))
        self.said[who].pop()  # The answer may quote the topic that was just given.
        return {topic} if self.owners.get(topic) in (None, who) else set()

    async def wait(self, _):
        await self.clock.tick(hours=1)
        return set(self.tasks.values())

    async def restart(self, _):
        await self.home.restart()

    async def brief(self, _):
        await self.home.cycle("briefing")

    async def lose_account(self, who):
        if user := self.users[who]:
            mine = await self.holdings(who)
            user.is_owner = False  # Home Assistant keeps its owner.
            await self.home.hass.auth.async_remove_user(user)
            del self.users[who]
            assert all(files_with(self.home, word) for word in mine)

    def check_secrets(self):
        home = self.home
        public = [
            home.hass.states.async_all(),
            home.messages,
            home.notifications,
            home.repairs(),
            self.model.prompts("briefing"),
        ]
        for who, outputs in (*self.said.items(), ("everyone", public)):
            for word in set(WORD.findall(str(outputs))) - self.said_alone:
                assert self.owners[word] in (None, who), f"{who} got {word}"


@pytest.mark.parametrize("seed", range(6))
async def test_nothing_goes_unnamed_and_nothing_leaks(clock, home, model, seed):
    family = Family(home, clock, model, seed)
    before, story = {}, []
    for _ in range(40):
        who = family.random.choice(list(family.users))
        story.append((who, step := family.random.choice(STEPS)))
        named = await getattr(family, step)(who) or set()
        await home.settle()
        after = {who: await family.holdings(who) for who in family.users}
        for person, words in after.items():
            assert before.get(person, set()) - words <= named, (person, story[::-1])
        family.check_secrets()
        before = after
    assert len(family.owners) > 5
