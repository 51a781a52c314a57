"""The Dockerfile, the Compose file and the manifests: valid, and right for the server that they start."""

import pytest
import yaml

from ddg_worker import Settings
from integration.programs import ROOT, output_of
from tests.support.servers import HttpServer, message

COMPOSE = ROOT / "deploy" / "compose.yaml"
MANIFESTS = ROOT / "deploy" / "kubernetes"


def load(path):
    return yaml.safe_load(path.read_text("utf-8"))


def statuses(environment, hosts, token):
    """How a server with that environment answers each Host."""
    with HttpServer(**environment) as server:
        ping, bearer = message("ping"), f"Bearer {token}"
        return [
            server.request("POST", "/mcp", ping, Host=host, Authorization=bearer).status for host in hosts
        ]


@pytest.fixture
def pod():
    return load(MANIFESTS / "deployment.yaml")["spec"]["template"]


@pytest.fixture
def pod_environment(pod):
    """The variables as a kubelet would set them, in the namespace `tools` and with the token `sesame`."""
    environment = {}
    for entry in pod["spec"]["containers"][0]["env"]:
        value = entry.get("value") or ("sesame" if "secretKeyRef" in entry["valueFrom"] else "tools")
        for name, earlier in environment.items():
            value = value.replace(f"$({name})", earlier)
        environment[entry["name"]] = value
    return environment


def test_hadolint_finds_nothing():
    assert output_of("hadolint", "--failure-threshold", "style", ROOT / "Dockerfile") == ""


def test_the_compose_file_fits_its_schema():
    assert "ok" in output_of("check-jsonschema", "--builtin-schema", "vendor.compose-spec", COMPOSE)


@pytest.mark.parametrize("manifest", sorted(MANIFESTS.iterdir()), ids=lambda path: path.name)
def test_a_manifest_fits_its_schema(manifest):
    assert "passed for resource" in output_of("kubernetes-validate", "--strict", manifest)


def test_compose_admits_the_name_of_its_service_and_waits_for_calls():
    ((name, service),) = load(COMPOSE)["services"].items()
    environment = service["environment"] | {"DDG_AUTH_TOKEN": "sesame"}
    assert statuses(environment, [f"{name}:8000", "other.test"], "sesame") == [200, 421]
    assert int(service["stop_grace_period"].removesuffix("s")) > Settings(environ=environment).timeout


def test_the_pod_admits_every_name_of_its_service_given_the_token(pod_environment):
    service = load(MANIFESTS / "service.yaml")
    name, port = service["metadata"]["name"], service["spec"]["ports"][0]["port"]
    hosts = [f"{name}{domain}:{port}" for domain in ("", ".tools", ".tools.svc", ".tools.svc.cluster.local")]
    assert statuses(pod_environment, [*hosts, "other.test"], "sesame") == [200, 200, 200, 200, 421]
    assert statuses(pod_environment, hosts[:1], "wrong") == [401]


def test_the_service_and_the_probes_reach_the_port_that_the_server_opens(pod, pod_environment):
    service, (container,) = load(MANIFESTS / "service.yaml")["spec"], pod["spec"]["containers"]
    (port,) = container["ports"]
    assert port["containerPort"] == Settings(environ=pod_environment).port
    assert service["selector"].items() <= pod["metadata"]["labels"].items()
    assert service["ports"][0]["targetPort"] == port["name"]
    for probe in ("startupProbe", "readinessProbe", "livenessProbe"):
        assert container[probe]["httpGet"] == {"path": "/healthz", "port": port["name"]}


def test_the_pod_is_given_time_to_finish_its_calls(pod, pod_environment):
    _, pause = pod["spec"]["containers"][0]["lifecycle"]["preStop"]["exec"]["command"]
    needed = int(pause) + Settings(environ=pod_environment).timeout
    assert pod["spec"]["terminationGracePeriodSeconds"] > needed
