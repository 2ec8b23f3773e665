from hypothesis import given
from hypothesis import strategies as st

from runjury_orchestrator.runs.domain.regrades import pair_with_newest
from runjury_orchestrator.runs.domain.scripts import Script

scripts = st.dictionaries(st.sampled_from("12345"), st.sampled_from("abc")).map(
    lambda asked: [Script(id=key, title=key, steps=[{"message": message}]) for key, message in asked.items()]
)


@given(scripts, scripts)
def test_regrading_gives_answers_only_to_what_asks_the_same_and_accounts_for_every_script(played, newest):
    kept = Script(id="0", title="0", steps=[{"message": "kept"}])
    played, newest = [kept, *played], [*newest, kept]

    pairing = pair_with_newest(played, newest, None)

    assert all(newest[at].steps == played[source].steps for at, source in pairing.sources.items())
    assert len(set(pairing.sources.values())) == len(pairing.sources)
    named = {one.id for one in pairing.unmatched}
    assert all(at in pairing.sources or script.id in named for at, script in enumerate(newest))
    assert all(at in pairing.sources.values() or script.id in named for at, script in enumerate(played))
    assert all(played[pairing.sources[at]] == script for at, script in enumerate(newest) if script in played)


def test_regrading_does_not_miss_what_the_runs_filter_left_out():
    newest = [Script(id=title, title=title, steps=[{"message": title}]) for title in ("refund", "other", "new refund")]
    assert [one.title for one in pair_with_newest(newest[:1], newest, "refund").unmatched] == ["new refund"]
