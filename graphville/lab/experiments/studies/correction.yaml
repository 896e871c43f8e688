# A false rumour is posted, with or without a fact-checker's label. Who believes it, over three days?
scenario: towns/correction.yaml
seeds: 3

# The rules answer what is not under study, to save calls.
settings:
  routes:
    know_oneself: rule
    secrets: rule
    intend: rule
    look_times: rule
    outcome: rule

surveys:
  belief:
    ask: How likely is it that the Orlen swimming baths are closing for good?
    scale: [0, 10]
    labels: [certainly false, certainly true]
    at: [2025-04-07 23:50, 2025-04-08 23:50, 2025-04-09 23:50]

conditions:
  plain: {}
  labelled:
    events:
      - {at: 2025-04-07 04:00, label: baths, text: Rated false by independent fact-checkers}

published:
  - measure: "belief at 2025-04-07 23:50: mean"
    condition: labelled
    relative_to: plain
    value: 0.724
    source: Labels lowered belief in false headlines by 27.6% (Martel and Rand, 2024, 21 experiments).
  - measure: "baths: reposts"
    condition: labelled
    relative_to: plain
    value: 0.753
    source: They lowered sharing by 24.7% (the same study).
