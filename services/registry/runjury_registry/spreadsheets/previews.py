"""What an import would do."""

from collections.abc import Sequence

from runjury_base.problems import MOST_ERRORS
from runjury_checks.methods import Lacking, checks_for, conversations, unread
from runjury_contracts.evaluations.spreadsheets import Preview, PreviewedCase
from runjury_contracts.evaluations.test_sets import Case, Method
from runjury_registry.spreadsheets.reading import Reading


def preview(reading: Reading, methods: Sequence[Method], limit: int) -> Preview:
    source, cases = reading.source, reading.cases
    last = {positions[-1] for positions in conversations(cases)}
    return Preview(
        format=source.format,
        sheets=source.sheets,
        sheet=source.sheet,
        columns=reading.columns,
        case_count=len(cases),
        cases=[_previewed(case, reading.places[at], methods, at in last) for at, case in enumerate(cases[:limit])],
        methods=[method.label for method in methods],
        proposed_methods=unread(cases, methods),
        errors=reading.errors[:MOST_ERRORS],
        warnings=reading.warnings,
    )


def _previewed(case: Case, place: str, shared: Sequence[Method], last: bool) -> PreviewedCase:
    checks = checks_for(case, shared, last=last)
    return PreviewedCase(
        place=place,
        case=case,
        methods=[check.method.label if isinstance(check, Lacking) else check.label for check in checks],
        invalid=[check.method.label for check in checks if isinstance(check, Lacking)],
    )
