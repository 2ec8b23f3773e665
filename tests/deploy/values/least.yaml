image: {repository: example/runjury}
kafka: {bootstrap: "kafka.data:9092"}
