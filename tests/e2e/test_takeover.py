"""A real Home Assistant boots on what PERMEAR 9 left, and is killed halfway."""

import json

from demo.waiting import wait_for
from tests.helpers import version_9


def leave_entry(folder):
    """Add its entry, and the sensor that holds our health sensor's id."""

    def add(key, kind, item):
        file = folder / ".storage" / key
        stored = json.loads(file.read_text())
        stored["data"][kind].append(stored["data"][kind][-1] | item)
        file.write_text(json.dumps(stored))

    entry = {"domain": "permear", "entry_id": "old", "title": "PERMEAR"}
    entry |= {"version": 2, "minor_version": 1, "unique_id": None, "subentries": []}
    entry |= {"data": version_9.DATA, "options": version_9.OPTIONS}
    add("core.config_entries", "entries", entry | {"disabled_by": None})
    for key in version_9.SENSORS:
        sensor = {"entity_id": f"sensor.permear_{key}", "unique_id": f"permear_{key}"}
        sensor |= {"id": key, "platform": "permear", "config_entry_id": "old"}
        sensor |= {"device_id": None, "disabled_by": None}
        add("core.entity_registry", "entities", sensor)


async def test_it_comes_over_whole(home):
    await home.process.stop()
    folder = home.folder / "memory"
    boxes = [version_9.row(f"Box {n} is in the attic") for n in range(400)]
    version_9.write_folder(folder, rows=[*boxes, *version_9.ROWS])
    before = version_9.database_files(folder)
    leave_entry(home.folder)

    def count():
        return len([f for f in folder.glob("*.md") if f.name != "MEMORY.md"])

    async def begun():
        return count() > 0

    async def told():
        issues = (await home.api.ws("repairs/list_issues"))["issues"]
        return [issue for issue in issues if issue["issue_id"] == "taken_over"]

    await home.process.start()
    await wait_for(begun, "the first memory", within=120)
    await home.process.kill()
    assert count() < len(boxes)
    await home.start()
    await wait_for(told, "the notice", within=120)

    assert count() == len(boxes) + len(version_9.LASTING)
    assert version_9.database_files(folder) == before
    lists = (await told())[0]["translation_placeholders"]
    assert not home.process.complaints()
    assert f": {count()}" in lists["came"]
    assert "used them: 5" in lists["left"]
    assert "background model" in lists["came"]
    states = {s["entity_id"]: s["state"] for s in await home.api.get("/api/states")}
    assert states["sensor.permear_health"] != "unavailable"
    assert states["sensor.permear_tasks"] == "1"
    assert not {"sensor.permear_health_2", "sensor.permear_config"} & states.keys()
