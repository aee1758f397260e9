"""What a release declares: its version, its requirements and its metadata."""

import ast
from importlib import metadata
import json
from pathlib import Path
import sys
import tomllib

from homeassistant import components
from homeassistant.const import Platform
from homeassistant.helpers.selector import validate_selector
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
import pytest
import yaml

ROOT = Path(__file__).parents[1]
COMPONENT = ROOT / "custom_components" / "permear"
MANIFEST = json.loads((COMPONENT / "manifest.json").read_text())


def imports():
    """Yield the dotted name of all that the source imports from outside itself."""
    for file in COMPONENT.rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield from (f"{node.module}.{alias.name}" for alias in node.names)


def names(requirements):
    return {canonicalize_name(Requirement(line).name) for line in requirements}


def test_the_wheel_and_the_manifest_agree():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    assert project["version"] == MANIFEST["version"]
    assert project["dependencies"] == MANIFEST["requirements"]


def test_the_manifest_requires_what_is_imported_and_home_assistant_lacks():
    providers = metadata.packages_distributions()
    always = names(["homeassistant", *metadata.requires("homeassistant")])
    always |= {
        "hassil"
    }  # The conversation integration brings it, at a version of its own.
    needed = set()
    for module in {name.split(".")[0] for name in imports()} - sys.stdlib_module_names:
        packages = names(providers[module])
        if not packages & always:
            needed |= packages
    assert needed == names(MANIFEST["requirements"])


def test_the_tests_run_on_versions_that_the_manifest_allows():
    for requirement in map(Requirement, MANIFEST["requirements"]):
        assert metadata.version(requirement.name) in requirement.specifier


def test_imported_integrations_are_declared():
    imported = {
        name.split(".")[2]
        for name in imports()
        if name.startswith("homeassistant.components.")
    }
    declared = {*MANIFEST["dependencies"], *MANIFEST["after_dependencies"]}
    always_loaded = {"homeassistant", "persistent_notification", "websocket_api"}
    own_platforms = {file.stem for file in COMPONENT.glob("*.py")}
    assert imported - declared - always_loaded - own_platforms <= set(Platform)


def test_the_manifest_is_in_hassfests_order():
    keys = list(MANIFEST)
    assert keys == ["domain", "name", *sorted(keys[2:])]


def test_every_action_field_has_a_valid_selector_with_translated_options():
    english = json.loads((COMPONENT / "translations" / "en.json").read_text())
    for action in yaml.safe_load((COMPONENT / "services.yaml").read_text()).values():
        for field in (action or {}).get("fields", {}).values():
            if select := validate_selector(field["selector"]).get("select"):
                labels = english["selector"][select["translation_key"]]["options"]
                assert labels.keys() == set(select["options"])


def test_marketplace_reads_all_of_hacs_json():
    base = pytest.importorskip("homeassistant.components.marketplace.repositories.base")
    hacs = json.loads((ROOT / "hacs.json").read_text())
    read = base.RepositoryManifest.from_dict(hacs)
    assert {key: getattr(read, key) for key in hacs} == hacs
    # Either would leave nothing to install until there is a release.
    assert (read.zip_release, read.hide_default_branch) == (False, False)


def test_the_quality_scale_answers_every_rule():
    def rules(folder):
        return yaml.safe_load((folder / "quality_scale.yaml").read_text())["rules"]

    ours = rules(COMPONENT)
    assert ours.keys() >= rules(Path(components.__path__[0], "mqtt")).keys()
    for rule, answer in ours.items():
        assert answer["status"] in {"done", "exempt", "todo"}, rule
        assert answer["comment"], rule
