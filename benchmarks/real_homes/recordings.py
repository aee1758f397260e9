"""Reads the recorded rooms and flats into a fortnight."""

from collections import defaultdict
import csv
from datetime import datetime, time
from pathlib import Path
from random import Random
import re

from .timeline import DAY, DOOR, END, HUMIDITY, READ_EVERY, TEMPERATURE, Fortnight

_OUTSIDE = ("North wall", "Outdoor")
_AREA = re.compile(r"Living room|Butlers Pantry|\S+")
# What each of a flat's sensors would be in Home Assistant. The first that fits decides.
_KINDS = (
    ("faucet|Flush|Telephone", None),
    ("Light|Lamp", "light"),
    ("TV|Stereo", "media_player"),
    ("Toaster|disposal|Fan|Burner|Coffee", "switch"),
    ("", "binary_sensor"),
)


def _rows(file: Path) -> list[dict[str, str]]:
    with file.open(encoding="utf-8", newline="") as lines:
        return list(csv.DictReader(lines))


def add_rooms(home: Fortnight, file: Path, chance: Random) -> None:
    """Add the thermometers and hygrometers, from any day of the recording on."""
    rows, count = _rows(file), END // READ_EVERY
    first = chance.randrange(0, len(rows) - count, DAY // READ_EVERY)
    for column in list(rows[0])[1:]:
        place, _, kind = column.rpartition(" ")
        states = {
            n * READ_EVERY: float(row[column])
            for n, row in enumerate(rows[first : first + count])
        }
        area = None if place in _OUTSIDE else place
        attributes = TEMPERATURE if kind == "temperature" else HUMIDITY
        home.add(
            "sensor", column, states, attributes, area=area, device=f"{place} sensor"
        )
        if area and kind == "temperature":
            home.rooms.append(place)


def add_flat(home: Fortnight, file: Path) -> None:
    """Add a flat's doors, cupboards and appliances. Its lights and TVs vanish when they are off."""
    rows, spans = _rows(file), defaultdict(list)
    midnight = datetime.combine(datetime.fromisoformat(rows[0]["start"]), time())
    for row in rows:
        start, end = (
            (datetime.fromisoformat(row[k]) - midnight).total_seconds() / 60
            for k in ("start", "end")
        )
        spans[row["sensor"]].append((start, max(end, start + 0.02)))
    for name, times in spans.items():
        if domain := next(domain for words, domain in _KINDS if re.search(words, name)):
            off = "unavailable" if domain in ("light", "media_player") else "off"
            area = (match := _AREA.match(name)) and match[0]
            thing = home.add(
                domain,
                name,
                {0: off},
                DOOR if domain == "binary_sensor" else {},
                area=area,
            )
            for start, end in times:
                thing.hold("on", start, end)
