"""Kill a busy Home Assistant again and again. The first broken promise ends the run."""

import argparse
import asyncio
import os
from pathlib import Path
import sys
import tempfile

from demo import isolation
from demo.home import run_home
from tests.e2e.kills import Killer


async def main(kills: int, seed: int) -> None:
    """Print the totals after each kill."""
    with tempfile.TemporaryDirectory() as folder:
        async with run_home(Path(folder, "config")) as home:
            killer = Killer(home, seed)
            await killer.prepare()
            for _ in range(kills):
                await killer.kill_once()
                totals = (f"{n} {what}" for what, n in sorted(killer.counts.items()))
                print(", ".join(totals), flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    if not isolation.is_isolated() and (prefix := isolation.prefix()):
        os.execv(prefix[0], [*prefix, sys.executable, *sys.orig_argv[1:]])
    asyncio.run(main(arguments.kills, arguments.seed))
