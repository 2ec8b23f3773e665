"""The alert rules and the dashboard, as the files that are shipped."""

import json

import yaml

from tests.deploy.chart import CHART

ALERTS = CHART / "files/alerts.yaml"
RULES = {rule["alert"]: rule for group in yaml.safe_load(ALERTS.read_text())["groups"] for rule in group["rules"]}
DASHBOARD = json.loads((CHART / "files/dashboard.json").read_text())
PANEL_QUERIES = [target["expr"] for panel in DASHBOARD["panels"] for target in panel["targets"]]
