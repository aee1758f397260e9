"""Compares the alerts with the labels, by the names in their text alone."""

from dataclasses import dataclass, field

from .play import Record
from .week import DAY, HOUR, Incident, Week

_SECOND = 1 / 60
# What lasted until a look is still true news at that look.
_GRACE_MINUTES = 1


@dataclass
class Score:
    """A message is right only if every line of it is a real, new incident."""

    told: dict[Incident, float] = field(default_factory=dict)
    """Minutes from each incident's start to its message."""
    right: list[float] = field(default_factory=list)
    """When each right message went out."""
    repeats: list[str] = field(default_factory=list)
    false: list[str] = field(default_factory=list)

    def in_time(self, incident: Incident) -> bool:
        """Tell whether an incident was told, and a critical one at once."""
        delay = self.told.get(incident)
        return delay is not None and (not incident.critical or delay <= _SECOND)


def moment(minute: float) -> str:
    """Name a minute of the week."""
    day, rest = divmod(int(minute), DAY)
    return f"day {day + 1} {rest // HOUR:02}:{rest % HOUR:02}"


def score(week: Week, record: Record) -> Score:
    """Judge each line of each alert."""
    result = Score()
    for minute, message in record.alerts:
        wrong = len(result.repeats) + len(result.false)
        for line in message.splitlines():
            named = [
                incident
                for incident in week.incidents
                if incident.name in line
                and incident.start - _SECOND <= minute <= incident.end + _GRACE_MINUTES
            ]
            if new := [incident for incident in named if incident not in result.told]:
                result.told |= {incident: minute - incident.start for incident in new}
            else:
                faults = result.repeats if named else result.false
                faults.append(f"{moment(minute)} {line}")
        if wrong == len(result.repeats) + len(result.false):
            result.right.append(minute)
    return result
