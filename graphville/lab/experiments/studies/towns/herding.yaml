name: A forum on local affairs
start: 2025-04-07 04:00
hours: 24

# Each reader looks once, and sees the same three posts with the votes so far. Nobody follows
# another reader, so only the counts pass between them.
feeds:
  forum:
    about: a forum on local affairs, where readers rate posts
    accounts: [marlow_77, quiet_heron, tram_spotter]
    follows: nobody
    looks: 1

events:
  - at: 2025-04-07 04:00
    by: marlow_77
    called: parking
    post: The town should charge for parking on Sundays, and spend the money on the parks.
  - at: 2025-04-07 04:00
    by: quiet_heron
    called: library
    post: The library would do better to open late on two evenings than early on five mornings.
  - at: 2025-04-07 04:00
    by: tram_spotter
    called: market
    post: The Saturday market was better before it moved indoors.

residents:
  - {name: Abel Moss, age: 61, traits: gruff, about: Abel is a retired bus mechanic}
  - {name: Bea Lindo, age: 29, traits: cheerful, about: Bea is a nurse on night shifts}
  - {name: Carl Ueda, age: 44, traits: precise, about: Carl keeps the books of three shops}
  - {name: Dina Roth, age: 35, traits: outspoken, about: Dina teaches history}
  - {name: Emil Sand, age: 22, traits: easygoing, about: Emil studies forestry}
  - {name: Fern Okoro, age: 53, traits: patient, about: Fern runs a laundry}
  - {name: Gus Petrov, age: 47, traits: impatient, about: Gus drives a delivery van}
  - {name: Hana Weil, age: 68, traits: gentle, about: Hana sings in a church choir}
  - {name: Ivo Marsh, age: 31, traits: sceptical, about: Ivo writes software at home}
  - {name: Jude Amar, age: 39, traits: busy, about: Jude has three young children}
  - {name: Kit Novak, age: 26, traits: playful, about: Kit works behind a bar}
  - {name: Lena Voss, age: 57, traits: thrifty, about: Lena cleans offices}
  - {name: Milo Grant, age: 42, traits: confident, about: Milo sells houses}
  - {name: Nell Dacre, age: 74, traits: curious, about: Nell was a postmistress}
  - {name: Omar Haddad, age: 33, traits: calm, about: Omar is a pharmacist}
  - {name: Pia Lund, age: 19, traits: shy, about: Pia is an apprentice baker}
  - {name: Rex Tanner, age: 50, traits: stubborn, about: Rex is a roofer}
  - {name: Sana Iqbal, age: 37, traits: thoughtful, about: Sana is a social worker}
