"""An audit entry as a sentence, such as `Changed the key ci: requests a minute from 60 to 600.`"""

import re
from collections.abc import Mapping

from runjury_contracts.access.audit import Action, FieldChange

PERMANENT_ID = re.compile(r"[A-Z]{3}-[0-9a-f]+")
_MOST_NAMED = 10
_VERBS = {
    "add": "Added",
    "cancel": "Cancelled",
    "change": "Changed",
    "create": "Added",
    "delete": "Deleted",
    "discard": "Discarded",
    "promote": "Promoted",
    "publish": "Published",
    "remove": "Removed",
    "replace": "Changed",
    "revoke": "Revoked",
    "set": "Set",
    "start": "Started",
}
_OPENINGS = {
    "apply_suite": "Applied a suite file, which saved",
    "change_own_password": "Changed the password of",
    "create_agent_draft": "Saved a draft of",
    "create_erasure": "Asked for",
    "create_evaluation_draft": "Saved a draft of",
    "create_personal_token": "Made",
    "add_case": "Added a case to",
    "add_scenario": "Added a scenario to",
    "delete_case": "Deleted a case of",
    "delete_rubrics": "Deleted the rubrics of",
    "delete_test_set": "Deleted the test set of",
    "discard_agent_draft": "Discarded a draft of",
    "discard_evaluation_draft": "Discarded a draft of",
    "discard_rejected_event": "Discarded",
    "discard_rejected_events": "Discarded all rejected events",
    "ensure_analysis_of_run": "Started",
    "import_test_set": "Imported a test set into",
    "mark_turn": "Marked a turn in",
    "publish_agent_draft": "Published a draft of",
    "publish_evaluation_draft": "Published a draft of",
    "regrade_run": "Graded again",
    "remove_identity_provider": "Removed single sign-on",
    "remove_label": "Removed the label of",
    "replace_agent_draft": "Changed a draft of",
    "replace_case": "Changed a case of",
    "replace_evaluation_draft": "Changed a draft of",
    "replace_notifications": "Changed the notifications",
    "replace_settings": "Changed the settings",
    "replace_test_set": "Changed the test set of",
    "replay_rejected_event": "Took again",
    "replay_rejected_events": "Took the rejected events again",
    "revoke_personal_token": "Revoked",
    "roll_back_rollout": "Rolled back",
    "save_thread_as_draft": "Saved a thread as a scenario in a draft of",
    "send_test_notice": "Sent a test notice",
    "set_capabilities": "Set the capabilities of",
    "set_identity_provider": "Saved single sign-on",
    "set_label": "Labelled",
    "set_password": "Set the password of",
    "set_role": "Set the role of",
    "sign_in": "Signed in",
    "sign_in_failed": "Failed to sign in",
    "sign_out": "Signed out of",
    "start_private_runs": "Started privately",
    "start_runs": "Started",
    "start_unsaved_run": "Started",
}
"""For the actions that are not a verb and the kind of thing that they name."""
_METHODS = {"password": "with a password", "openid": "with single sign-on"}
_VALUES = ("role", "capabilities", "share", "version", "position")
"""What a target may hold besides things."""
_GROUPS = ("live_checks", "monthly_limit", "pinned_model", "tool_router")
_LABELS = {
    "api_key": "API key",
    "assume_verified": "trust in unverified addresses",
    "base_url": "base address",
    "cron": "times",
    "disabled_kinds": "notices that are off",
    "emails": "mail addresses",
    "event": "rejected event",
    "has_slack_webhook": "Slack webhook",
    "min_score": "minimum score",
    "rate_limit": "requests a minute",
    "redirect_uris": "return addresses",
    "retention_days": "days of retention",
    "slack_webhook": "Slack webhook",
    "timeout_ms": "timeout in milliseconds",
    "token": "personal token",
    "url": "address",
}


def summary(action: Action, names: Mapping[str, str]) -> str:
    """`names` say what to call permanent ids."""
    method = _METHODS.get(action.target.get("method", ""))
    opening = " ".join(filter(None, [_opening(action), _things(action, names), method]))
    details = [_change(change, names) for change in action.changes] or _values(action)
    if action.more_changes:
        details.append(f"and {action.more_changes:,} more")
    return f"{opening}: {'; '.join(details)}." if details else f"{opening}."


def _opening(action: Action) -> str:
    if action.action == "apply_suite" and not action.results:
        return "Applied a suite file"
    if action.action in _OPENINGS:
        return _OPENINGS[action.action]
    verb, _, noun = action.action.partition("_")
    if verb not in _VERBS:
        return action.action.replace("_", " ").capitalize()
    if noun in action.target or any(result.kind == noun for result in action.results):
        return _VERBS[verb]
    return f"{_VERBS[verb]} the {_label(noun)}"


def _things(action: Action, names: Mapping[str, str]) -> str:
    """What was made or changed, and what that belongs to."""
    made = [
        _thing(result.kind, result.identifier or result.id, names)
        + (f" (version {result.version})" if result.version and not action.changes else "")
        for result in action.results[:_MOST_NAMED]
    ]
    if more := len(action.results[_MOST_NAMED:]) + action.more_results:
        made.append(f"{more:,} more")
    said = {"method", *_VALUES, *(result.kind for result in action.results)}
    if any(result.kind == "run" and result.id in names for result in action.results):
        said |= {"evaluation"}
    named = [_thing(kind, name, names) for kind, name in reversed(action.target.items()) if kind not in said]
    # A scenario is a part of the evaluation that comes of changing it.
    things = [*named, ", ".join(made)] if "scenario" in action.target else [", ".join(made), *named]
    return " of ".join(filter(None, things))


def _thing(kind: str, name: str, names: Mapping[str, str]) -> str:
    called = names.get(name, name)
    noun = _label(kind)
    if PERMANENT_ID.fullmatch(called) or (kind, called) in (("session", "current"), ("token", "current")):
        return f"{'an' if noun[0] in 'aeiou' else 'a'} {noun}"
    return f"the {noun} {called}"


def _values(action: Action) -> list[str]:
    """All that an entry of the first release knows of a change."""
    versioned = any(result.version for result in action.results)
    shown = [name for name in _VALUES if name != "position" and not (name == "version" and versioned)]
    return [f"{name} {action.target[name] or 'none'}" for name in shown if name in action.target]


def _change(change: FieldChange, names: Mapping[str, str]) -> str:
    *within, last = change.field
    # A check's own name is among these, and is not to be reworded.
    field = ", ".join([*(_label(part) if part in _GROUPS else part for part in within), _label(last)])
    if change.added or change.removed:
        moves = [f"{verb} {some}" for verb, some in (("added", change.added), ("removed", change.removed)) if some]
        return f"{field} ({'; '.join(moves)})"
    if change.after is None:
        return f"{field} changed"
    after = names.get(change.after, change.after)
    if change.before is None:
        return f"{field} {after}"
    return f"{field} from {names.get(change.before, change.before)} to {after}"


def _label(name: str) -> str:
    return _LABELS.get(name, name.replace("_", " "))
