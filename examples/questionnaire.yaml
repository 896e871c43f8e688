# graphville survey examples/responses.csv --questionnaire examples/questionnaire.yaml
# graphville validate examples/questionnaire.yaml examples/responses.csv --hold-out plan
# The people in responses.csv are made up.
questions:
  - {name: travel, ask: "How do you get to work?", several: [Bus, Bicycle, Car, On foot]}
  - name: why
    when: {of: travel, equals: Car}
    ask: "You travel by ${travel}. What would make you leave the car at home?"
    text: true
  - name: money
    ask: How easy is it for you to pay your bills?
    choices: [Very easy, Fairly easy, Fairly hard, Very hard, Prefer not to say]
    order: scale
    off_scale: [Prefer not to say]
  - name: price
    pick: 1
    shuffle:
      - {name: low, set: {fare: two}}
      - {name: high, set: {fare: five}}
  - show: The council plans to change the bus fare from three coins to ${fare}.
  - name: plan
    ask: How good is this plan for
    rows: {you: you, town: the town}
    scale: [1, 7]
    labels: [very bad, very good]
