# One like or dislike is planted on a new post. Do those who see it afterwards follow?
scenario: towns/herding.yaml
seeds: 3

# The rules answer what is not under study, to save calls.
settings:
  routes:
    know_oneself: rule
    secrets: rule
    intend: rule
    look_times: rule
    outcome: rule

conditions:
  control: {}
  liked:
    events:
      - {at: 2025-04-07 04:00, like: parking}
  disliked:
    events:
      - {at: 2025-04-07 04:00, dislike: parking}

published:
  - measure: "parking: share liking"
    condition: liked
    relative_to: control
    value: 1.32
    source: One planted up-vote made an up-vote 32% likelier (Muchnik, Aral and Taylor, 2013).
  - measure: "parking: score"
    condition: liked
    relative_to: control
    value: 1.25
    source: It raised final ratings by 25%, while a planted down-vote was corrected (the same study).
