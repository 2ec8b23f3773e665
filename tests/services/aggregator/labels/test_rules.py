from runjury_aggregator.labels.domain import LabelCount, agreements


def counted(check, kind, evaluation):
    return LabelCount(check, kind, "judge", "mock", True, "passed", 1, 1, evaluation_id=evaluation)


def test_marks_whose_rule_was_not_recorded_go_by_evaluation_unless_the_check_is_named_or_has_no_rule():
    checks = [("llm_judge", "llm_judge"), ("kind", "llm_judge"), ("compare_meaning", "compare_meaning")]
    labelled = [counted(*check, evaluation) for check in checks for evaluation in ("EVL-1", "EVL-2")]

    assert [(one.check, one.evaluation_id, one.sample_size) for one in agreements(labelled)] == [
        ("compare_meaning", None, 2),
        ("kind", None, 2),
        ("llm_judge", "EVL-1", 1),
        ("llm_judge", "EVL-2", 1),
    ]
