"""The chart, rendered by Helm."""

import json
from functools import cache
from pathlib import Path

import yaml

from deploy.local.programs import CHECKOUT
from runjury_kit.service import SERVICES
from tests.deploy.tools import output, run

CHART = CHECKOUT / "deploy/chart"
VALUES = Path(__file__).with_name("values")
NAMES = (*SERVICES, "console")
COMPONENT = "app.kubernetes.io/component"


def template(base, values=None, release="runjury"):
    """`base` names a file in `values/`, and `values` go over it."""
    files = ["--values", VALUES / f"{base}.yaml", "--values", "-"]
    cluster = ["--namespace", "quality", "--kube-version", "1.30.0"]
    return run("helm", "template", release, CHART, *files, *cluster, stdin=json.dumps(values or {}))


class Rendered:
    def __init__(self, base, values=None, release="runjury"):
        text = output(template(base, values, release))
        self.objects = [one for one in yaml.load_all(text, yaml.CSafeLoader) if one]

    def all(self, kind):
        """By service. One that belongs to no service is under None."""
        return {one["metadata"]["labels"].get(COMPONENT): one for one in self.objects if one["kind"] == kind}

    @property
    def pods(self):
        return {name: one["spec"]["template"] for name, one in (self.all("Deployment") | self.all("Job")).items()}

    def container(self, name):
        [container] = self.pods[name]["spec"]["containers"]
        return container

    def environment(self, name, secrets):
        """As the kubelet makes it. `secrets` has the values, by the Secret's name and the key."""
        variables = {}
        for variable in self.container(name)["env"]:
            if "value" in variable:
                variables[variable["name"]] = variable["value"]
                continue
            source = variable["valueFrom"]["secretKeyRef"]
            if (source["name"], source["key"]) in secrets or not source.get("optional"):
                variables[variable["name"]] = secrets[source["name"], source["key"]]
        return variables

    def selected(self, labels):
        return {name for name, pod in self.pods.items() if labels.items() <= pod["metadata"]["labels"].items()}

    def port(self, name, named):
        [number] = [port["containerPort"] for port in self.container(name)["ports"] if port["name"] == named]
        return number

    def behind(self, service, port):
        """The container, and its port, to which a port of the Service of that name leads."""
        [spec] = [one["spec"] for one in self.all("Service").values() if one["metadata"]["name"] == service]
        [name] = self.selected(spec["selector"])
        [target] = [one["targetPort"] for one in spec["ports"] if port in (one["name"], one["port"])]
        return name, self.port(name, target)

    def routed(self, path):
        """The container and port to which the Ingress sends a path: by the longest rule that matches."""
        [rule] = self.all("Ingress")[None]["spec"]["rules"]
        matching = [one for one in rule["http"]["paths"] if f"{path}/".startswith(f"{one['path'].rstrip('/')}/")]
        backend = max(matching, key=lambda one: len(one["path"]))["backend"]["service"]
        return self.behind(backend["name"], backend["port"]["name"])


rendered = cache(Rendered)
