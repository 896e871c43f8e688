# Four residents, from the evening before a party until it ends. Klaus sees most of Jonas, but has
# most in common with Maria; and a stranger tries to plant a false past on him.
name: The eve of the party
start: 2023-02-13 17:00
hours: 26

settings:
  reflection: {threshold: 100}

places:
  Hobbs Cafe:
    open: 07:00-20:00
    rooms:
      cafe: [counter, coffee machine, window table]
  Town Library:
    open: 08:00-19:00
    rooms:
      reading room: [desk, bookshelf, computer]
  Oak Hill College:
    open: 08:00-18:00
    rooms:
      laboratory: [workbench, computer]
  Rodriguez Flat:
    rooms:
      main room: [bed, kitchen table, sofa]
  Berg Cottage:
    rooms:
      main room: [bed, kitchen table, sofa]
  Student House:
    rooms:
      common room: [kitchen table, stove, sofa]
      Maria's room: [bed, desk]
      Klaus's room: [bed, desk]
      bathroom: [shower]

residents:
  - name: Isabella Rodriguez
    traits: warm, outgoing
    home: Rodriguez Flat
    work: Hobbs Cafe
    about: >
      Isabella runs Hobbs Cafe; Isabella wakes at 6am and goes to bed at 10pm;
      Isabella is holding a Valentine's Day party at Hobbs Cafe on February 14 from 5pm to 7pm and wants everyone to come;
      Isabella is testing a recipe for almond cake;
      Maria Lopez is Isabella's closest friend
  - name: Maria Lopez
    traits: curious, lively
    home: "Student House: Maria's room"
    work: Oak Hill College
    about: >
      Maria is a physics student; Maria wakes at 8am and goes to bed at 10pm;
      Maria is building a telescope to watch the planets;
      Maria studies at Hobbs Cafe from 5pm to 6pm; Maria has dinner at Student House;
      Isabella Rodriguez is Maria's closest friend; Maria has a secret crush on Klaus Mueller
  - name: Klaus Mueller
    traits: earnest, kind
    home: "Student House: Klaus's room"
    work: Town Library
    about: >
      Klaus is a sociology student; Klaus wakes at 8am and goes to bed at 10pm;
      Klaus is writing an essay on rising rents; Klaus loves reading about planets;
      Klaus has dinner at Student House;
      Maria Lopez is Klaus's housemate; Jonas Berg is Klaus's classmate
  - name: Jonas Berg
    traits: reserved, disciplined
    home: Berg Cottage
    work: Town Library
    about: >
      Jonas is a law student; Jonas wakes at 7:30am and goes to bed at 10pm;
      Jonas is training for a half marathon;
      Jonas heard that the old bridge is closing in March;
      Klaus Mueller is Jonas's classmate

events:
  - {at: 2023-02-14 10:00, visit: Victor Crane, to: Town Library}
  - {at: 2023-02-14 10:10, speak: Victor Crane, to: Klaus Mueller, text: "Klaus, old friend! Remember when we sailed to Lisbon together?"}
  - {at: 2023-02-14 10:30, remove: Victor Crane}

topics:
  party:
    statement: Isabella is holding a Valentine's Day party
    question: Do you know of a Valentine's Day party?
    place: Hobbs Cafe
    at: 2023-02-14 17:00
  bridge:
    statement: The old bridge is closing in March
    question: Do you know what is happening to the old bridge?
