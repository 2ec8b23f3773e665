import random
from operator import itemgetter

import pytest

from runjury_base.problems import Refused
from runjury_registry.drafts.domain import DraftMerge


def merged(base, ours, theirs):
    merge = DraftMerge()
    return merge.named("items", base, ours, theirs, itemgetter(0)), [error.message for error in merge.clashes]


def edited(rng, base, side):
    items = [(name, side if rng.random() < 0.2 else text) for name, text in base if rng.random() > 0.15]
    for number in range(rng.randrange(3)):
        items.insert(rng.randint(0, len(items)), (f"{side}{number}", side))
    if rng.random() < 0.2:
        rng.shuffle(items)
    return items


def test_a_merge_holds_every_change_of_both_sides_or_names_the_item_that_both_changed():
    rng, clean = random.Random(1), 0
    for _ in range(2000):
        base = [(f"item{number}", "old") for number in range(rng.randrange(6))]
        ours, theirs = edited(rng, base, "ours"), edited(rng, base, "theirs")
        result, clashes = merged(base, ours, theirs)
        was, got = dict(base), dict(result)
        assert len(got) == len(result)
        for name, _ in base + ours + theirs:
            changes = {dict(side).get(name) for side in (ours, theirs)} - {was.get(name)}
            assert any(repr(name) in clash for clash in clashes) == (len(changes) == 2)
            assert got.get(name) in (changes or {was.get(name)})
        assert merged(base, ours, base) == (ours, [])
        assert merged(base, base, theirs) == (theirs, [])
        clean += not clashes
    assert 500 < clean < 1900


def test_one_sides_order_is_kept_and_two_different_orders_clash():
    a, b, c, d = ((name, "") for name in "abcd")
    assert merged([a, b, c], [c, a, b], [a, d, b, c]) == ([c, a, d, b], [])
    assert merged([a, b], [a, b, c], [a, b, d]) == ([a, b, d, c], [])
    assert merged([a, b, c], [c, a, b], [b, a, c])[1] == ["both the draft and a later save changed their order"]


def test_one_for_true_is_a_change():
    merge = DraftMerge()
    merge.whole(["default"], 1, True, 2)
    with pytest.raises(Refused, match=r"Draft 2 clashes with version 3\. default:"):
        merge.finish(2, 3)
