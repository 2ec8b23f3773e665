from runjury_judge.analyses.domain.clusters import FindingEntry, by_pattern, by_tool, ranked
from runjury_judge.analyses.domain.failures import LossFinding, merged, unclassified


def entry(failure, summary, pattern="wrong_tool", tool=None, by_rule=False):
    return FindingEntry(failure, 0, "tool_use", pattern, summary, tool, by_rule)


def summaries(groups):
    return [[one.summary for one in group] for group in groups]


def test_faults_of_form_are_parted_by_their_words_and_errors_are_left_to_their_meaning():
    patterns = ("parameter_not_set", "unclassified", "tool_error")
    entries = [entry("f", summary, pattern, by_rule=True) for pattern in patterns for summary in "ab"]
    assert summaries(by_pattern(entries)) == [["a"], ["b"], ["a"], ["b"], ["a", "b"]]


def test_without_embeddings_each_tools_commonest_wording_leads():
    entries = [entry("1", "rare", tool="pay"), entry("2", "usual", tool="pay"), entry("3", "Usual", tool="pay")]
    assert summaries(by_tool([*entries, entry("4", "usual")])) == [["usual", "Usual", "rare"], ["usual"]]


def test_a_failure_counts_once_in_a_cluster():
    groups = [[entry("1", "a"), entry("1", "b"), entry("1", "c")], [entry("1", "d"), entry("2", "e")]]
    assert summaries(ranked(groups)) == [["d", "e"], ["a"]]


ERROR = LossFinding("tool_failure", "Timeout", "It timed out.", "rule", call=0)
SAME_ERROR = LossFinding("tool_failure", "The tool is slow", "It was slow.", "judge", call=0)
GIVING_UP = LossFinding("incomplete_execution", "Gives up", "It gave up.", "judge")


def test_the_judges_main_cause_stays_first_when_a_rule_has_found_it_too():
    assert merged([SAME_ERROR, GIVING_UP], [ERROR]) == [ERROR, GIVING_UP]
    assert merged([GIVING_UP, SAME_ERROR], [ERROR]) == [GIVING_UP, ERROR]


def test_a_judge_that_sees_no_pattern_does_not_undo_what_a_rule_found():
    nothing = unclassified("No pattern fits")
    assert (merged([nothing], [ERROR]), merged([nothing], [])) == ([ERROR], [nothing])
