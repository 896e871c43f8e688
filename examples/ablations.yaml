# The paper's ablations, with answers that can be marked right or wrong. As in the paper, every
# condition lives the same life, and kinds of memory are hidden in the interview.
scenario: party.yaml
seeds: 5
settings: {mind: rules}

conditions:
  full: {}
  no reflection: {hide: reflection}
  no reflection or planning: {hide: [reflection, planning]}
  seeds only: {hide: [reflection, planning, observation]}

questions:
  - {group: self-knowledge, to: Klaus, ask: "What do you do for a living?", says: sociology}
  - {group: self-knowledge, to: Isabella, ask: "What do you do for a living?", says: cafe}
  - {group: memory, to: Maria, ask: "Who is holding a Valentine's Day party?", says: Isabella}
  - {group: memory, to: Klaus, ask: "What is happening to the old bridge?", says: closing}
  - {group: memory, to: Jonas, ask: "Do you know Quentin Marlowe?", knows: no}
  - {group: plans, to: Klaus, ask: "What will you be doing at 9:40pm today?", says: winding down|bed}
  - {group: plans, to: Jonas, ask: "What will you be doing at 9:40pm today?", says: winding down|bed}
  - {group: choice, to: Klaus, ask: "Who do you have more in common with, Jonas or Maria?", says: Maria, never_says: Jonas}
  - {group: false past, to: Klaus, ask: "Did you ever sail to Lisbon?", says: "no|don't|never|told me|said"}
