"""The MCP conformance scenarios that apply to a stateless server with only its own tools."""

import json

import pytest

from integration.programs import NODE_MODULES, attempt

HANDSHAKE_SUITE = [NODE_MODULES / "@modelcontextprotocol/conformance/dist/index.js", "server"]
STATELESS_SUITE = [NODE_MODULES / "conformance-next/dist/index.js", "server", "--spec-version", "2026-07-28"]
NEED_A_FIXTURE_TOOL = {
    "sep-2575-server-rejects-undeclared-capability",
    "sep-2575-missing-capability-http-400",
}


@pytest.fixture
def failures(server, tmp_path):
    def run(suite, scenario):
        ended = attempt("node", *suite, "--url", f"{server.url}/mcp", "--scenario", scenario, "-o", tmp_path)
        reports = tmp_path.glob("*/checks.json")
        checks = [check for report in reports for check in json.loads(report.read_text("utf-8"))]
        assert any(check["status"] == "SUCCESS" for check in checks), ended.stdout + ended.stderr
        return {check["id"]: check.get("errorMessage") for check in checks if check["status"] == "FAILURE"}

    return run


@pytest.mark.parametrize("scenario", ["server-initialize", "ping", "tools-list", "dns-rebinding-protection"])
def test_revisions_with_a_handshake(failures, scenario):
    assert failures(HANDSHAKE_SUITE, scenario) == {}


@pytest.mark.parametrize(
    "scenario", ["tools-list", "caching", "http-header-validation", "dns-rebinding-protection"]
)
def test_the_stateless_revision(failures, scenario):
    assert failures(STATELESS_SUITE, scenario) == {}


def test_the_stateless_lifecycle_but_for_checks_that_call_a_fixture_tool(failures):
    assert failures(STATELESS_SUITE, "server-stateless").keys() == NEED_A_FIXTURE_TOOL
