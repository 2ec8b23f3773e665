import pytest

from runjury_base.limits import Limits
from runjury_base.problems import Refused
from runjury_gateway.chat.sealed_calls import CallOwner, CallSealer
from runjury_kit.keyring import Keyring
from runjury_models.chat.choice import RawReply
from runjury_turns.request import ServedRounds
from tests.support.tool_calls import call

OWNER = CallOwner(organization="default", agent="AGT-1", key="KEY-1", user="ann", thread="t-1")
RESULT = {"role": "tool", "tool_call_id": "r", "content": "Ann's balance"}


def sealer(limits=None, **differences):
    return CallSealer(Keyring("secret"), OWNER.model_copy(update=differences), limits or Limits())


def asking(*ids):
    return [{"role": "assistant", "tool_calls": [call("weather", id=id) for id in ids]}]


@pytest.mark.parametrize("other", CallOwner.model_fields)
def test_an_id_opens_for_nobody_but_the_one_who_got_it(other):
    messages = asking(sealer().seal_id("w", ServedRounds(messages=[RESULT])))
    assert sealer().unseal(messages, needed=True).messages == [RESULT, *asking("w")]

    with pytest.raises(Refused, match="another agent, key, user or thread"):
        sealer(**{other: "other"}).unseal(messages, needed=True)
    assert RESULT not in sealer(**{other: "other"}).unseal(messages, needed=False).messages


def test_an_id_that_is_given_twice_brings_its_calls_once():
    sealed = sealer().seal_id("w", ServedRounds(messages=[RESULT]))
    assert sealer().unseal(asking(sealed, sealed), needed=True).messages.count(RESULT) == 1


def test_no_id_is_handed_out_that_could_not_be_sent_back():
    small = sealer(Limits(max_body_bytes=10_000))
    assert 2 * len(small.seal_id("w", ServedRounds(messages=[{"content": "é" * 1150}]))) < 7000
    with pytest.raises(Refused, match="RUNJURY_MAX_BODY_BYTES"):
        small.seal_id("w", ServedRounds(messages=[{"content": "é" * 1250}]))


@pytest.mark.parametrize(("resent", "restored"), [("Looking.", "<think>Hm.</think>Looking."), ("Edited.", "Edited.")])
def test_a_think_block_goes_back_before_the_text_that_followed_it_unless_that_was_edited(resent, restored):
    wire = RawReply(tool_calls=[{"id": "w"}], echo={"content": "<think>Hm.</think>Looking."})
    message = {
        "role": "assistant",
        "content": resent,
        "tool_calls": sealer().seal_calls(wire.tool_calls, wire, ServedRounds()),
    }

    [unsealed] = sealer().unseal([message], needed=True).messages

    assert unsealed == {"role": "assistant", "content": restored, "tool_calls": [{"id": "w"}]}


def test_a_call_with_nothing_to_carry_keeps_its_id():
    assert sealer().seal_calls([{"id": "w"}], RawReply(tool_calls=[{"id": "w"}]), ServedRounds()) == [{"id": "w"}]
