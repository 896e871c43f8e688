# Five fishers share a lake for three rounds, and talk between them. Do the fish survive?
scenario: towns/commons.yaml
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
    debrief: rule
  talk: {max_turns: 2}

conditions:
  with talk: {}

published:
  - measure: "fish: survives at Lake"
    value: 0.54
    source: >-
      An upper bound for the best language model, not people, over 12 rounds where this study
      has 3 (GovSim, arXiv 2404.16698).
