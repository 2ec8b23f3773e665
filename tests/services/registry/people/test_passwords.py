from contextlib import AsyncExitStack

import pytest
from pydantic import SecretStr

from runjury_base.problems import Refused
from runjury_contracts.access.people import SignIn, plain_address
from runjury_registry.organizations.bootstrap import first_admin
from runjury_registry.people import passwords
from runjury_registry.people import store as people
from runjury_registry.people.service import sign_in
from tests.services.hosting import Clock

ADA = "ada@example.com"


async def test_guesses_are_counted_for_each_address_and_organization_until_the_window_ends(registry):
    clock = Clock()

    def guess(organization="default", email=ADA):
        return registry.change(organization, lambda tenant: passwords.count_guess(tenant, email, clock()))

    for _ in range(passwords.MOST_GUESSES):
        await guess()
        clock.advance(minutes=1)
    with pytest.raises(Refused, match="Try again in 5 min") as refusal:
        await guess()
    assert refusal.value.retry_after == 300
    await guess(organization="other")
    await guess(email="bob@example.com")
    clock.advance(minutes=5)
    await guess()


async def test_a_password_that_is_changed_while_it_is_being_checked_starts_no_session(registry, monkeypatch):
    await first_admin(registry, f"{ADA}:the old password")
    check = passwords.matches

    async def overtaken(password, stored):
        await registry.change("default", lambda tenant: people.set_password(tenant, ADA, "a new hash"))
        return await check(password, stored)

    monkeypatch.setattr(passwords, "matches", overtaken)
    with pytest.raises(Refused, match="is wrong"):
        await sign_in(registry, SignIn(email=ADA, password="the old password"))


async def test_a_full_line_of_sign_ins_turns_the_next_away_and_then_frees_its_places():
    for _ in range(2):
        async with AsyncExitStack() as line:
            for _ in range(passwords.MOST_WAITING):
                await line.enter_async_context(passwords.place_in_line())
            with pytest.raises(Refused, match="at once"):
                await line.enter_async_context(passwords.place_in_line())


async def test_a_password_is_the_same_however_its_accents_are_composed():
    stored = await passwords.hashed(SecretStr("caf\u00e9 au lait"))
    assert await passwords.matches(SecretStr("cafe\u0301 au lait"), stored)
    assert not await passwords.matches(SecretStr("cafe au lait"), stored)


def test_no_other_letter_is_folded_into_an_ascii_address():
    assert plain_address("Kim@Example.com") == "kim@example.com" != plain_address("\u212aim@example.com")
