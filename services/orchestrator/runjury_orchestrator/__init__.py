"""The orchestrator: plays runs, turns their outcomes into verdicts, and runs backtests and schedules."""
