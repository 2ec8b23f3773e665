from sqlalchemy import insert

from runjury_aggregator.feedback.comments import Comments
from runjury_aggregator.feedback.tables import waiting_feedback
from runjury_kit.database.columns import now
from runjury_kit.keyring import Keyring
from runjury_kit.resealing import Resealer
from tests.services.aggregator.conftest import schema
from tests.services.hosting import rows_of


async def test_the_comments_of_feedback_that_waits_for_its_turn_outlive_the_old_key(aggregator):
    db, comments = aggregator.context.db, [f"Comment {number:03}" for number in range(120)]
    given = {"organization": "acme", "given_by": "KEY-1", "sees_drafts": False, "given_at": now(), "rating": "up"}
    old, new = Comments(Keyring("old")), Comments(Keyring("new"))
    rows = [{**given, "target": comment, "comment": old.sealed(comment)} for comment in comments]
    await db.write(lambda connection: connection.execute(insert(waiting_feedback), rows).close())

    await Resealer(Keyring("new", "old")).reseal(db, schema)

    assert [new.opened(row.comment) for row in await rows_of(db, waiting_feedback)] == comments
