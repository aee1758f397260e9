"""With no recorder, only the present state is known."""

import pytest


@pytest.fixture(autouse=True)
def recorder_first():
    """Leave the recorder out."""


async def test_the_answer_covers_the_time_since_the_last_change(clock, home):
    home.put("light.porch", "on")
    await clock.tick(hours=1)
    answer = await home.call("entity_history", target="porch", period="today")
    assert (answer["seconds"], answer["complete"]) == (3600, False)
    assert answer["covers"]["start"] == "2027-03-01T18:00:00+01:00"
