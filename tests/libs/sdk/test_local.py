import pytest

from runjury import AsyncClient, Refused, SuiteError
from tests.support.mock_server import MockServer


async def test_a_suite_is_applied_run_and_reported_in_one_process(tmp_path):
    steps = [{"message": "Hi", "checks": [{"kind": "contains", "expected": "hello"}]}]
    with MockServer(lambda received: {"answer": "Hello."}) as agent:
        async with AsyncClient.local(tmp_path) as client:
            await client.apply(
                {
                    "agents": [{"identifier": "shop", "endpoint": {"url": agent.url}}],
                    "evaluations": [
                        {"identifier": "e", "agents": ["shop"], "scenarios": [{"title": "t", "steps": steps}]}
                    ],
                }
            )
            [ended] = await client.wait(await client.start_runs("e", release="abc", idempotency_key="once"))
            [again] = await client.start_runs("e", release="abc", idempotency_key="once")
            report = await client.report(ended.id)
            assert [run.id async for run in client.runs(evaluation="e")] == [ended.id] == [again.id]
            assert await client.cancel(ended.id) == await client.run(ended.id) == ended
    assert (report.verdict, report.release, report.scenarios[0].steps[0].answer) == ("ok", "abc", "Hello.")


async def test_a_mistake_has_a_line_in_a_file_and_a_field_in_a_document(tmp_path):
    file = tmp_path / "suite.yaml"
    file.write_text("agents:\n  - identifier: shop\n    promt: Hi\n")
    async with AsyncClient.local(tmp_path / "data") as client:
        with pytest.raises(SuiteError, match=r"suite\.yaml:3:5: agents\[0\]\.promt: unknown field"):
            await client.apply(file)
        with pytest.raises(Refused, match=r"agents\[0\]\.promt: unknown field"):
            await client.apply({"agents": [{"identifier": "shop", "promt": "Hi"}]})
