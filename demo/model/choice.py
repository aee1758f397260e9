"""The command line's choice of a model server."""

import argparse
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
import os

import aiohttp

from demo.client import ApiError

from .pass_through import PassThrough
from .server import RecordingServer
from .stand_in import MODEL, StandIn

API_KEY_VARIABLE = "PERMEAR_DEMO_API_KEY"


def parse_with_server(parser: argparse.ArgumentParser) -> argparse.Namespace:
    """Read the command line, with the options that name a server."""
    server = parser.add_mutually_exclusive_group()
    server.add_argument(
        "--ollama", metavar="URL", help="your Ollama, such as http://localhost:11434"
    )
    server.add_argument(
        "--openai",
        metavar="URL",
        help="your OpenAI-compatible server, such as http://localhost:8080/v1",
    )
    parser.add_argument(
        "--model", help="a model there that can call tools (default: its first)"
    )
    arguments = parser.parse_args()
    arguments.upstream = arguments.ollama or arguments.openai
    if arguments.model and not arguments.upstream:
        parser.error("--model needs --ollama or --openai")
    arguments.integration = "ollama" if arguments.ollama else "llama_cpp"
    return arguments


@asynccontextmanager
async def model_server(
    arguments: argparse.Namespace,
) -> AsyncIterator[tuple[RecordingServer, str]]:
    """Yield the server that Home Assistant will talk to, and the model's name."""
    if not (upstream := arguments.upstream):
        print("Model: a scripted stand-in, not a language model. See --help for yours.")
        async with StandIn() as stand_in:
            yield stand_in, MODEL
        return

    async with PassThrough(upstream, os.environ.get(API_KEY_VARIABLE)) as relay:
        try:
            models = await relay.models(ollama=bool(arguments.ollama))
        except aiohttp.ClientError as error:
            raise ApiError(f"Cannot list the models at {upstream}: {error}") from error
        model = arguments.model or next(iter(models), "")
        if model not in models:
            raise ApiError(f"{upstream} has no model {model!r}. It has: {models}")
        print(f"Model: {model} at {upstream}")
        yield relay, model
