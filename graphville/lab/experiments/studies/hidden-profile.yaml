# Three people choose a venue. The right one, the Chapel, shows only when they pool their facts.
scenario: towns/hidden-profile.yaml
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

conditions:
  facts spread: {}
  all told:
    events:
      - at: 2025-04-04 10:00
        announce: >
          The Mill's stalls would stand in the Long Court. The Long Court has no roof.
          Heavy rain is forecast for the day of the book fair.

published:
  - measure: "venue: voted Chapel"
    condition: facts spread
    value: 0.301
    source: Groups of language models, not people, with the facts spread (HiddenBench, arXiv 2505.11556).
  - measure: "venue: voted Chapel"
    condition: all told
    value: 0.807
    source: One language model alone, with all the facts (HiddenBench, arXiv 2505.11556).
