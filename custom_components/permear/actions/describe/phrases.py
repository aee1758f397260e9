"""Names, numbers, lengths of time and any other value, as parts of a sentence."""

from collections.abc import Callable, Iterable, Mapping
from datetime import timedelta
from decimal import Decimal
import re
from typing import Any

from homeassistant.const import WEEKDAYS
from homeassistant.core import HomeAssistant, valid_entity_id
from homeassistant.helpers import (
    area_registry as ar,
    config_validation as cv,
    device_registry as dr,
    entity_registry as er,
    floor_registry as fr,
    label_registry as lr,
)
import probatio

from ...house.entities import Entities
from ...house.places import area_of
from ...util.text import one_line
from ...util.translations import Words
from ..plan import masked
from ..steps import TARGET_KEYS, as_list, is_template
from .catalog import Catalog, Labels, spaced

type Node = dict[str, Any]
"""A copy of a trigger, condition or step. Each key is taken out of it as it is worded."""

NUMBER = re.compile(r"-?(?:0|[1-9]\d*)(?:\.\d+)?")
KEY = re.compile(r"[a-z][a-z0-9]*(?:_[a-z0-9]+)*")
_UNITS = (("day", 86400), ("hour", 3600), ("minute", 60))
_PUNCTUATION = re.compile(r"[,;:()“”„]")
_CAPITALIZES_NOUNS = ("de", "lb")


class Phrases:
    """The small parts of one description, in one language.

    If it is exact, different things never read the same, whatever that costs in grace.
    """

    def __init__(
        self, hass: HomeAssistant, entities: Entities, words: Words, *, is_exact: bool
    ) -> None:
        self.hass = hass
        self.words = words
        self.is_exact = is_exact
        self.catalog = Catalog(hass, words.language)
        self.capitalizes_nouns = words.language.partition("-")[0] in _CAPITALIZES_NOUNS
        self._entities = entities

    def all(self, texts: Iterable[str]) -> str:
        """List things as "a, b and c"."""
        return self._listed(texts, "and")

    def any(self, texts: Iterable[str]) -> str:
        """List things as "a, b or c"."""
        return self._listed(texts, "or")

    def _listed(self, texts: Iterable[str], joint: str) -> str:
        *first, last = list(texts) or [self.words("value_nothing")]
        return f"{', '.join(first)} {self.words(joint)} {last}" if first else last

    def quoted(self, text: object) -> str:
        """Quote text on one line, so that nothing in it can pass for the sentence around it."""
        closing = self.words("quoted", text="")[-1]
        plain = str(text).replace(closing, closing * 2).replace("\n", "↵")
        return self.words(
            "quoted",
            text="".join(
                c if c.isprintable() or c in "\u200d\xa0" else ascii(c)[1:-1]
                for c in plain
            ),
        )

    def template(self, text: object) -> str:
        """Show a template, and say that it is one."""
        return self.words("value_template", text=self.quoted(str(text).strip()))

    def label(self, text: str) -> str:
        """Fit one of the frontend's labels into the middle of a sentence."""
        if self.capitalizes_nouns or not text[1:2].islower():
            return text
        return text[0].lower() + text[1:]

    def name(self, entity_id: str) -> str:
        """Return what an entity is called."""
        if is_template(entity_id):
            return self.template(entity_id)
        entry = er.async_get(self.hass).async_get(entity_id)
        entity_id = entry.entity_id if entry else entity_id
        name = self._entities.name(entity_id)
        if not self.is_exact:
            return name
        twins = self._entities.namesakes(entity_id)
        is_shared = self._entities.is_shared
        # The household's entity keeps its plain name beside a hidden helper's.
        if not twins or (is_shared(entity_id) and not any(map(is_shared, twins))):
            return self._whole(name)
        for trait in (self._area, self._kind):
            if (mark := trait(entity_id)) and mark not in map(trait, twins):
                return f"{self._whole(name)} ({mark})"
        return f"{self._whole(name)} ({entity_id})"

    def _kind(self, entity_id: str) -> str:
        domain = entity_id.partition(".")[0]
        label = self.catalog.labels(domain, "entity_component", "_").get("name")
        return self.label(label or spaced(domain))

    def _whole(self, name: str) -> str:
        """Quote a name that could be read as several, or as more than a name."""
        joints = {self.words("and"), self.words("or")}
        is_plain = not _PUNCTUATION.search(name) and joints.isdisjoint(name.split())
        return name if is_plain and name.isprintable() else self.quoted(name)

    def _area(self, entity_id: str) -> str | None:
        area = area_of(self.hass, entity_id)
        return self._place_name("area_id", area.id) if area else None

    def targets(self, target: Mapping[str, Any]) -> list[str]:
        """Name the entities, devices, areas, floors and labels of a target."""
        if unknown := target.keys() - set(TARGET_KEYS):
            raise KeyError(unknown)
        return [
            self.name(item)
            if key == "entity_id"
            else self.words(f"target_{key}", name=self._place_name(key, item))
            for key in TARGET_KEYS
            for item in as_list(target.get(key))
        ]

    def _place_name(self, key: str, place_id: str) -> str:
        if key == "device_id":
            return self._device_name(place_id)
        lookups: dict[str, Callable[[str], Any]] = {
            "area_id": ar.async_get(self.hass).async_get_area,
            "floor_id": fr.async_get(self.hass).async_get_floor,
            "label_id": lr.async_get(self.hass).async_get_label,
        }
        place = lookups[key](place_id)
        return self._whole(place.name) if place else self.value(place_id)

    def _device_name(self, device_id: str) -> str:
        registry = dr.async_get(self.hass)
        device = registry.async_get(device_id)
        if not (device and (name := device.name_by_user or device.name)):
            return self.value(device_id)
        is_shared = self.is_exact and any(
            other.id != device_id and (other.name_by_user or other.name) == name
            for other in registry.devices
        )
        name = self._whole(one_line(name))
        return f"{name} ({device_id})" if is_shared else name

    def number(self, value: Any, unit: str = "") -> str:
        """Say a number with its unit, or whatever stands in for one."""
        if isinstance(value, float):
            value = f"{Decimal(repr(value)).normalize():f}"
        if not NUMBER.fullmatch(text := str(value)):
            if self.is_entity(value):
                return self.words("value_of", name=self.name(value))
            return self.value(value)
        text = text.replace(".", self.words("decimal_mark"))
        return f"{text} {unit}".strip()

    def range(self, above: Any, below: Any, unit: str) -> str:
        """Say "above 5 °C", "below 9 °C" or "between 5 °C and 9 °C"."""
        low, high = self.number(above, unit), self.number(below, unit)
        if below is None:
            return self.words("above", value=low)
        if above is None:
            return self.words("below", value=high)
        return self.words("value_between", low=low, high=high)

    def duration(self, value: Any) -> str:
        """Say a length of time without rounding it: "1 hour 30 minutes"."""
        if (period := _period(value)) is None:
            return self.value(value)
        rest, parts = abs(period), []
        for unit, seconds in _UNITS:
            count, rest = divmod(rest, timedelta(seconds=seconds))
            parts += [self._count(count, unit)] if count else []
        if rest or not parts:
            parts.append(self._count(rest.total_seconds(), "second"))
        return ("−" if period < timedelta() else "") + " ".join(parts)

    def _count(self, count: float, unit: str) -> str:
        if count == 1:
            return self.words(f"one_{unit}")
        return self.words(f"{unit}s", count=self.number(count))

    def held(self, text: str, length: Any) -> str:
        """Add for how long something has to last, if it has to."""
        if length is None or _period(length) == timedelta():
            return text
        return self.words("held_for", condition=text, duration=self.duration(length))

    def shifted(self, text: str, offset: Any) -> str:
        """Add an offset to a moment: "sunset + 30 minutes"."""
        if offset is None or _period(offset) == timedelta():
            return text
        length = self.duration(offset)
        return f"{text} − {length[1:]}" if length[0] == "−" else f"{text} + {length}"

    def time(self, value: Any) -> str:
        """Say a time of day, or the entity that gives it."""
        if isinstance(value, dict) and value.keys() <= {"entity_id", "offset"}:
            return self.shifted(self.time(value["entity_id"]), value.get("offset"))
        if isinstance(value, str) and valid_entity_id(value):
            return self.words("value_time_of", name=self.name(value))
        try:
            return f"{cv.time(value):%H:%M:%S}".removesuffix(":00")
        except probatio.Invalid:
            return self.value(value)

    def weekdays(self, days: Any) -> list[str]:
        """Name some days of the week."""
        return [self.words(f"weekday_{WEEKDAYS.index(day)}") for day in as_list(days)]

    def value(self, value: Any) -> str:
        """Say any value. Text is quoted, and a list or a mapping is in brackets."""
        match value:
            case None | bool():
                return self.words(f"value_{str(value).lower()}")
            case int() | float() if abs(value) < float("inf"):
                return self.number(value)
            case {} if value:
                return self.noted("", self.fields(value)).strip()
            case {}:
                return self.words("value_nothing")
            case [_, *_]:
                return f"({', '.join(map(self.value, value))})"
            case []:
                return self.words("value_empty_list")
        if is_template(value):
            return self.template(value)
        # Nobody has checked free text, so it must not become a way to hidden names.
        is_named = self.is_entity(value) and self._entities.is_shared(value)
        return self.name(value) if is_named else self.quoted(value)

    def is_entity(self, value: Any) -> bool:
        """Tell whether a value is the id of an entity."""
        return (
            isinstance(value, str)
            and valid_entity_id(value)
            and self.hass.states.get(value) is not None
        )

    def fields(
        self,
        values: Mapping[str, Any],
        labels: Labels | None = None,
        say_value: Callable[[str, Any], str] | None = None,
    ) -> list[str]:
        """Say each field as "label: value", without the codes."""
        shown = masked(dict(values))
        say_value = say_value or self.field_value
        return [
            "{}: {}".format(
                self.key(key, labels or {}),
                self.words("value_hidden") if value == "***" else say_value(key, value),
            )
            for key, value in shown.items()
        ]

    def field_value(self, key: str, value: Any) -> str:
        """Say a value by what its key means everywhere in Home Assistant."""
        is_place = key in TARGET_KEYS and key != "entity_id"
        if is_place and all(isinstance(i, str) for i in as_list(value)):
            names = self.targets({key: value})
            return names[0] if len(names) == 1 else f"({self.all(names)})"
        return self.value(value)

    def key(self, key: str, labels: Labels) -> str:
        """Return what a field is called."""
        if key in labels:
            return self.label(labels[key])
        own = f"field_{key}"
        text = self.words(own) if own in self.words else spaced(key)
        is_taken = text.casefold() in map(str.casefold, labels.values())
        return text if KEY.fullmatch(key) and not is_taken else self.quoted(key)

    def noted(self, text: str, notes: list[str]) -> str:
        """Add some remarks in brackets."""
        return f"{text} ({', '.join(notes)})" if notes else text


def _period(value: Any) -> timedelta | None:
    try:
        period: timedelta = cv.time_period(value)
    except probatio.Invalid, OverflowError, ValueError:
        return None
    return period
