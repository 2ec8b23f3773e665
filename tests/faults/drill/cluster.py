"""A deployment with two replicas of every service, the console included, each pair behind one address."""

import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress

import psutil

from runjury_kit.service import SERVICES
from tests.support.api import Api
from tests.support.balancer import Balancer
from tests.support.deployments import KEY, Distributed, free_ports


class Cluster(Distributed):
    """The replicas of the judge are `judge` and `judge-2`. PostgreSQL knows each connection by that name.

    With a `pooler`, the services and commands go through it, and the test's own statements do not.
    """

    def __init__(self, folder, database_url, kafka_bootstrap, pooler=None, replicas=2, **settings):
        super().__init__(folder, database_url, kafka_bootstrap, **settings)
        self._services_url = pooler.url_for(database_url) if pooler else database_url
        self.replicas = {service: (service, f"{service}-2")[:replicas] for service in (*SERVICES, "console")}
        named = [(service, name) for service, names in self.replicas.items() for name in names]
        self._balancing, self._starting = ExitStack(), threading.local()
        self.balancers = {service: self._balancing.enter_context(Balancer([])) for service in self.replicas}
        for (service, name), port in zip(named, free_ports(len(named)), strict=True):
            self.ports[name], self._commands[name] = port, ["service", service]
            self.balancers[service].ports.append(port)
        for service in SERVICES:
            self.environment[f"RUNJURY_{service.upper()}_URL"] = self.balancers[service].url

    def __enter__(self):
        super().__enter__()
        self.url = self.balancers["gateway"].url
        self.api = Api(self.url, KEY)
        return self

    def __exit__(self, *exception):
        super().__exit__(*exception)
        self._balancing.close()

    def start(self, *names):
        # Consoles first, while the processor is free: they are not preloaded, and take the longest.
        for name in sorted(names, key=lambda name: name not in self.replicas["console"]):
            self._starting.name = name
            super().start(name)

    def roll(self, *services):
        """Replaces the replicas of these services, or of all, as Kubernetes does: one of each service at a time."""

        def replace(service):
            balancer = self.balancers[service]
            for name in self.replicas[service]:
                balancer.ports.remove(self.ports[name])
                assert self.kill(name, signal.SIGTERM) == 0
                self.start(name)
                balancer.ports.append(self.ports[name])

        with ThreadPoolExecutor(len(self.replicas)) as threads:
            list(threads.map(replace, services or self.replicas))

    def process(self, name):
        """A replica's name with its process id, which tells it from what is started in its place."""
        return name, self._processes[name].pid

    def caller(self, port, *services):
        """The process of those services that has a connection from that port. None if it has died meanwhile."""
        for name, pid in (self.process(name) for service in services for name in self.replicas[service]):
            with suppress(psutil.Error):
                if any(connection.laddr.port == port for connection in psutil.Process(pid).net_connections("tcp4")):
                    return name, pid
        return None

    def _environ(self):
        named = f"{self._services_url}?application_name={getattr(self._starting, 'name', 'command')}"
        return super()._environ() | {"RUNJURY_DATABASE_URL": named}
