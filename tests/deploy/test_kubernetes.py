"""The manifests, built by kustomize and checked against Kubernetes' schemas and our own settings."""

import shutil
import subprocess

import pytest
import yaml
from kubernetes_validate import validate

from namesakes_services.agents.worker import GRACE_SECONDS
from namesakes_services.kafka.settings import KafkaSettings
from tests.conftest import ROOT
from tests.prerequisites import missing

FOLDER = ROOT / "deploy" / "kubernetes"


@pytest.fixture(scope="module")
def manifests():
    if not shutil.which("kubectl"):
        missing("install kubectl")
    built = (
        subprocess.check_output(["kubectl", "kustomize", path]) for path in (FOLDER, FOLDER / "migration")
    )
    return {(m["kind"], m["metadata"]["name"]): m for text in built for m in yaml.safe_load_all(text)}


def of_kind(manifests, *kinds):
    return [manifest for (kind, _), manifest in manifests.items() if kind in kinds]


def test_the_built_in_kinds_match_their_schemas(manifests):
    built_in = [m for m in manifests.values() if not m["apiVersion"].startswith("keda.sh/")]
    assert sorted(m["kind"] for m in built_in) == [
        "ConfigMap",
        "Deployment",
        "Deployment",
        "Deployment",
        "Job",
    ]
    for manifest in built_in:
        validate(manifest, "1.30", strict=True)


def test_every_variable_is_a_setting_and_every_pod_gets_them(manifests):
    (config,) = of_kind(manifests, "ConfigMap")
    known = {f"NAMESAKES_{field.upper()}" for field in KafkaSettings.__struct_fields__}
    assert config["data"].keys() <= known
    for manifest in of_kind(manifests, "Deployment", "Job"):
        (container,) = manifest["spec"]["template"]["spec"]["containers"]
        assert {variable["name"] for variable in container.get("env", [])} <= known | {"STAGE"}
        assert {"configMapRef": {"name": config["metadata"]["name"]}} in container["envFrom"]
        assert container["image"].startswith("registry.example.org/")


def test_each_stage_is_scaled_on_the_lag_of_its_own_group(manifests, monkeypatch):
    (config,) = of_kind(manifests, "ConfigMap")
    for variable, value in config["data"].items():
        monkeypatch.setenv(variable, value)
    for route in KafkaSettings.load().routes:
        scaler = manifests["ScaledObject", f"namesakes-{route.stage}"]["spec"]
        (trigger,) = scaler["triggers"]
        assert (trigger["metadata"]["consumerGroup"], trigger["metadata"]["topic"]) == (
            route.group,
            route.source,
        )
        assert ("TriggerAuthentication", trigger["authenticationRef"]["name"]) in manifests
        pod = manifests["Deployment", scaler["scaleTargetRef"]["name"]]["spec"]["template"]
        assert pod["metadata"]["labels"]["app.kubernetes.io/component"] == route.stage
        assert pod["spec"]["terminationGracePeriodSeconds"] > GRACE_SECONDS
