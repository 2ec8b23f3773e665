"""The times that a schedule's form offers, and their names."""

PRESETS = {
    "0 6 * * *": "Every day at 06:00",
    "0 6 * * 1-5": "Monday to Friday at 06:00",
    "0 6 * * 1": "Every Monday at 06:00",
    "0 * * * *": "Every hour",
}
