import httpx
from fastapi import APIRouter, FastAPI

from runjury_kit.web.lazy import LazyRoute


async def test_only_the_routes_that_a_path_may_match_are_analysed_and_all_are_described():
    analysed = []
    router = APIRouter(route_class=LazyRoute, generate_unique_id_function=lambda r: analysed.append(r.path) or r.path)
    for path in ("/agents/{name}", "/runs/{name}/report", "/runs/{name}"):
        router.get(path)(lambda name: name)
    app = FastAPI()
    app.router.routes += router.routes

    async with httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://test") as client:
        assert (await client.get("/runs/7")).json() == "7"
        assert (await client.post("/runs/7")).status_code == 405
    assert analysed == ["/runs/{name}"]
    assert len(app.openapi()["paths"]) == 3
