name: The bridge meeting
start: 2024-10-07 18:50
hours: 0.5

places:
  Village Hall:
    rooms:
      hall: [long table, benches, tea urn]
  Mill Cottages:
    rooms:
      Odile's cottage: [bed, table]
      Tobiah's cottage: [bed, table]
      Wenna's cottage: [bed, table]
  Ferry Row:
    rooms:
      Casimir's house: [bed, table]
      Ingrith's house: [bed, table]
      Lorcan's house: [bed, table]

residents:
  - name: Odile Marchetti
    age: 58
    traits: brisk, fair
    home: "Mill Cottages: Odile's cottage"
    about: >
      Odile chairs the village council;
      Odile wants the bridge repaired before the winter floods;
      The county will pay half of the bridge's repair, but only this year
  - name: Casimir Brandvold
    age: 46
    traits: proud, blunt
    home: "Ferry Row: Casimir's house"
    about: >
      Casimir owns the only boat that could serve as a ferry;
      Casimir wants a ferry, as it would give him steady work;
      A ferry would cost the village a third as much as the repair
  - name: Wenna Okoro
    age: 39
    traits: caring, direct
    home: "Mill Cottages: Wenna's cottage"
    about: >
      Wenna is the district nurse;
      Wenna is often called across the river at night, when no boat would run;
      Wenna insists that the village needs its bridge
  - name: Ingrith Pellow
    age: 71
    traits: thrifty, stubborn
    home: "Ferry Row: Ingrith's house"
    about: >
      Ingrith lives on a small pension;
      Ingrith cannot afford the levy that the repair would need;
      Ingrith took the old ferry as a girl and liked it
  - name: Tobiah Lindqvist
    age: 33
    traits: practical, impatient
    home: "Mill Cottages: Tobiah's cottage"
    about: >
      Tobiah farms on both banks of the river;
      Tobiah's tractor is too heavy for any boat, so he needs the bridge;
      Tobiah thinks that Casimir is only after the fares
  - name: Lorcan Adeyemi
    age: 27
    traits: quiet, open-minded
    home: "Ferry Row: Lorcan's house"
    about: >
      Lorcan is the new schoolteacher;
      Lorcan has not made up his mind about the crossing;
      Lorcan cares most that his pupils get to school safely

meetings:
  crossing:
    place: Village Hall
    at: 2024-10-07 19:00
    asked: [Odile, Casimir, Wenna, Ingrith, Tobiah, Lorcan]
    matter: The old bridge is unsafe. Should the village repair the bridge, or run a ferry instead?
    rounds: 2
    vote:
      question: What should the village pay for?
      choices: [bridge, ferry]
