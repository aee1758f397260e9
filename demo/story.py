"""The demo's stories: sentences that need no model; then remember, restart, recall."""

from .home import Home
from .model.chat import ChatRequest
from .model.server import RecordingServer
from .waiting import wait_for

_DOG = "Spot"
_WISH = f"Remember that my dog's name is {_DOG}."
_QUESTION = "What is my dog's name?"


async def tell_story_without_model(home: Home) -> bool:
    """Return whether the built-in agent recalled a fact, and its reminder came."""

    async def say(text: str) -> str:
        print(f"  You:    {text}")
        answer = await home.api.assist(text)
        print(f"  Assist: {answer.speech}")
        return answer.speech

    async def reminder() -> str | None:
        shown = await home.api.ws("persistent_notification/get")
        return next((n["message"] for n in shown if "stretch" in n["message"]), None)

    print("\nWith no model: Home Assistant's built-in agent")
    await say("Remember that the spare key is under the blue pot.")
    await say("Remind me in two seconds to stretch.")
    recalled = await say("What do you remember about the spare key?")
    print(f"  Notification: {await wait_for(reminder, 'the reminder')}")
    return "blue pot" in recalled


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
        for text in (request.prompt, *request.texts("tool"))
        for line in text.splitlines()
        # The journal may quote the wish, whether or not it was granted.
        if _DOG in line and not (text == request.prompt and _WISH in line)
    ]
