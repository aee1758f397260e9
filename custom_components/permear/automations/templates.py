"""Which entities a template reads, found without rendering it."""

from collections.abc import Iterator

from homeassistant.core import HomeAssistant
from homeassistant.helpers.template import TemplateEnvironment
from jinja2 import TemplateSyntaxError, defaults, nodes

from ..errors import Phrase
from .normalize import brief, invalid

UNKNOWN = ""
"""Stands for a read that could reach any entity."""
TRIGGERING = "trigger entity"
"""Stands for `trigger.entity_id`."""

_READERS = frozenset(
    {
        "states",
        "is_state",
        "state_attr",
        "is_state_attr",
        "has_value",
        "state_translated",
    }
)
# What is harmless is listed, so that a function which nobody thought of is not.
_HARMLESS = frozenset(
    """
    as_datetime as_local as_timedelta as_timestamp average bool contains float iif int is_number
    log match max median min now ordinal pi regex_match regex_replace regex_search relative_time
    search slugify sqrt strptime time_since time_until timedelta timestamp_custom timestamp_local
    timestamp_utc today_at utcnow multiply add from_json to_json
    """.split()  # noqa: SIM905
).union(defaults.DEFAULT_FILTERS, defaults.DEFAULT_TESTS, defaults.DEFAULT_NAMESPACE)
# These take a filter or a test by its name.
_INDIRECT = frozenset({"map", "select", "reject", "selectattr", "rejectattr"})


class TemplateReader:
    """A finder of the entities in templates, which it parses as Home Assistant does."""

    def __init__(self, hass: HomeAssistant) -> None:
        self._environment = environment = TemplateEnvironment(hass)
        self._unsafe = {
            *environment.globals,
            *environment.filters,
            *environment.tests,
        } - _HARMLESS

    def entities(self, template: str) -> set[str]:
        """Return the ids that a template reads, and `UNKNOWN` if there may be more."""
        try:
            tree = self._environment.parse(template)
            found = set(self._reads(tree))
        except (TemplateSyntaxError, RecursionError) as err:
            raise invalid(Phrase("a template is malformed", brief(err))) from err
        is_redefined = any(
            n.name == "trigger" and n.ctx != "load" for n in tree.find_all(nodes.Name)
        )
        return found | {UNKNOWN} if is_redefined else found

    def _reads(self, node: nodes.Node) -> Iterator[str]:
        children = list(node.iter_child_nodes())
        match node:
            case nodes.Call(node=nodes.Name(name=name), args=[subject, *_]) if (
                name in _READERS
            ):
                yield from _entity_in(subject)
                children.remove(node.node)
            case (
                nodes.Filter(name=name, node=subject)
                | nodes.Test(name=name, node=subject)
            ) if name in _READERS:
                yield from _entity_in(subject)
            case nodes.Getattr(
                node=nodes.Getattr(node=nodes.Name(name="states"), attr=domain),
                attr=name,
            ):
                yield f"{domain}.{name}"
                children = []
            case nodes.Getitem(
                node=nodes.Name(name="states"), arg=nodes.Const(value=str(entity_id))
            ) if "." in entity_id:
                yield entity_id.lower()
                children = []
            case nodes.Filter(
                name="select" | "reject" | "map",
                node=nodes.List(items=items),
                args=[nodes.Const(value=str(reader)), *_],
            ) if reader in _READERS:
                yield from (found for item in items for found in _entity_in(item))
            case _ if self._could_read_anything(node):
                yield UNKNOWN
        for child in children:
            yield from self._reads(child)

    def _could_read_anything(self, node: nodes.Node) -> bool:
        match node:
            case nodes.Filter(name=name, args=arguments) if name in _INDIRECT:
                named = arguments[1:2] if name.endswith("attr") else arguments[:1]
                return bool(node.dyn_args) or any(
                    not isinstance(a, nodes.Const) or a.value in self._unsafe
                    for a in named
                )
            case nodes.Name(name=name):
                return name in self._unsafe and name in self._environment.globals
            case nodes.Filter(name=name) | nodes.Test(name=name):
                return name in self._unsafe
        return isinstance(
            node, nodes.Import | nodes.FromImport | nodes.Include | nodes.Extends
        )


def _entity_in(node: nodes.Node | None) -> Iterator[str]:
    match node:
        case nodes.Const(value=str(entity_id)) if entity_id.lower() != TRIGGERING:
            yield entity_id.lower()
        case nodes.Getattr(node=nodes.Name(name="trigger"), attr="entity_id"):
            yield TRIGGERING
        case _:
            yield UNKNOWN
