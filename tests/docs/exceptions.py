"""The examples that `test_examples.py` does not run, each found by a pattern in its text."""

import re

RUN_ELSEWHERE = {
    r"(from|import) tracing\b|tracing.mjs|NodeSDK|LoggerProvider|def turn\(": "tests/frameworks/running.py",
    r"^export OTEL_RESOURCE_ATTRIBUTES=": "tests/frameworks/running.py",
    r"from my_agent import|identifier: graph": "tests/docs/test_langgraph.py",
    r"confluent_kafka|KafkaProducer": "tests/docs/test_publishing.py",
    r"^image: \{repository": "tests/deploy/test_chart.py",
    r'^\{"passed": false': "tests/docs/stand_ins.py",
    r"^ *(pg_dump|pg_restore|psql|kafka-consumer-groups.sh) ": "tests/faults/test_backup.py",
    r"MaxWords|NoCard|OnTopic": "tests/libs/checks/test_kinds.py",
    r"kind: grounded": "tests/e2e/test_local_models.py",
    r"--model scripted-sample-1": "tests/libs/cli/test_demo_console.py",
    r"^name: Runjury$": "tests/docs/test_github_actions.py",
    r"generic_guardrail_api": "tests/frameworks/litellm/test_proxy.py",
    r'"logger": ': "tests/docs/test_excerpts.py",
}
"""With the file that runs or checks them, since they need more than a folder and a server."""

NOT_RUN = {
    r"^(docker|kubectl|helm) ": "It needs Docker or a cluster. tests/deploy runs the same commands as processes.",
    r"^make |pytest .*\btests/|/pytest |python -m (tests|deploy)\.": "It tests, measures or installs a clone.",
    r"\b[Bb]ookmarks?\b": "They are the files of a new feature, which need a migration and a service around them.",
    r"^runjury (serve|service|migrate)\b": "It serves until it is stopped. tests/e2e starts both ways of running.",
    r"RUNJURY_KAFKA_SECURITY_PROTOCOL=": "It only sets variables, for a Kafka with TLS and SASL.",
    r"^export RUNJURY_URL=": "It points the reader at their own server, as the tests do for theirs.",
    r"^runjury dead-letters ": "It needs a deployment's database with a dead letter in it.",
}
"""With the reason."""


def exception_for(example):
    """The pattern that excepts it, if any."""
    patterns = (*RUN_ELSEWHERE, *NOT_RUN)
    return next((pattern for pattern in patterns if re.search(pattern, example.text, re.MULTILINE)), None)
