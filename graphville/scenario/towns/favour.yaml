name: A favour
start: 2024-05-06 09:00
hours: 0.66

items:
  bandage: {used_up: true}

places:
  Larch Cottage:
    rooms:
      main room: [bed, table, stove, armchair]

residents:
  - name: Odile Marsh
    age: 41
    traits: direct, practical
    home: Larch Cottage
    about: >
      Odile needs a bandage at once for a bad cut on her hand;
      Tobias Marsh is Odile's brother, who keeps the first-aid box
  - name: Tobias Marsh
    age: 38
    traits: kind, calm
    home: Larch Cottage
    has: {bandage: 2}
    about: >
      Tobias is spending a quiet morning at home with a book;
      Tobias is fond of his sister Odile Marsh

topics:
  bandage:
    statement: Odile needs a bandage
