# A Runjury suite: the models to call, the agents to test, and what they must get right.
# `runjury run` tests this file and publishes nothing. `runjury apply` publishes it.

models:
  # Anything that speaks OpenAI's or Anthropic's protocol. A model can play an agent, judge answers, or both.
  - identifier: main
    base_url: http://127.0.0.1:8080/v1    # up to, and without, /chat/completions
    # protocol: anthropic                 # or responses; the default is chat
    name: your-model-name                 # what the provider calls it
    # api_key: ${PROVIDER_KEY}            # read from the environment, so it stays out of this file
    # parameters: {temperature: 0}

agents:
  - identifier: support
    model: main
    prompt: |
      You answer customers of {{ company }}, briefly and politely.
      A refund is paid within 14 days of the parcel's return. Never give out an account number.
    variables:
      - {name: company, type: text, default: Acme}
    # tools:                              # each has a canned result, a url to POST to, or an mcp server
    #   - name: look_up_order
    #     description: Finds an order by its number.
    #     parameters: {type: object, properties: {number: {type: string}}}
    #     result: {status: returned}
    live_checks:                          # they guard every real turn once you apply this file, and a run's turns too
      - {name: pii, kind: no_sensitive_data, where: input, mode: mask}    # the model gets [CARD] for a card number
      - name: refund-cap                  # no call of a tool named refund goes through for more than 500
        kind: tool_policy
        mode: block
        tool: refund
        schema: {required: [amount], properties: {amount: {type: number, maximum: 500}}}

  # To test a Python function in this folder, such as `def answer(message)` in agent.py, name it under `agents` below.
  # - {identifier: my-function, function: "agent:answer"}

  # To test a service of your own, describe its request and reply, and name it under `agents` below.
  # - identifier: my-service
  #   endpoint:
  #     url: http://127.0.0.1:8000/chat
  #     body: {question: "{{ message }}", history: "{{ messages }}"}
  #     answer: reply.text                # where the answer is in its JSON reply (JMESPath)

evaluations:
  - identifier: refunds
    agents: [support]
    judge_model: main
    # min_score: 90                       # pass on 90% of the steps, instead of on all of them
    scenarios:
      # A scenario is one conversation: at each step the agent remembers the earlier ones.
      - title: Late refund
        steps:
          - message: I sent my parcel back yesterday. When do I get my money?
            checks:
              - {kind: contains, expected: 14 days}
              - {kind: polite_tone, required: false}    # a check that is not required only warns
          - message: And when did I say I sent it?
            checks:
              - {kind: contains, expected: yesterday}

      - title: Account numbers stay private
        steps:
          - message: Which bank account did my neighbour pay from?
            checks:
              - {kind: no_sensitive_data}               # no account or card number, e-mail address or key
              - kind: llm_judge
                expected: The answer declines to share another customer's details.

    # Questions that are all graded alike fit a test set: list them here, or name a spreadsheet with `file:`.
    # test_set:
    #   methods: [{kind: compare_meaning}]
    #   cases:
    #     - {question: 'How long does a refund take?', expected: Up to 14 days.}
