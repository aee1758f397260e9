"""Make a Home Assistant config folder that stays on loopback."""

import json
from pathlib import Path
import shutil
from typing import Any

HOST = "127.0.0.1"

_HERE = Path(__file__).resolve().parent
_INTEGRATION = _HERE.parent / "custom_components" / "permear"


def create_config_folder(folder: Path, port: int) -> None:
    """Fill the folder with the demo house and a link to this checkout's PERMEAR."""
    (folder / "custom_components").mkdir(parents=True, exist_ok=True)
    (folder / "custom_components" / "permear").symlink_to(_INTEGRATION)
    for name in ("configuration.yaml", "house.yaml"):
        shutil.copy(_HERE / name, folder)
    (folder / "automations.yaml").write_text("[]\n")

    (folder / ".storage").mkdir()
    _store(folder, "http", 2, _http_settings(port))
    # The shared HTTP client starts mDNS, which fails unless it has an adapter.
    _store(folder, "core.network", 1, {"configured_adapters": ["lo"]})
    # These steps would set up integrations that call online services.
    _store(
        folder, "onboarding", 4, {"done": ["core_config", "analytics", "integration"]}
    )
    # Without a disabled entry, Marketplace makes one and fetches its catalogue.
    marketplace = {
        "domain": "marketplace",
        "entry_id": "marketplace",
        "title": "Marketplace",
        "version": 1,
        "source": "system",
        "disabled_by": "user",
        "data": {},
    }
    _store(folder, "core.config_entries", 1, {"entries": [marketplace]})


def _http_settings(port: int) -> dict[str, Any]:
    settings = {
        "server_host": [HOST],
        "server_port": port,
        "ssl_profile": "modern",
        "cors_allowed_origins": [],
        "use_x_frame_options": True,
        "ip_ban_enabled": True,
        "login_attempts_threshold": -1,
    }
    return {"stable": settings, "pending": None, "yaml_migration_done": True}


def _store(folder: Path, key: str, version: int, data: dict[str, Any]) -> None:
    stored = {"key": key, "version": version, "minor_version": 1, "data": data}
    (folder / ".storage" / key).write_text(json.dumps(stored))
