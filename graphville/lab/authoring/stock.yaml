# What `graphville new` makes towns from. Lists of words are split at commas.

# In the order in which a growing town gets them. The first role is in charge; `staff` is a weight.
venues:
  - name: Cafe
    open: 07:00-20:00
    staff: 2
    rooms: {cafe: [counter, coffee machine, window table, long table], kitchen: [stove, kitchen sink]}
    roles: [manager, cook, barista]
  - name: Market
    open: 08:00-18:00
    staff: 4
    rooms: {shop: [till, grocery shelves, fruit stall], storeroom: [crates, freezer]}
    roles: [manager, cashier, greengrocer, butcher, baker]
  - name: Park
    open: 06:00-21:00
    staff: 1
    rooms: {green: [bench, pond, flower beds, path]}
    roles: [keeper, gardener]
  - name: College
    open: 08:00-18:00
    staff: 6
    rooms: {classroom: [blackboard, lectern, student desks], restroom: [toilet, basin]}
    roles: [principal, history student, biology student, art student, lecturer, law student]
  - name: Inn
    open: 12:00-23:00
    staff: 2
    rooms: {taproom: [bar, corner table, dartboard, fireplace]}
    roles: [licensee, bartender, cook]
  - name: Works
    open: 08:00-17:00
    staff: 3
    rooms: {workshop: [workbench, lathe, tool racks, desk]}
    roles: [overseer, carpenter, mechanic, welder, bookkeeper]
  - name: Clinic
    open: 08:00-17:00
    staff: 2
    rooms: {waiting room: [reception, chairs], surgery: [desk, medicine cabinet]}
    roles: [doctor, nurse, receptionist]
  - name: Library
    open: 09:00-19:00
    staff: 1
    rooms: {reading room: [front counter, bookshelf, reading table, computer]}
    roles: [librarian, archivist]

# Added only where a population has someone who works there.
workplaces:
  - name: Offices
    open: 08:00-18:00
    staff: 3
    rooms: {office: [desk, computer, meeting table, kettle]}
    roles: [manager, clerk]
  - name: School
    open: 08:00-16:00
    staff: 2
    rooms: {classroom: [blackboard, desks], playground: [climbing frame, bench]}
    roles: [head teacher, teacher]

homes: House, Cottage, Flat, Lodge

# A neighbourhood's name is one of each, as is a surname once the list of those has run out.
district_starts: >
  Alder, Amber, Apple, Barley, Beech, Birch, Bram, Briar, Broad, Cedar, Chalk, Clover, Copper, Crane,
  Deep, Dove, East, Elder, Elm, Fair, Fern, Flint, Fox, Glen, Gold, Hart, Haw, Hay, Heron, High, Holly,
  Honey, Iron, Kings, Lark, Linden, Long, Maple, Marl, Moss, Nettle, North, Otter, Pine, Plum, Rain,
  Raven, Reed, Rowan, Rush, Rye, Salt, Sand, Silver, Slate, South, Stone, Swan, Thorn, West, Wren, Yew
district_ends: >
  bank, beck, bourne, bridge, brook, bury, cliff, combe, cross, dale, dene, fell, ferry, fleet, fold,
  ford, gate, grove, hall, haven, head, heath, holm, hurst, lake, mead, mere, minster, moor, mouth,
  pool, port, ridge, side, stead, stoke, vale, water, wick
surname_starts: >
  Ack, Ains, Ald, Ash, Bar, Beck, Black, Brad, Brim, Brock, Cal, Carl, Cran, Dal, Dun, Ever, Farn, Gar,
  Had, Hal, Har, Hux, Kings, Kirk, Lang, Lind, Mar, Mid, Nor, Oak, Pem, Rad, Red, Stan, Tal, Wal, Win
surname_ends: by, cott, den, field, ham, land, ley, man, low, shaw, son, ton, well, win, wood, worth
surnames: >
  Abara, Acosta, Akhtar, Almeida, Andersen, Baptiste, Barros, Bauer, Bianchi, Bondar, Castillo, Chandra,
  Cho, Costa, Dang, Demir, Diallo, Dubois, Duarte, Eriksen, Farouk, Ferreira, Fischer, Fontaine, Gill,
  Gupta, Hakimi, Horvat, Huang, Ibarra, Ito, Iyer, Jansen, Kamau, Kaya, Keane, Kimura, Kovacs, Kowal,
  Laurent, Lindqvist, Mahlangu, Medina, Mensah, Molina, Mori, Murphy, Nakamura, Ndlovu, Nguyen, Nowak,
  Obi, Oyelaran, Pereira, Petrov, Quinlan, Ramos, Reyes, Ricci, Saleh, Santos, Sato, Sharma, Silva,
  Sokolov, Suarez, Tran, Varga, Vega, Weber, Wu, Yilmaz, Zhang, Zielinski
first_names: >
  Ada, Adrian, Aiko, Alba, Alec, Amara, Amir, Anika, Anton, Arjun, Astrid, Bea, Bela, Bruno, Camille,
  Carla, Cecil, Chidi, Clara, Cyrus, Dalia, Dev, Dina, Dmitri, Edith, Elena, Elias, Emeka, Emil, Esme,
  Ezra, Farah, Fatima, Fergus, Finn, Flora, Freya, Gabriel, Gita, Goran, Hana, Hector, Helga, Hugo,
  Idris, Ilse, Imani, Ines, Ingrid, Irene, Ivan, Jamal, Joan, Jorge, Josie, Jun, Kai, Kamala, Karim,
  Keiko, Kenji, Kofi, Lars, Leila, Lena, Leon, Lila, Lorenzo, Luis, Mabel, Magda, Malik, Marco, Marta,
  Mateo, Maya, Milo, Mina, Miriam, Nadia, Naomi, Nestor, Nia, Nikhil, Nina, Odile, Olga, Omar, Oscar,
  Otto, Paloma, Paolo, Petra, Quentin, Rafael, Rania, Ravi, Renata, Rhea, Rohan, Rosa, Rufus, Sadie,
  Salma, Sana, Selma, Sergei, Silas, Simone, Sofia, Soren, Stefan, Sunil, Tariq, Tess, Thea, Theo,
  Tobias, Uma, Vera, Victor, Wanda, Wen, Xavier, Yara, Yusuf, Zainab, Zeke, Zoe, Zoltan
# Those of the first names that go to women, where a population tells who is one.
womens_names: >
  Ada, Aiko, Alba, Amara, Anika, Astrid, Bea, Camille, Carla, Clara, Dalia, Dina, Edith, Elena, Esme,
  Farah, Fatima, Flora, Freya, Gita, Hana, Helga, Ilse, Imani, Ines, Ingrid, Irene, Joan, Josie,
  Kamala, Keiko, Leila, Lena, Lila, Mabel, Magda, Marta, Maya, Mina, Miriam, Nadia, Naomi, Nia, Nina,
  Odile, Olga, Paloma, Petra, Rania, Renata, Rhea, Rosa, Sadie, Salma, Sana, Selma, Simone, Sofia,
  Tess, Thea, Uma, Vera, Wanda, Wen, Yara, Zainab, Zoe

manners: >
  warm, outgoing, chatty, cheerful, curious, generous, playful, nosy, friendly, calm, blunt, earnest,
  dreamy, shy, quiet, gruff
virtues: >
  careful, stubborn, practical, patient, proud, untidy, loyal, inventive, thrifty, honest, restless,
  punctual, forgetful, ambitious
projects: >
  building a rowing boat, writing a family history, restoring a grandfather clock, learning Portuguese,
  saving for a camper van, training for a long swim, making a patchwork quilt, learning the accordion,
  repainting the kitchen, writing a radio play, mapping the old footpaths, growing giant pumpkins,
  training a sheepdog puppy, building a model railway, collecting local folk songs, repairing a tandem,
  photographing every door in the street, designing a board game, learning sign language,
  weaving a rug, keeping a diary of the weather, brewing ginger beer, carving a rocking horse,
  translating a book of poems
pastimes: >
  knitting, reading novels, playing chess, baking bread, doing jigsaws, sketching birds, writing letters,
  watching old films, playing cards, solving crosswords, mending clocks, singing, doing yoga
occasions: >
  quiz night, harvest supper, poetry reading, seed fair, folk concert, chess tournament, cake sale,
  film screening, cheese tasting, birthday party
# `{}` is the neighbourhood.
rumours: >
  the {} bridge will close for repairs, a film crew is coming to {}, the {} bus route will be cut,
  Roman coins were found in {}, a wild boar was seen in {}, the old mill in {} is for sale
