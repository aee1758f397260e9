"""`scripts/demo --check`, run as a user runs it."""

import asyncio
from contextlib import suppress
import os
from pathlib import Path
import signal
import sys

import pytest

from demo import isolation

SCRIPT = Path(__file__).parents[2] / "scripts" / "demo"


async def check(*arguments):
    # Without the marker, the demo has to make its own namespace.
    env = {key: value for key, value in os.environ.items() if key != isolation.MARKER}
    demo = await asyncio.create_subprocess_exec(
        SCRIPT,
        "--check",
        *arguments,
        env=env,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.STDOUT,
    )
    try:
        output, _ = await demo.communicate()
    finally:
        if demo.returncode is None:
            demo.terminate()
    return demo.returncode, output.decode()


async def test_the_check_passes_and_labels_the_stand_in():
    code, output = await check()

    assert code == 0, output
    assert "scripted stand-in" in output
    assert "Assist: The spare key is under the blue pot." in output
    assert "Notification: Reminder: stretch" in output
    assert "Spot" in output.partition("the model server received")[2]


async def test_the_check_passes_on_a_model_that_only_claims_to_remember(model):
    model.script("I will remember that.", "Your dog's name is Spot.")

    code, output = await check("--ollama", model.url)

    assert code == 0, output


async def test_the_check_fails_on_a_model_that_refuses_and_then_guesses(model):
    model.script("Sorry, I cannot store that.", "Your dog's name is Spot.")

    code, output = await check("--ollama", model.url)

    assert code == 1, output
    assert "Agent: Your dog's name is Spot." in output
    assert "no request to the model server named Spot" in output


async def test_an_unknown_model_is_refused_with_the_known_ones(model):
    code, output = await check("--openai", f"{model.url}/v1", "--model", "missing")

    assert code == 1, output
    assert "has no model 'missing'. It has: ['scripted-stand-in']" in output


async def test_kill_stops_a_demo_that_runs_in_the_background():
    # A shell starts its background jobs with SIGINT ignored.
    demo = await asyncio.create_subprocess_exec(
        *("sh", "-c", 'trap "" INT; exec "$0" -u -m demo', sys.executable),
        cwd=SCRIPT.parents[1],
        stdout=asyncio.subprocess.PIPE,
        start_new_session=True,
    )
    try:
        while b"Memories:" not in (line := await demo.stdout.readline()):
            assert line, "The demo ended by itself"
        demo.terminate()
        assert await asyncio.wait_for(demo.wait(), 60) == 0
        assert not Path(line.decode().split(maxsplit=1)[1].strip()).parent.exists()
        with pytest.raises(ProcessLookupError):
            os.killpg(demo.pid, 0)
    finally:
        with suppress(ProcessLookupError):
            os.killpg(demo.pid, signal.SIGKILL)
