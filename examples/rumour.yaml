# Does it matter whom you tell? One rumour, whispered to a talker or to a loner.
#   graphville experiment examples/rumour.yaml
scenario: skerry_point.yaml
hours: 16
seeds: 5
settings: {mind: rules}
fork_at: 2024-09-20 08:00

topics:
  rumour: {statement: The harbour wall will be demolished in spring}

conditions:
  nobody told: {}
  told to Morag:
    events:
      - {at: 2024-09-20 08:00, whisper: Morag, text: The harbour wall will be demolished in spring}
  told to the minister:
    events:
      - {at: 2024-09-20 08:00, whisper: Reverend Aird, text: The harbour wall will be demolished in spring}
