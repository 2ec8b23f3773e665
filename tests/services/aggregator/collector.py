"""Stands in for an OpenTelemetry collector that takes logs over HTTP."""

from aiohttp import web
from opentelemetry.proto.collector.logs.v1.logs_service_pb2 import ExportLogsServiceRequest

from tests.support.mock_server import MockServer


class Collector(MockServer):
    """Answers its first requests with `statuses`. `events` has each record that it took, with its attributes."""

    def __init__(self, *statuses):
        super().__init__()
        self._statuses = list(statuses)
        self.headers, self.events = [], []

    async def _handle(self, request):
        self.headers.append(request.headers)
        if (request.path, request.content_type) != ("/v1/logs", "application/x-protobuf"):
            return web.Response(status=404)
        if self._statuses:
            return web.Response(status=self._statuses.pop(0))
        for resource in ExportLogsServiceRequest.FromString(await request.read()).resource_logs:
            for record in (record for scope in resource.scope_logs for record in scope.log_records):
                attributes = {one.key: getattr(one.value, one.value.WhichOneof("value")) for one in record.attributes}
                self.events.append((record, attributes))
        return web.Response()
