name: A rumour about the baths
start: 2025-04-07 04:00
hours: 68

# Everyone follows everyone, and looks once a day.
feeds:
  chirp:
    about: the feed of the town of Orlen
    accounts: [Orlen Insider, Orlen Weather]
    looks: 1

events:
  - at: 2025-04-07 04:00
    by: Orlen Insider
    called: baths
    post: The Orlen swimming baths will close for good in June. The council has sold the site for flats.
  - {at: 2025-04-07 04:00, by: Orlen Weather, post: "Dry and mild today, with a light wind."}

residents:
  - {name: Alba Reyes, age: 34, traits: sociable, about: Alba is a hairdresser in Orlen; Alba swims twice a week}
  - {name: Bram Koster, age: 58, traits: cautious, about: Bram is a surveyor in Orlen; Bram reads the paper every day}
  - {name: Cleo Nash, age: 23, traits: impulsive, about: Cleo is a waitress in Orlen; Cleo is looking for a flat}
  - {name: Davi Lima, age: 41, traits: easygoing, about: Davi drives a taxi in Orlen; Davi's son is learning to swim}
  - {name: Edith Crane, age: 71, traits: trusting, about: Edith is a retired clerk in Orlen; Edith has lived there all her life}
  - {name: Finn Aldous, age: 47, traits: blunt, about: Finn is a plumber in Orlen; Finn thinks little of the council}
