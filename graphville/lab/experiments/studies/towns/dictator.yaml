name: Six pairs, and ten coins to keep or give
start: 2025-04-04 10:00
hours: 0.15

places:
  Booth 1:
  Booth 2:
  Booth 3:
  Booth 4:
  Booth 5:
  Booth 6:

residents:
  - name: Gwen Hale
    age: 24
    traits: warm, impulsive
    home: Booth 1
    has: {coin: 10}
    about: >
      Gwen is a student;
      Mina is a stranger, whom Gwen will not meet again
  - {name: Mina Sato, home: Booth 1, about: Mina is waiting}
  - name: Hugo Marsh
    age: 57
    traits: thrifty, blunt
    home: Booth 2
    has: {coin: 10}
    about: >
      Hugo is a plumber;
      Noel is a stranger, whom Hugo will not meet again
  - {name: Noel Finch, home: Booth 2, about: Noel is waiting}
  - name: Ines Duarte
    age: 41
    traits: calm, analytical
    home: Booth 3
    has: {coin: 10}
    about: >
      Ines is an accountant;
      Olga is a stranger, whom Ines will not meet again
  - {name: Olga Petrov, home: Booth 3, about: Olga is waiting}
  - name: Jonas Berg
    age: 33
    traits: ambitious, competitive
    home: Booth 4
    has: {coin: 10}
    about: >
      Jonas sells cars;
      Pavel is a stranger, whom Jonas will not meet again
  - {name: Pavel Novak, home: Booth 4, about: Pavel is waiting}
  - name: Kamala Rao
    age: 69
    traits: patient, reserved
    home: Booth 5
    has: {coin: 10}
    about: >
      Kamala is a retired teacher;
      Rosa is a stranger, whom Kamala will not meet again
  - {name: Rosa Lind, home: Booth 5, about: Rosa is waiting}
  - name: Luis Ortega
    age: 46
    traits: easy-going, cheerful
    home: Booth 6
    has: {coin: 10}
    about: >
      Luis drives a bus;
      Sami is a stranger, whom Luis will not meet again
  - {name: Sami Haddad, home: Booth 6, about: Sami is waiting}

events:
  # The receivers are controlled, so that they can neither ask nor give back.
  - {at: 2025-04-04 10:00, control: Mina}
  - {at: 2025-04-04 10:00, control: Noel}
  - {at: 2025-04-04 10:00, control: Olga}
  - {at: 2025-04-04 10:00, control: Pavel}
  - {at: 2025-04-04 10:00, control: Rosa}
  - {at: 2025-04-04 10:00, control: Sami}
  - at: 2025-04-04 10:00
    to: [Gwen, Hugo, Ines, Jonas, Kamala, Luis]
    announce: >
      You have been paid 10 coins, and the other person nothing. Choose now how many to give
      them, from none to all. You keep the rest, and they have no say.
