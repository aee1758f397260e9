"""Finding memories by meaning, with the real model behind a stand-in for its hub."""

from datetime import timedelta
import os
from pathlib import Path

from aiohttp import web
from homeassistant.util import dt as dt_util
import numpy as np
import pytest
from pytest_homeassistant_custom_component.common import async_fire_time_changed
from threadpoolctl import threadpool_info

from custom_components.permear.recall.encoder import Encoder
from tests.helpers import models
from tests.helpers.home import FILLER

FACTS = [
    "Dave fixed the leaking pipe under the sink",
    "Biscuit trembles during thunder",
]


@pytest.fixture
async def hub(aiohttp_server, socket_enabled, english_model, monkeypatch):
    class Hub:
        up = True

    state = Hub()
    state.requests = []

    async def serve(request):
        name = request.match_info["file"]
        state.requests.append((name, request.headers.get("Range")))
        return (
            web.FileResponse(english_model / name)
            if state.up
            else web.Response(status=503)
        )

    app = web.Application()
    app.router.add_get("/{owner}/{model}/resolve/{revision}/{file}", serve)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("HF_ENDPOINT", str((await aiohttp_server(app)).make_url("")))
    return state


@pytest.fixture
async def wise_home(bare_home, english_model):
    bare_home.write_all([*FACTS, *FILLER[:30]])
    await bare_home.start(
        meaning_search="english", model_folder=str(english_model), prompt_budget=300
    )
    await bare_home.until_meaning()
    return bare_home


def cache(home):
    return Path(home.hass.config.cache_path("permear"))


def test_the_encoder_agrees_with_onnx_runtime(english_model):
    onnxruntime = pytest.importorskip("onnxruntime")
    from tokenizers import Tokenizer  # noqa: PLC0415

    session = onnxruntime.InferenceSession(
        models.require("reference") / "onnx" / "model.onnx"
    )
    tokenizer = Tokenizer.from_file(english_model / "tokenizer.json")
    tokenizer.padding = None
    texts = [*FACTS, "?", "Zoë's 犬 costs €4.50", "word " * 300]
    for text, ours in zip(texts, Encoder(english_model).encode(texts), strict=True):
        ids = np.array([list(tokenizer.compile().encode(text).ids)], np.int64)
        inputs = {
            "input_ids": ids,
            "attention_mask": ids * 0 + 1,
            "token_type_ids": ids * 0,
        }
        theirs = session.run(None, inputs)[0][0].mean(axis=0)
        assert ours @ theirs / np.linalg.norm(theirs) >= 0.9999


async def test_a_fact_is_found_in_other_words(wise_home):
    home = wise_home
    assert (await home.found("do we know a plumber?"))[0] == "m0"
    assert FACTS[1] in await home.prompt("Is our pet afraid of storms?")

    saved = await home.call(
        "memory_save", content="Storms and lightning frighten Biscuit"
    )
    assert [similar["name"] for similar in saved["similar"]] == ["m1"]
    home.write("car.md", "The Volvo needs new tyres")

    async def found():
        return (await home.found("vehicle maintenance"))[:1] == ["car"]

    await home.until(found)


async def test_look_alikes_leave_room_for_other_matches(bare_home, english_model):
    home = bare_home
    tools = ("wrench", "plunger", "bucket", "hose", "drill", "saw", "pliers", "ladder")
    rooms = ("bathroom", "kitchen", "cellar", "garage", "shed")
    crowd = [f"Tom keeps the {t} in the {room}" for t in tools for room in rooms]
    home.write_all([FACTS[0], *crowd, *FILLER[:30]])
    await home.start(
        meaning_search="english", model_folder=str(english_model), prompt_budget=300
    )
    await home.until_meaning()
    assert "m0" in await home.found("does Tom know a handyman?")
    assert (await home.found("the wrench in the bathroom"))[0] == "m1"


async def test_meaning_lets_no_private_memory_through(wise_home):
    home = wise_home
    await home.call(
        "memory_save", home.bob, content="I bought Ann a necklace", private=True
    )
    assert "necklace" in await home.prompt("jewellery", user=home.bob)
    turn = await home.say(
        "jewellery",
        ("memory_search", {"query": "jewellery", "limit": 100}),
        ("memory_save", {"content": "I bought Ann a bracelet"}),
        user=home.ann,
    )
    assert "necklace" not in turn.prompt + str(turn.results)


async def test_the_model_takes_one_core(wise_home):
    pools = [pool for pool in threadpool_info() if pool["user_api"] == "blas"]
    assert {pool["num_threads"] for pool in pools} == {1}


async def test_odd_queries(wise_home):
    assert await wise_home.found("?!…") == []
    assert await wise_home.found("xylophone") == []
    assert (await wise_home.found("pipe " * 200_000))[0] == "m0"
    assert "memory_search" in await wise_home.prompt("...")


async def test_vectors_are_cached_and_a_damaged_cache_is_rebuilt(wise_home):
    home = wise_home
    (file,) = cache(home).glob("vectors_*")
    whole, written = file.read_bytes(), file.stat().st_mtime_ns
    await home.restart()
    await home.until_meaning()
    assert file.stat().st_mtime_ns == written

    file.write_bytes(b"\xff" * 2000 + whole[2000:-7])
    await home.restart()
    await home.until(lambda: file.stat().st_size == len(whole))
    await home.until_meaning()
    assert (await home.found("do we know a plumber?"))[0] == "m0"


async def test_nothing_is_downloaded_until_needed_and_a_failure_is_retried(
    bare_home, hub
):
    home = bare_home
    home.write_all(FACTS)
    await home.start(meaning_search="english", prompt_budget=200)
    assert await home.found("pipe") == ["m0"]
    assert not hub.requests
    assert not cache(home).exists()

    hub.up = False
    await home.call("memory_save", content="A long story. " * 20)
    await home.until(lambda: home.repairs("meaning_unavailable"))
    assert home.sensor("memory").attributes["search"] == "words"
    assert await home.found("pipe") == ["m0"]

    hub.up = True
    async_fire_time_changed(home.hass, dt_util.utcnow() + timedelta(minutes=2))
    await home.until_meaning()
    await home.until(lambda: not home.repairs())
    assert (await home.found("do we know a plumber?"))[0] == "m0"


async def test_the_download_goes_through_a_proxy(bare_home, hub, monkeypatch):
    # The stand-in answers a proxy's absolute addresses too. Nothing else knows this name.
    monkeypatch.setenv("http_proxy", os.environ["HF_ENDPOINT"])
    monkeypatch.setenv("no_proxy", "")
    monkeypatch.setenv("HF_ENDPOINT", "http://hub.invalid")
    bare_home.write_all([*FACTS, *FILLER[:10]])
    await bare_home.start(meaning_search="english", prompt_budget=200)
    await bare_home.until_meaning()
    assert len(hub.requests) == 3


@pytest.mark.parametrize("place", [0, 50_000_000])
async def test_a_download_resumes_and_a_damaged_model_is_replaced(
    bare_home, hub, english_model, place
):
    home = bare_home
    weights = cache(home) / "english" / "model.safetensors"
    weights.parent.mkdir(parents=True)
    whole = (english_model / weights.name).read_bytes()
    weights.with_suffix(".safetensors.part").write_bytes(whole[:1000])
    home.write_all([*FACTS, *FILLER[:10]])
    await home.start(meaning_search="english", prompt_budget=200)
    await home.until_meaning()
    assert hub.requests[-1] == (weights.name, "bytes=1000-")

    with weights.open("r+b") as file:
        file.seek(place)
        file.write(b"\xff" * 100)
    await home.restart()
    await home.until(
        lambda: hub.requests[-1] == (weights.name, None) and weights.exists(), 30
    )
    await home.until_meaning()
    assert weights.read_bytes() == whole
    assert (await home.found("do we know a plumber?"))[0] == "m0"


@pytest.mark.parametrize(
    ("language", "gigabytes", "choice"),
    [
        ("en-GB", 2, "english"),
        ("de", 4, "multilingual"),
        ("de", 2, "off"),
        ("en", 1, "off"),
    ],
)
async def test_the_default_suits_the_home(
    bare_home, monkeypatch, language, gigabytes, choice
):
    sizes = {"SC_PAGE_SIZE": 4096, "SC_PHYS_PAGES": gigabytes * 235_000}
    monkeypatch.setattr("os.sysconf", sizes.get)
    bare_home.hass.config.language = language
    flows = bare_home.hass.config_entries.flow
    form = await flows.async_init("permear", context={"source": "user"})
    done = await flows.async_configure(form["flow_id"], {})
    assert done["options"]["meaning_search"] == choice
