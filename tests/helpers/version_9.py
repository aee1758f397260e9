"""What PERMEAR 9 leaves behind."""

from contextlib import closing
import json
from pathlib import Path
import shutil
import sqlite3
import tempfile

DATABASE = "permear_memory.db"
SENSORS = ("attention", "health", "config", "daily_memory", "household_data")
DATA = {
    "conversation": "conversation.old",
    "conversation_fallback": "conversation.spare",
    "data": "ai_task.first",
    "data_fallback": "ai_task.spare",
    "telegram_chat_id": "-4242",
}
OPTIONS = {
    "data": "ai_task.second",
    "sensitivity": "quiet",
    "heartbeat_start": "08:30",
    "heartbeat_end": "19:00:00",
    "sleep_time": "21:30",
    "systems_time": "00:20",
    "agent_name": "Jarbas",
}
_SCHEMA = """
PRAGMA journal_mode = WAL;
PRAGMA user_version = 1;
CREATE TABLE memory_items (id INTEGER PRIMARY KEY, content, kind, tier, subject, key,
    first_seen, last_seen, mention_count, source, metadata);
CREATE TABLE event_log (id INTEGER PRIMARY KEY, ts, entity_id, detalhe, metadata);
"""


def row(content, **columns):
    if isinstance(columns.get("metadata"), dict):
        columns["metadata"] = json.dumps(columns["metadata"])
    return {
        "content": content,
        "kind": "observation",
        "tier": "stable",
        "key": None,
        "first_seen": "2026-07-01T09:30:00.123456",
        "last_seen": "2026-11-05T20:00:00",
        "source": "daily",
        "metadata": None,
    } | columns


def mute(content, tier="ephemeral", **metadata):
    metadata = {"restriction": True} | metadata
    return row(content, kind="behavior_rule", tier=tier, metadata=metadata)


LASTING = ["The dog is called Pipoca", "Ana waters the orchids", "O café é às sete"]
ROWS = [
    row(LASTING[0]),
    row(LASTING[1], kind="pattern", tier="active", metadata="{not json"),
    row("It rained at noon", tier="ephemeral"),
    row("The old car is blue", tier="faded"),
    row("Pulse", source="heartbeat"),
    row("Door opened", key="event:binary_sensor.door"),
    mute("No alerts about the shed", entity_id="binary_sensor.shed"),
    mute("dishwasher"),
    mute("washing machine", tier="faded"),
    row("Replace the filter", source="systems", metadata={"insight_type": "pending"}),
    row("Dim at ten", metadata={"insight_type": "suggestion", "rejected": True}),
    row(LASTING[2]),
]
RULES = [
    {
        "id": "a1",
        "alias": "Pills",
        "trigger": {"at": "07:30:00"},
        "condition": None,
        "message": "Take the pills",
    }
]


def write_database(folder, rows=ROWS):
    """Leave it as a kill does: its last row is only in the write-ahead log."""
    folder.mkdir(parents=True, exist_ok=True)
    with (
        tempfile.TemporaryDirectory() as live,
        closing(sqlite3.connect(Path(live, DATABASE), autocommit=True)) as database,
    ):
        database.executescript(_SCHEMA)
        for item in rows:
            if item is rows[-1]:
                database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
            database.execute(
                "INSERT INTO memory_items (content, kind, tier, key, first_seen,"
                " last_seen, source, metadata) VALUES (:content, :kind, :tier, :key,"
                " :first_seen, :last_seen, :source, :metadata)",
                item,
            )
        for name in (DATABASE, f"{DATABASE}-wal"):
            shutil.copy(Path(live, name), folder)


def write_folder(folder, rows=ROWS, rules=RULES, listed=()):
    write_database(folder, rows)
    (folder / "standing_rules.json").write_text(json.dumps(rules))
    entities = [{"entity_id": entity_id, "monitor": True} for entity_id in listed]
    (folder / "monitored_entities.json").write_text(
        json.dumps({"source": "entity_registry", "entities": entities})
    )


def database_files(folder):
    return {file.name: file.read_bytes() for file in folder.glob(f"{DATABASE}*")}
