"""Connect Home Assistant's own model integrations to a model server."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from . import flows
from .client import Client
from .waiting import wait_for

type Integration = Literal["llama_cpp", "ollama"]


@dataclass(frozen=True)
class Provider:
    """A loaded `llama_cpp` or `ollama` entry."""

    api: Client
    integration: Integration
    entry_id: str
    model: str

    async def add_agent(
        self,
        *,
        apis: Sequence[str] = ("assist", "permear"),
        instructions: str | None = None,
    ) -> str:
        """Add a conversation agent with these APIs ticked; return its entity id."""
        form: flows.Form = {"llm_hass_api": apis}
        if instructions is not None:
            form["prompt"] = instructions
        if self.integration == "ollama":
            form |= {"name": self.model, "model": self.model}
        else:
            form |= {"chat_model": self.model, "recommended": True}
        return await self._add_entity("conversation", form)

    async def add_ai_task(self) -> str:
        """Add an AI task entity, which only `ollama` has; return its entity id."""
        form = {"name": self.model, "model": self.model}
        return await self._add_entity("ai_task_data", form)

    async def _add_entity(self, kind: str, form: flows.Form) -> str:
        subentry_id = await flows.add_subentry(self.api, self.entry_id, kind, form)

        async def registered() -> str | None:
            for entity in await self.api.ws("config/entity_registry/list"):
                if entity["config_subentry_id"] == subentry_id:
                    return str(entity["entity_id"])
            return None

        entity_id = await wait_for(registered, f"the {kind} entity")
        await flows.wait_until_loaded(self.api, self.entry_id)
        return entity_id


async def add_provider(
    api: Client, integration: Integration, url: str, model: str
) -> Provider:
    """Set up an integration, with no agent yet, for the model server at a URL."""
    forms: list[flows.Form] = (
        [{"url": url}]
        if integration == "ollama"
        else [{"base_url": f"{url}/v1"}, {"chat_model": model}]
    )
    entry_id = await flows.add_entry(api, integration, *forms)
    # llama_cpp makes an agent unasked. It lacks PERMEAR and would share a name with ours.
    for subentry_id in await flows.subentry_ids(api, entry_id):
        await api.ws(
            "config_entries/subentries/delete",
            entry_id=entry_id,
            subentry_id=subentry_id,
        )
        await flows.wait_until_loaded(api, entry_id)
    return Provider(api, integration, entry_id, model)


async def use_in_assist(api: Client, agent: str) -> None:
    """Make the agent answer in the frontend's Assist dialog."""
    (pipeline,) = (await api.ws("assist_pipeline/pipeline/list"))["pipelines"]
    pipeline_id = pipeline.pop("id")
    pipeline["conversation_engine"] = agent
    await api.ws("assist_pipeline/pipeline/update", pipeline_id=pipeline_id, **pipeline)
