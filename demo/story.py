"""The demo's story: remember, restart, recall."""

from .home import Home
from .model.chat import ChatRequest
from .model.server import RecordingServer

_DOG = "Spot"
_WISH = f"Remember that my dog's name is {_DOG}."
_QUESTION = "What is my dog's name?"


async def tell_story(home: Home, agent: str, model: RecordingServer) -> bool:
    """Return whether PERMEAR got the fact to the model server after a restart."""

    async def say(text: str) -> list[ChatRequest]:
        print(f"  You:   {text}")
        already = len(model.requests)
        answer = await home.api.converse(agent, text)
        print(f"  Agent: {answer.speech}")
        return model.requests[already:]

    print("\n1. Remember")
    if _evidence((await say(_WISH))[:1]):
        print(f"\nFAILED: the prompt named {_DOG} before anything was saved.")
        return False

    print("\n2. Restart Home Assistant")
    await home.restart()

    print("\n3. Recall, in a new conversation")
    if not (evidence := _evidence(await say(_QUESTION))):
        print(f"\nFAILED: no request to the model server named {_DOG}.")
        return False
    print(f"\nOK: after the restart, the model server received\n  {evidence[0]}")
    return True


def _evidence(requests: list[ChatRequest]) -> list[str]:
    """Find the fact in what Home Assistant supplied; a model's lucky guess is no proof."""
    return [
        line
        for request in requests
        for text in request.texts("system", "tool")
        for line in text.splitlines()
        if _DOG in line
    ]
