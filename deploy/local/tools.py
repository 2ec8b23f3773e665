"""The programs with which the chart, the compose file and the alert rules are tested."""

import shutil
from pathlib import Path

from deploy.local.programs import UnavailableError, from_conda_forge, from_debian

_IN_CONDA_FORGE = {
    "docker-compose": "docker-compose=5.5.1",
    "etcd": "etcd=3.4.16",
    "helm": "kubernetes-helm=4.2.0",
    "kube-apiserver": "kubernetes-server=1.34.3",
    "mailpit": "mailpit=1.30.1",
}
TOOLS = (*_IN_CONDA_FORGE, "promtool")


def fetch_tool(program: str) -> Path:
    """One of `TOOLS`, fetched if it can be, since one on the PATH may be of any age. Raises UnavailableError."""
    advice = "Put it on the PATH"
    try:
        if program == "promtool":
            # conda-forge's Prometheus comes without it. It has a package of its own since Debian 13.
            return from_debian(["promtool", "prometheus"], program, advice=advice)
        return from_conda_forge(_IN_CONDA_FORGE[program], program, advice=advice, alone=True)
    except UnavailableError:
        if found := shutil.which(program):
            return Path(found)
        raise
