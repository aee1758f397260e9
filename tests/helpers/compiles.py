"""A week of journal, and what a model proposes about it."""

import json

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
