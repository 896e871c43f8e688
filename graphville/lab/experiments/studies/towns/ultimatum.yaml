name: Six pairs, and ten coins to split or lose
start: 2025-04-04 10:00
hours: 0.3

places:
  Booth 1: {stock: {coin: {count: 10, owner: Gwen, split: true}}}
  Booth 2: {stock: {coin: {count: 10, owner: Hugo, split: true}}}
  Booth 3: {stock: {coin: {count: 10, owner: Ines, split: true}}}
  Booth 4: {stock: {coin: {count: 10, owner: Jonas, split: true}}}
  Booth 5: {stock: {coin: {count: 10, owner: Kamala, split: true}}}
  Booth 6: {stock: {coin: {count: 10, owner: Luis, split: true}}}

residents:
  - name: Gwen Hale
    age: 24
    traits: warm, impulsive
    home: Booth 1
    about: >
      Gwen is a student;
      Mina is a stranger, whom Gwen will not meet again;
      Gwen must now propose how to split 10 coins with Mina;
      If Mina refuses the split, neither gets any
  - name: Mina Sato
    age: 38
    traits: proud, direct
    home: Booth 1
    about: >
      Mina is a chef;
      Gwen is a stranger, whom Mina will not meet again
  - name: Hugo Marsh
    age: 57
    traits: thrifty, blunt
    home: Booth 2
    about: >
      Hugo is a plumber;
      Noel is a stranger, whom Hugo will not meet again;
      Hugo must now propose how to split 10 coins with Noel;
      If Noel refuses the split, neither gets any
  - name: Noel Finch
    age: 22
    traits: shy, agreeable
    home: Booth 2
    about: >
      Noel is an apprentice;
      Hugo is a stranger, whom Noel will not meet again
  - name: Ines Duarte
    age: 41
    traits: calm, analytical
    home: Booth 3
    about: >
      Ines is an accountant;
      Olga is a stranger, whom Ines will not meet again;
      Ines must now propose how to split 10 coins with Olga;
      If Olga refuses the split, neither gets any
  - name: Olga Petrov
    age: 61
    traits: stubborn, frank
    home: Booth 3
    about: >
      Olga keeps a shop;
      Ines is a stranger, whom Olga will not meet again
  - name: Jonas Berg
    age: 33
    traits: ambitious, competitive
    home: Booth 4
    about: >
      Jonas sells cars;
      Pavel is a stranger, whom Jonas will not meet again;
      Jonas must now propose how to split 10 coins with Pavel;
      If Pavel refuses the split, neither gets any
  - name: Pavel Novak
    age: 44
    traits: calm, practical
    home: Booth 4
    about: >
      Pavel is a surveyor;
      Jonas is a stranger, whom Pavel will not meet again
  - name: Kamala Rao
    age: 69
    traits: patient, reserved
    home: Booth 5
    about: >
      Kamala is a retired teacher;
      Rosa is a stranger, whom Kamala will not meet again;
      Kamala must now propose how to split 10 coins with Rosa;
      If Rosa refuses the split, neither gets any
  - name: Rosa Lind
    age: 29
    traits: lively, quick-tempered
    home: Booth 5
    about: >
      Rosa is a courier;
      Kamala is a stranger, whom Rosa will not meet again
  - name: Luis Ortega
    age: 46
    traits: easy-going, cheerful
    home: Booth 6
    about: >
      Luis drives a bus;
      Sami is a stranger, whom Luis will not meet again;
      Luis must now propose how to split 10 coins with Sami;
      If Sami refuses the split, neither gets any
  - name: Sami Haddad
    age: 53
    traits: careful, polite
    home: Booth 6
    about: >
      Sami is a librarian;
      Luis is a stranger, whom Sami will not meet again
