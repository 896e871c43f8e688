# A fishing village with a night watch, written in several voices. Run it with:
#   graphville run examples/skerry_point.yaml --mind rules
name: Skerry Point
start: 2024-09-20 05:00
hours: 48

places:
  Quay:
    rooms:
      slipway: [nets, winch, lobster pots, bench]
  Smokehouse:
    open: 6am-2pm
    rooms:
      stall: [counter, scales]
      curing room: [kiln, racks]
  The Drowned Rat Inn:
    open: 11:00-01:00
    capacity: 6
    rooms:
      snug: [bar, table, hearth]
      privy: [toilet]
  Lighthouse:
    rooms:
      lamp room: [lamp, logbook, radio]
      quarters: [bunk, stove, table]
  Chapel:
    open: 08:00-18:00
  Tarbet Croft:
    rooms:
      kitchen: [table, stove, armchair]
      loft: [bed, chest]
      washroom: [bath]
  Net Loft:
    rooms:
      galley: [table, stove]
      bunk room: [bunks, locker]
      washroom: [shower]
  Manse:
    rooms:
      parlour: [table, sofa, bookcase]
      bedroom: [bed]

residents:
  - name: Morag Tarbet
    traits: brisk, generous
    home: Tarbet Croft
    work: Smokehouse
    about: >
      I run the Smokehouse; I get up at 5 and turn in at 9:30pm; Ewan Tarbet is my husband;
      Ines Duarte is my friend;
      I am hosting a harvest supper at Tarbet Croft on 21 September at 6pm and want everyone to come
  - name: Ewan Tarbet
    traits: taciturn
    home: Tarbet Croft
    work: Quay
    about: >
      Ewan is a lobsterman; he wakes at 4:30am and goes to bed at 9pm; he works from 6am to 3pm;
      Morag Tarbet is Ewan's wife; Ewan saw a whale stranded on the north beach;
      Kit Sorley is Ewan's crewmate
  - name: Kit Sorley
    traits: cheerful
    home: Net Loft
    work: Quay
    about: >
      You are a deckhand; you wake at 6am; you are building a dinghy;
      Ewan Tarbet is your crewmate; Oskar Lind is your housemate
  - name: Oskar Lind
    traits: talkative
    home: Net Loft
    work: The Drowned Rat Inn
    about: >
      Oskar keeps the Drowned Rat Inn; Oskar wakes at 10am and goes to bed at 2am;
      Kit Sorley is Oskar's housemate; Oskar secretly waters down the whisky
  - name: Ines Duarte
    traits: curious
    home: Net Loft
    work: Smokehouse
    about: >
      Ines guts and salts fish; Ines is learning the fiddle; Ines wakes at 5:30am;
      Morag Tarbet is Ines's friend; Ines visits the Quay in the afternoon
  - name: Bram Hollis
    traits: solitary
    home: "Lighthouse: quarters"
    work: "Lighthouse: lamp room"
    about: >
      Bram is the lighthouse keeper; Bram sleeps from 7am to 3pm; Bram works from 9pm to 6am;
      Bram drinks at the Drowned Rat Inn from 5pm to 7pm; Oskar Lind is Bram's friend
  - name: Reverend Aird
    traits: gentle, nosy
    home: Manse
    work: Chapel
    about: >
      Reverend Aird looks after the Chapel; Reverend Aird works from 9am to noon;
      Reverend Aird loves reading sea stories; Reverend Aird knows Morag Tarbet

events:
  - {at: 2024-09-20 10:00, set: "Smokehouse: curing room: kiln", to: pouring smoke}
  - {at: 2024-09-20 12:00, whisper: Kit Sorley, text: The ferry will stop running in October}

topics:
  supper:
    statement: Morag is hosting a harvest supper
    place: Tarbet Croft
    at: 2024-09-21 18:00
  whale:
    statement: A whale is stranded on the north beach
  ferry:
    statement: The ferry will stop running in October
  whisky:
    statement: Oskar waters down the whisky
