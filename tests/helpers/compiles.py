"""A week of journal, and what a model proposes about it."""

from datetime import timedelta
import json
from pathlib import Path

from homeassistant.util import dt as dt_util

from tests.helpers.agent import cite


def propose(model, *changes):
    """Answer with (kind, text, words of the journal lines to cite)."""
    model.answers["compile"] = lambda prompt: {
        "changes": [
            {"kind": k, "text": text, "evidence": cite(prompt, words)}
            for k, text, words in changes
        ]
    }


def write_days(home, events_of, days=range(23, 29)):
    for day in days:
        text = json.dumps({"date": f"2027-02-{day}", "events": events_of(day)})
        home.write(f"daily/day{day}.json", text)


async def as_if_also_last_week(home):
    """Have the compile find the journal's routines, and date that a week back."""
    await home.cycle("compile")
    for file in Path(home.hass.config.path(".storage/permear/routines")).glob("*.json"):
        record = json.loads(file.read_text())
        week = record["data"]
        week["id"] = f"{week['id']}0"
        week["time"] = (dt_util.utcnow() - timedelta(days=7)).isoformat()
        file.with_stem(week["id"]).write_text(json.dumps(record))
        file.unlink()
    await home.restart()
