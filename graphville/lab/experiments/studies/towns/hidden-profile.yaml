name: A committee chooses a hall
start: 2025-04-04 10:00
hours: 0.5

places:
  Library:
  House 1:
  House 2:
  House 3:

# What all three know favours the Mill. Their own facts, put together, rule it out.
residents:
  - name: Tess Whitlock
    age: 48
    traits: brisk, fair
    home: House 1
    about: >
      Tess is on the committee of the book fair;
      The Mill is cheaper and larger than the Chapel;
      The Mill is nearer to the station than the Chapel;
      The Chapel is plain but adequate;
      The Mill's stalls would stand in the Long Court
  - name: Umar Siddiq
    age: 36
    traits: thoughtful, polite
    home: House 2
    about: >
      Umar is on the committee of the book fair;
      The Mill is cheaper and larger than the Chapel;
      The Mill is nearer to the station than the Chapel;
      The Chapel is plain but adequate;
      Heavy rain is forecast for the day of the book fair
  - name: Vera Kovac
    age: 59
    traits: frank, practical
    home: House 3
    about: >
      Vera is on the committee of the book fair;
      The Mill is cheaper and larger than the Chapel;
      The Mill is nearer to the station than the Chapel;
      The Chapel is plain but adequate;
      The Long Court has no roof

meetings:
  venue:
    place: Library
    at: 2025-04-04 10:10
    asked: everyone
    matter: Should the book fair be held at the Mill or at the Chapel?
    rounds: 2
    vote: {choices: [Mill, Chapel], secret: true}
