name: A morning at the cafe
start: 2023-02-13 08:00
hours: 3

# Three hours hold too little for the usual threshold of 150.
settings:
  reflection: {threshold: 55}

places:
  Hobbs Cafe:
    open: 07:00-21:00
    rooms:
      cafe: [counter, coffee machine, stove, window table, piano]
      restroom: [toilet, basin]
  Town Library:
    open: 08:00-20:00
    rooms:
      reading room: [desk, bookshelf, computer]
  Rodriguez Flat:
    rooms:
      main room: [bed, wardrobe, kitchen table, sofa]
      bathroom: [shower]
  Student House:
    rooms:
      Maria's room: [bed, desk, computer]
      Klaus's room: [bed, desk, bookshelf]
      kitchen: [kitchen table, stove, sofa]
      bathroom: [shower]

residents:
  - name: Isabella Rodriguez
    age: 34
    traits: warm, outgoing
    home: Rodriguez Flat
    work: Hobbs Cafe
    about: >
      Isabella runs Hobbs Cafe and serves her customers herself;
      Isabella wakes at 6am and goes to bed at 10pm;
      Isabella is holding a poetry night at Hobbs Cafe on February 14 at 7pm and wants people to come;
      Maria Lopez is a good friend of Isabella's
  - name: Maria Lopez
    age: 21
    traits: curious, lively
    home: "Student House: Maria's room"
    work: Town Library
    about: >
      Maria is a physics student;
      Maria is revising for an optics exam;
      Maria wakes at 7am and goes to bed at 11pm;
      Maria studies at Hobbs Cafe from 8am to 10am;
      Maria works at the Town Library from 10am to 5pm;
      Isabella Rodriguez is a good friend of Maria's;
      Klaus Mueller is Maria's close friend and housemate
  - name: Klaus Mueller
    age: 22
    traits: earnest, kind
    home: "Student House: Klaus's room"
    work: Town Library
    about: >
      Klaus is a sociology student;
      Klaus is writing an essay on rising rents;
      Klaus wakes at 7am and goes to bed at 11pm;
      Klaus works at the Town Library from 8am to 5pm;
      Klaus loves reading poetry;
      Maria Lopez is Klaus's close friend and housemate

events:
  - {at: 2023-02-13 09:00, set: "Hobbs Cafe: cafe: stove", to: on fire}

topics:
  poetry:
    statement: Isabella is holding a poetry night
    question: Do you know of a poetry night?
    place: Hobbs Cafe
    at: 2023-02-14 19:00
