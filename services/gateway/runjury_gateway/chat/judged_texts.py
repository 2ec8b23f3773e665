"""What judges made of earlier input, remembered by keyed hash, since a caller sends its history again and again."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import TypeVar

from sqlalchemy import Connection, Table, delete, select

from runjury_base.ids import digest
from runjury_base.problems import Unavailable
from runjury_contracts.access.callers import Caller
from runjury_contracts.agents.resolved import ResolvedAgent
from runjury_contracts.turns.outcomes import PlannedCheck
from runjury_gateway.chat.tables import passes, refusals
from runjury_grading.texts import Text
from runjury_kit.database.columns import now
from runjury_kit.database.statements import among, insert_new
from runjury_kit.keyring import Keyring
from runjury_kit.service import Context
from runjury_turns.guard.history import MessageRound
from runjury_turns.guard.inputs import JudgedInput
from runjury_turns.guard.plan import plan_of

Judged = TypeVar("Judged")


class JudgedTexts:
    """The verdicts on one agent's input. They are in the database because the next request may go to another replica.

    A refusal holds for all the agent's versions. A pass holds only while its judges and their rules stay the same.
    """

    def __init__(self, context: Context, organization: str, agent: str, judges: Sequence[PlannedCheck]) -> None:
        self._db = context.db
        self._keyrings = context.keyring.each
        self._organization = organization
        self._agent = agent
        self._rules = digest(*(planned.model_dump_json(include={"check", "judge"}) for planned in judges))

    async def recall(self, rounds: Sequence[MessageRound]) -> JudgedInput:
        """While the database is down, nothing is known, and so everything is judged.

        What is known only under the other secret key is stored anew, so that a long conversation outlives that key.
        """
        texts = [text for round_ in rounds for text in round_.texts]

        def find(connection: Connection, keyring: Keyring) -> JudgedInput:
            passed = {self._pass(keyring, text): text for text in texts}
            refused = {self._refusal(keyring, round_.judged): round_.judged for round_ in rounds}
            return JudgedInput(_found(connection, passes, passed), _found(connection, refusals, refused))

        try:
            known, *others = await self._db.read(lambda connection: [find(connection, one) for one in self._keyrings])
        except Unavailable:
            return JudgedInput()
        for other in others:
            await self.remember(JudgedInput(other.passed, other.refused - known.refused), known)
            known = JudgedInput(known.passed | other.passed, known.refused | other.refused)
        return known

    async def remember(self, learnt: JudgedInput, known: JudgedInput) -> None:
        """A text that is sent again and now passes is forgiven. An outage must not cost the turn."""
        passed = learnt.passed - known.passed
        forgiven = learnt.admitted & known.refused
        if not (passed or forgiven or learnt.refused):
            return

        def store(connection: Connection) -> None:
            if forgiven:
                digests = [self._refusal(keyring, text) for keyring in self._keyrings for text in forgiven]
                connection.execute(delete(refusals).where(among(connection, refusals.c.digest, digests)))
            present = self._keyrings[0]
            self._add(connection, refusals, (self._refusal(present, text) for text in learnt.refused))
            self._add(connection, passes, (self._pass(present, text) for text in passed))

        with suppress(Unavailable):
            await self._db.write(store)

    def _add(self, connection: Connection, table: Table, digests: Iterable[str]) -> None:
        shared = {"organization": self._organization, "created_at": now()}
        insert_new(connection, table, [{**shared, "digest": one} for one in digests])

    def _refusal(self, keyring: Keyring, text: str) -> str:
        return keyring.mac("refusals", digest(self._organization, self._agent, text).encode()).hex()

    def _pass(self, keyring: Keyring, text: Text) -> str:
        plain = digest(self._organization, self._agent, self._rules, text.source, text.text)
        return keyring.mac("passes", plain.encode()).hex()


def judged_texts_for(context: Context, caller: Caller, resolved: ResolvedAgent) -> JudgedTexts | None:
    """None if no judge reads the agent's input."""
    if not (judges := plan_of(resolved.live).input_judges):
        return None
    # What a try is refused, perhaps by a draft, must not change what real callers' histories may hold.
    agent = f"{resolved.agent.identifier} tried" if caller.person else resolved.agent.identifier
    return JudgedTexts(context, caller.organization, agent, judges)


def _found(connection: Connection, table: Table, by_digest: dict[str, Judged]) -> set[Judged]:
    query = select(table.c.digest).where(among(connection, table.c.digest, by_digest))
    return {by_digest[found] for found in connection.scalars(query)}
