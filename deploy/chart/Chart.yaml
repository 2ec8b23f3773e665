apiVersion: v2
name: runjury
description: Tells a team whether its AI agent still does its job. Needs a Kafka and a PostgreSQL of your own.
type: application
version: 0.1.0
appVersion: 0.1.0
# For a pod's `sleep` before it is stopped.
kubeVersion: ">=1.30.0-0"
