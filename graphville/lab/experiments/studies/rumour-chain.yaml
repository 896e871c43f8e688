# An account of six details passes through five tellings. How much of it arrives?
scenario: towns/rumour-chain.yaml
seeds: 5

# The rules answer what is not under study, to save calls.
settings:
  routes:
    rooms: rule
    know_oneself: rule
    secrets: rule
    day_plan: rule
    replan: rule
    decompose: rule
    attend: rule
    intend: rule
  talk: {max_turns: 2}
  # Room for all that a teller heard, so that it is the mind that drops a detail, and not retrieval.
  retrieval: {top: 15}

conditions:
  chain: {}

accounts:
  crash:
    known_by: [Bruno, Femi]
    details:
      - A red van hit the fountain
      - The crash was on Tuesday
      - The driver was a dentist
      - Three crates of lemons fell out
      - A boy with a drum called the police
      - The repair will cost 900 pounds

published:
  - measure: "crash: share known by Femi"
    value: 0.3
    source: People lose about 70% of the details in five or six tellings (Allport and Postman, 1947).
