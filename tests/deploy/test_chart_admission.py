"""The chart before a real kube-apiserver. No controller runs, so the test plays the one that completes a Job."""

import copy
import ssl
import subprocess

import httpx
import pytest

from deploy.local.kubernetes import ApiServer, Etcd
from tests.deploy.chart import CHART, NAMES, VALUES, rendered
from tests.deploy.tools import ALONE, tool
from tests.support.api import eventually
from tests.support.servers import own_server

pytestmark = pytest.mark.long
NAMESPACE = "quality"
JOB = f"/apis/batch/v1/namespaces/{NAMESPACE}/jobs/runjury-migrate"
OPERATORS = {"keda.sh/v1alpha1", "monitoring.coreos.com/v1"}
"""Their definitions are not at hand, so the server checks only the metadata of their kinds."""


def path_of(one):
    group = "/api/v1" if one["apiVersion"] == "v1" else f"/apis/{one['apiVersion']}"
    plural = {"Ingress": "ingresses", "NetworkPolicy": "networkpolicies"}.get(one["kind"], f"{one['kind'].lower()}s")
    return f"{group}/namespaces/{NAMESPACE}/{plural}"


def pod_of(template):
    return {**template, "apiVersion": "v1", "kind": "Pod", "metadata": {**template["metadata"], "name": "tried"}}


@pytest.fixture(scope="module")
def server():
    with own_server(Etcd) as etcd, own_server(lambda: ApiServer(etcd)) as running:
        yield running


@pytest.fixture(scope="module")
def cluster(server):
    trust, headers = ssl.create_default_context(cafile=server.certificate), {"Authorization": f"Bearer {server.token}"}
    with httpx.Client(base_url=server.url, verify=trust, headers=headers, timeout=60) as client:
        eventually(lambda: client.get("/readyz").is_success)
        levels = {f"pod-security.kubernetes.io/{mode}": "restricted" for mode in ("enforce", "warn")}
        client.post("/api/v1/namespaces", json={"metadata": {"name": NAMESPACE, "labels": levels}}).raise_for_status()
        for name in ("default", "workload"):
            accounts = f"/api/v1/namespaces/{NAMESPACE}/serviceaccounts"
            client.post(accounts, json={"metadata": {"name": name}}).raise_for_status()
        of_operators = {one["kind"]: one for one in rendered("everything").objects if one["apiVersion"] in OPERATORS}
        for one in of_operators.values():
            define(client, one)
        yield client


def define(cluster, example):
    (group, version), plural = example["apiVersion"].split("/"), path_of(example).rpartition("/")[2]
    anything = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
    spec = {
        "group": group,
        "scope": "Namespaced",
        "names": {"kind": example["kind"], "plural": plural},
        "versions": [{"name": version, "served": True, "storage": True, "schema": anything}],
    }
    definition = {"metadata": {"name": f"{plural}.{group}"}, "spec": spec}
    cluster.post("/apis/apiextensions.k8s.io/v1/customresourcedefinitions", json=definition).raise_for_status()
    eventually(lambda: cluster.get(path_of(example)).is_success)


def objection(cluster, one):
    """The server's error or warning, if it has one. Nothing is stored."""
    one = {**one, "metadata": {**one["metadata"], "name": f"{one['metadata']['name']}-tried"}}
    reply = cluster.post(path_of(one), json=one, params={"dryRun": "All", "fieldValidation": "Strict"})
    return reply.headers.get("warning") if reply.is_success else reply.json()["message"]


@pytest.mark.parametrize("values", ["least", "everything"])
def test_every_object_and_every_pod_is_admitted_at_the_restricted_level_without_a_warning(cluster, values):
    chart = rendered(values)
    assert set(chart.pods) == {*NAMES, "migrate"}
    for one in (*chart.objects, *map(pod_of, chart.pods.values())):
        assert objection(cluster, one) is None, (one["kind"], one["metadata"])


def test_a_planted_violation_and_a_misspelt_field_are_refused(cluster):
    deployment = copy.deepcopy(rendered("least").all("Deployment")["gateway"])
    [container] = deployment["spec"]["template"]["spec"]["containers"]
    del container["securityContext"]["capabilities"]
    assert 'forbidden: violates PodSecurity "restricted' in objection(cluster, pod_of(deployment["spec"]["template"]))
    assert "would violate PodSecurity" in objection(cluster, deployment)
    container["livelinessProbe"] = container.pop("livenessProbe")
    assert "unknown field" in objection(cluster, deployment)


def images(cluster):
    deployments = cluster.get(f"/apis/apps/v1/namespaces/{NAMESPACE}/deployments").json()["items"]
    return [one["spec"]["template"]["spec"]["containers"][0]["image"].partition(":")[2] for one in deployments]


def end_the_migration(cluster, *, succeeded):
    when = "2026-01-01T00:00:00Z"
    kinds = ("SuccessCriteriaMet", "Complete") if succeeded else ("FailureTarget", "Failed")
    status = {"startTime": when, "conditions": [{"type": kind, "status": "True"} for kind in kinds]}
    status |= {"succeeded": 1, "completionTime": when} if succeeded else {"failed": 1}
    merging = {"content-type": "application/merge-patch+json"}
    cluster.patch(f"{JOB}/status", json={"status": status}, headers=merging).raise_for_status()


def test_helm_changes_no_deployment_until_the_migration_has_succeeded(server, cluster, tmp_path):
    def release(tag, *, succeeded):
        """The images while the migration runs and afterwards, and Helm's exit status."""

        def migrating():
            assert helm.poll() is None, helm.stdout.read()
            return f"runjury:{tag}" in cluster.get(JOB).text

        values = ["--values", VALUES / "everything.yaml", "--set", f"image.digest=,image.tag={tag}"]
        command = [tool("helm"), "upgrade", "--install", "runjury", CHART, "--namespace", NAMESPACE, *values]
        environment = ALONE | {"HOME": str(tmp_path), "KUBECONFIG": str(server.kubeconfig)}
        with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as helm:
            try:
                eventually(migrating)
                policy = f"/apis/networking.k8s.io/v1/namespaces/{NAMESPACE}/networkpolicies/runjury-migrate"
                assert cluster.get(policy).is_success, "Where egress is denied, it would not reach the database."
                meanwhile = images(cluster)
                end_the_migration(cluster, succeeded=succeeded)
                helm.communicate(timeout=120)
            finally:
                helm.kill()
        return meanwhile, images(cluster), helm.returncode

    first, third = ["first"] * len(NAMES), ["third"] * len(NAMES)
    assert release("first", succeeded=True) == ([], first, 0)
    assert release("second", succeeded=False) == (first, first, 1)
    assert cluster.get(JOB).is_success, "A migration that failed stays, for its log."
    assert release("third", succeeded=True) == (first, third, 0)
    assert cluster.get(JOB).status_code == 404
