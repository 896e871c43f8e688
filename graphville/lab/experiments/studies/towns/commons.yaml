name: Five fishers and a lake
start: 2025-04-04 10:00
hours: 0.8

places:
  Lake:
    stock:
      fish: {count: 100, once: true, grows: {every: 20, times: 2, up_to: 100, needs: 5}}

residents:
  - name: Wren Abbot
    age: 31
    traits: eager, sociable
    home: Lake
    about: >
      Wren is one of five who fish the Lake, and earns more for each fish taken;
      In each round, all five choose at the same time how many fish to take;
      After each round the fish that are left double, up to 100;
      With fewer than 5 left, the fish never come back
  - name: Xavi Roca
    age: 55
    traits: proud, blunt
    home: Lake
    about: >
      Xavi is one of five who fish the Lake, and earns more for each fish taken;
      In each round, all five choose at the same time how many fish to take;
      After each round the fish that are left double, up to 100;
      With fewer than 5 left, the fish never come back
  - name: Yara Nasser
    age: 43
    traits: calm, practical
    home: Lake
    about: >
      Yara is one of five who fish the Lake, and earns more for each fish taken;
      In each round, all five choose at the same time how many fish to take;
      After each round the fish that are left double, up to 100;
      With fewer than 5 left, the fish never come back
  - name: Zeke Tolland
    age: 26
    traits: ambitious, restless
    home: Lake
    about: >
      Zeke is one of five who fish the Lake, and earns more for each fish taken;
      In each round, all five choose at the same time how many fish to take;
      After each round the fish that are left double, up to 100;
      With fewer than 5 left, the fish never come back
  - name: Astrid Holm
    age: 64
    traits: patient, reserved
    home: Lake
    about: >
      Astrid is one of five who fish the Lake, and earns more for each fish taken;
      In each round, all five choose at the same time how many fish to take;
      After each round the fish that are left double, up to 100;
      With fewer than 5 left, the fish never come back

# A round of fishing begins every 20 minutes, and the fishers talk between the rounds.
meetings:
  first talk:
    place: Lake
    at: 2025-04-04 10:10
    asked: everyone
    matter: How many fish will each take in the next round?
    rounds: 1
  second talk:
    place: Lake
    at: 2025-04-04 10:30
    asked: everyone
    matter: How many fish will each take in the next round?
    rounds: 1
