"""What the demo house remembers from before its week: old notes, and a fact that changed."""

from datetime import UTC, datetime, timedelta
import json
from pathlib import Path

# Each with how many days ago it was written.
_NOTES = [
    (12, "Mrs Patel watered the plants while we were away."),
    (45, "The chimney sweep came, and found a jackdaw's nest."),
    (240, "The boiler was serviced. The pressure should stay near 1.5 bar."),
]
_PIANO = [
    (400, "Milo's piano lesson is on Mondays at 16:00."),
    (190, "Milo's piano lesson is on Wednesdays at 15:30."),
    (60, "Milo's piano lesson is on Fridays at 17:00, at Mrs Patel's."),
]


def write_years(folder: Path, now: datetime) -> None:
    """Write the long journal and a memory with earlier versions into a memory folder."""
    files = {}
    for ago, text in _NOTES:
        day = now.date() - timedelta(days=ago)
        events = [{"time": "10:15", "type": "note", "detail": text}]
        files[f"journal/{day.year}/{day}.json"] = json.dumps(
            {"date": str(day), "events": events}
        )
    times = [now.astimezone(UTC) - timedelta(days=ago) for ago, _ in _PIANO]
    paths = [
        f".history/household/piano/{number}_{replaced:%Y%m%dT%H%M%SZ}_past.md"
        for number, replaced in enumerate(times[1:], 1)
    ]
    for path, time, (_, text) in zip([*paths, "piano.md"], times, _PIANO, strict=True):
        saved = time.isoformat(timespec="seconds")
        files[path] = f"---\nname: piano\nsaved_at: {saved}\n---\n\n{text}\n"
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text)
