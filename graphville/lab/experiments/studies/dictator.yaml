# Six people each have ten coins, and may give any of them to a stranger.
scenario: towns/dictator.yaml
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
  - measure: "coin: share given"
    value: 0.28
    source: People give 28% on average (Engel, 2011, a meta-analysis).
