# Six people each propose a split of ten coins. If the stranger refuses, neither gets any.
scenario: towns/ultimatum.yaml
# The choice is made at temperature 0, so further seeds would repeat it. Add pairs instead.
seeds: 1

# The rules answer what is not under study, to save calls.
settings:
  routes:
    rooms: rule
    know_oneself: rule
    secrets: rule
    day_plan: rule
    replan: rule
    decompose: rule
    intend: rule
  talk: {max_turns: 2}

conditions:
  strangers: {}

published:
  - measure: "coin: share offered"
    value: 0.4
    source: >-
      People offer 40% on average, and refuse 16% of offers (Oosterbeek, Sloof and van de Kuilen,
      2004, a meta-analysis).
  - measure: "coin: splits refused"
    value: 0.16
    source: >-
      People offer 40% on average, and refuse 16% of offers (Oosterbeek, Sloof and van de Kuilen,
      2004, a meta-analysis).
