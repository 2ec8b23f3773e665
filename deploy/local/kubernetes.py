"""Kubernetes' API server with its etcd. It admits and stores objects; with no controller or node, nothing runs."""

import json
import secrets
from pathlib import Path

from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

from deploy.local.server import HOST, Server, free_port
from deploy.local.tools import fetch_tool


class Etcd(Server):
    name = "etcd"
    ready_line = "ready to serve client requests"

    def __init__(self) -> None:
        super().__init__()
        self._program = fetch_tool("etcd")
        self.url = f"http://{HOST}:{self.port}"

    def _prepare(self) -> None:
        """It makes its own data folder."""

    def _command(self) -> list[str | Path]:
        peers = f"http://{HOST}:{free_port()}"
        settings = {
            "listen-client-urls": self.url,
            "advertise-client-urls": self.url,
            "listen-peer-urls": peers,
            "initial-advertise-peer-urls": peers,
            "initial-cluster": f"default={peers}",
        }
        return [self._program, *(f"--{key}={value}" for key, value in settings.items())]


class ApiServer(Server):
    """Whoever has `token` may do anything. It listens a moment before its `/readyz` succeeds."""

    name = "kube-apiserver"
    ready_line = "Serving securely"

    def __init__(self, etcd: Etcd) -> None:
        super().__init__()
        self._program, self._etcd = fetch_tool("kube-apiserver"), etcd
        self.url, self.token = f"https://{HOST}:{self.port}", secrets.token_hex(16)

    @property
    def certificate(self) -> Path:
        return self.folder / "apiserver.crt"

    @property
    def kubeconfig(self) -> Path:
        return self.folder / "kubeconfig"

    def _prepare(self) -> None:
        key = ec.generate_private_key(ec.SECP256R1())
        (self.folder / "accounts.key").write_bytes(
            key.private_bytes(Encoding.PEM, PrivateFormat.TraditionalOpenSSL, NoEncryption())
        )
        (self.folder / "tokens.csv").write_text(f"{self.token},admin,admin,system:masters\n")
        cluster = {"server": self.url, "certificate-authority": str(self.certificate)}
        config = {
            "clusters": [{"name": "local", "cluster": cluster}],
            "users": [{"name": "admin", "user": {"token": self.token}}],
            "contexts": [{"name": "local", "context": {"cluster": "local", "user": "admin"}}],
            "current-context": "local",
        }
        self.kubeconfig.touch(0o600)
        self.kubeconfig.write_text(json.dumps(config))

    def _command(self) -> list[str | Path]:
        settings = {
            "etcd-servers": self._etcd.url,
            "bind-address": HOST,
            "advertise-address": HOST,
            "secure-port": self.port,
            "cert-dir": self.folder,
            "token-auth-file": "tokens.csv",
            "anonymous-auth": "false",
            "service-account-issuer": self.url,
            "service-account-key-file": "accounts.key",
            "service-account-signing-key-file": "accounts.key",
            "service-cluster-ip-range": "10.96.0.0/24",
            # Any other refuses to advertise a loopback address.
            "endpoint-reconciler-type": "none",
            "watch-cache": "false",
        }
        return [self._program, *(f"--{key}={value}" for key, value in settings.items())]
