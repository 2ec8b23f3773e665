import json
from pathlib import Path

import pytest

import runjury


def test_a_files_agent_is_rolled_out_judged_rolled_back_and_promoted(admin, shop):
    assert "has had no rollout" in admin.refusal("rollouts promote shop")
    assert "Name either a version" in admin.refusal("rollouts start shop")
    Path("suite.json").write_text(json.dumps({"agents": [shop["agents"][0] | {"prompt": "Be brief."}]}))
    assert "has no agent 'other'" in admin.refusal("rollouts start other --file suite.json")
    assert "--share: " in admin.refusal("rollouts start shop --file suite.json --share 10")

    assert admin("rollouts start shop --file suite.json").stdout == "Version 2 of shop has 10% of the chats.\n"
    assert "--share: " in admin.refusal("rollouts change shop --share 1")
    assert admin("rollouts change shop --share 0.25").stdout == "Version 2 of shop has 25% of the chats.\n"
    verdict = admin("rollouts verdict shop --since 1h").stdout.splitlines()
    assert verdict[0].startswith("wait: There is no live check")
    assert verdict[3].split() == ["No", "error", "-", "0", "of", "0", "0", "of", "0", "-", "-", "-", "unknown"]
    assert admin("rollouts roll-back shop").stdout == "Version 2 of shop is rolled back.\n"
    assert "has already been rolled back" in admin.refusal("rollouts promote shop")

    admin("rollouts start shop@2 --share 0.5 --sticky user --automatic --margin 0.05")
    assert admin.json("rollouts verdict shop --stable 1 --candidate 2")["unit"] == "user"
    admin("rollouts promote shop")
    listed = [(one["status"], one["share"], one["automatic"]) for one in admin.json("rollouts list shop")["items"]]
    assert listed == [("promoted", 0.5, True), ("rolled_back", 0.25, False)]


def test_the_sdk_does_the_same(server, team, shop):
    with runjury.Client(server.url, team.api.key) as client:
        first = client.start_rollout("shop", shop["agents"][0] | {"prompt": "Be brief."}, margin=0.1)
        assert (client.rollout_verdict("shop").rollout, client.rollout_verdict("shop", 1, 2).margin) == (first.id, 0.1)
        assert client.rollout_verdict("shop", "1", "2", since=first.started_at).by == "release"
        assert client.set_rollout_share(first, 0.3).share == 0.3
        assert client.roll_back(first).status == "rolled_back"
        with pytest.raises(runjury.Refused, match="already been rolled back"):
            client.promote(first)

        promoted = client.promote(client.start_rollout("shop", 2, share=0.5))

        assert client.rollouts("shop")[0] == promoted
    assert team.api.get("/v1/agents/shop")["version"] == 2
