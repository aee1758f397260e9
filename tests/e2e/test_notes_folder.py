"""An upgraded home with a folder of notes, in a real Home Assistant and a browser."""

import json

from demo import flows
from demo.waiting import wait_for


async def test_an_admin_lets_the_notes_be_read(browser, home):
    for number in range(3000):
        file = home.folder / f"memory/Vault/Shelf {number % 200}/Böx {number}.md"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(f"---\ntags: [attic]\n---\nIt holds item{number}.\n")
    await flows.add_entry(home.api, "permear", {"meaning_search": "off"})
    await home.process.stop()
    stored = home.folder / ".storage/core.config_entries"
    entries = json.loads(stored.read_text())
    for entry in entries["data"]["entries"]:
        entry["options"].pop("subfolders", None)
    stored.write_text(json.dumps(entries))
    await home.start()

    async def finds(word):
        found = await home.api.ask("permear.memory_search", query=word)
        return [result["name"] for result in found["results"]]

    assert await finds("item2999") == []
    tab = await browser.open("/config/repairs")
    await tab.page.get_by_role("listitem").filter(has_text="sub-folders").click()
    await tab.page.get_by_text("Vault", exact=True).wait_for()
    await tab.screenshot("subfolders_offer")
    await tab.page.get_by_role("listitem").filter(has_text="Read them").click()

    async def is_answered():
        return not await home.api.repairs("subfolders_offer")

    await wait_for(is_answered, "the answer")
    (entry,) = await home.api.ws("config_entries/get", domain="permear")
    await flows.wait_until_loaded(home.api, entry["entry_id"])
    assert (await finds("item2999"))[0] == "Vault/Shelf 199/Böx 2999"
    file.write_text("It holds a zeppelin.")
    await wait_for(lambda: finds("zeppelin"), "the edit to be noticed", within=5)
    await home.process.stop()
    assert home.process.complaints() == []
