"""Show PERMEAR remembering across a restart, in a real Home Assistant on loopback."""

import argparse
import asyncio
import os
from pathlib import Path
import signal
import sys
from tempfile import TemporaryDirectory

import aiohttp
from homeassistant.const import RESTART_EXIT_CODE

from . import flows, isolation
from .agents import add_provider, use_in_assist
from .client import ApiError
from .home import Home, run_home
from .model.choice import API_KEY_VARIABLE, model_server, parse_with_server
from .story import tell_story, tell_story_without_model
from .week import fill_week


def _parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="scripts/demo",
        description=__doc__,
        epilog="With no server given, a scripted stand-in plays the model. "
        f"If your server needs a key, put it in {API_KEY_VARIABLE}.",
    )
    parser.add_argument(
        "--check",
        action="store_true",
        help="exit after the story, with 0 only if the fact reached the model server",
    )
    return parse_with_server(parser)


async def _stay_up(home: Home) -> None:
    print(
        f"\nOpen {home.api.url}/permear, which shows a made-up week, and talk to Assist."
        f"\n  Username: {home.username}"
        f"\n  Password: {home.password}"
        f"\n  Memories: {home.folder / 'memory'}"
        "\nCtrl-C stops the demo and deletes its files."
    )
    # A restart from the frontend only exits, and relies on being started again.
    while await home.process.wait() == RESTART_EXIT_CODE:
        await home.start()


async def _run(arguments: argparse.Namespace, folder: Path) -> bool:
    # `kill` unwinds as Ctrl-C does, so that Home Assistant is not left running.
    if task := asyncio.current_task():
        task.get_loop().add_signal_handler(signal.SIGTERM, task.cancel)
    async with model_server(arguments) as (server, model):
        print("Starting Home Assistant...")
        async with run_home(folder) as home:
            try:
                entry_id = await flows.add_entry(home.api, "permear")
                understood = await tell_story_without_model(home)
                provider = await add_provider(
                    home.api, arguments.integration, server.url, model
                )
                agent = await provider.add_agent()
                await use_in_assist(home.api, agent)
                recalled = await tell_story(home, agent, server)
            finally:
                print(*home.process.complaints(), sep="", end="", file=sys.stderr)
            if not arguments.check:
                await fill_week(home, entry_id)
                await _stay_up(home)
            return understood and recalled


def _isolate() -> None:
    """Start over inside a network namespace, where the machine permits one."""
    if not isolation.is_isolated() and (wrapper := isolation.prefix()):
        os.execv(wrapper[0], [*wrapper, sys.executable, *sys.orig_argv[1:]])


def main() -> int:
    """Run the demo and return its exit code."""
    arguments = _parse_arguments()
    # Neither a browser nor someone's own model server can cross a namespace.
    if arguments.check and not arguments.upstream:
        _isolate()
    try:
        with TemporaryDirectory(prefix="permear-demo-") as folder:
            return 0 if asyncio.run(_run(arguments, Path(folder))) else 1
    except KeyboardInterrupt, asyncio.CancelledError:
        return 130 if arguments.check else 0
    except (ApiError, aiohttp.ClientError, TimeoutError) as error:
        print(f"FAILED: {str(error) or type(error).__name__}", file=sys.stderr)
        return 1


if __name__ == "__main__":
    sys.exit(main())
