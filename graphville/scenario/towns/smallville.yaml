# A town after the one in Park et al., "Generative Agents" (2023): 25 residents, a party that one
# of them is planning, and a candidacy that one of them has yet to announce.
name: Smallville
start: 2023-02-13 06:00
hours: 48

places:
  Hobbs Cafe:
    open: 07:00-20:00
    rooms:
      cafe: [counter, coffee machine, window table, corner table, piano]
      kitchen: [stove, kitchen sink, fridge]
      restroom: [toilet, basin]
  Rodriguez Flat: &flat
    rooms:
      bedroom: [bed, wardrobe]
      living room: [kitchen table, stove, kitchen sink, sofa, bookshelf]
      bathroom: [shower, toilet]
  Moore House: &house
    rooms:
      bedroom: [bed, wardrobe]
      kitchen: [kitchen table, stove, kitchen sink]
      living room: [sofa, television, bookshelf, desk]
      bathroom: [shower, toilet]
  Willow Market:
    open: 08:00-18:00
    rooms:
      shop: [till, grocery shelves, pharmacy counter, newspaper rack]
      storeroom: [crates, freezer]
  Lin House: &family_house
    rooms:
      main bedroom: [bed, wardrobe]
      small bedroom: [bed, desk]
      kitchen: [kitchen table, stove, kitchen sink]
      living room: [sofa, piano, bookshelf]
      bathroom: [shower, toilet]
  Johnson Park:
    open: 06:00-21:00
    rooms:
      green: [bench, pond, flower beds, path]
  Okafor House: *family_house
  Oak Hill College:
    open: 08:00-18:00
    rooms:
      classroom: [blackboard, lectern, student desks]
      laboratory: [workbench, computer]
      restroom: [toilet, basin]
  College Dorm:
    rooms:
      Maria's room: [bed, desk, computer]
      Klaus's room: [bed, desk, bookshelf]
      Priya's room: [bed, desk, wardrobe]
      Jonas's room: [bed, desk, guitar]
      common room: [kitchen table, stove, kitchen sink, sofa, pool table]
      east bathroom: [shower, toilet]
      west bathroom: [shower, toilet]
  Town Library:
    open: 09:00-19:00
    rooms:
      reading room: [front counter, bookshelf, reading table, computer]
  The Lantern Pub:
    open: 12:00-23:00
    rooms:
      taproom: [bar, long table, dartboard, fireplace]
      restroom: [toilet, basin]
  Brennan Cottage: *house
  Harvey Hardware Store:
    open: 08:00-17:00
    rooms:
      shop: [counter, tool racks, paint shelves]
      workshop: [workbench, lathe]
  Novak House: *house
  Riverside Clinic:
    open: 08:00-17:00
    rooms:
      waiting room: [reception, chairs]
      surgery: [desk, examination couch, medicine cabinet]
  Old Mill Studios:
    rooms:
      Noor's room: [bed, wardrobe]
      Felix's room: [bed, desk]
      Yuki's room: [bed, desk, computer]
      studio: [easel, pottery wheel, writing desk, sofa]
      kitchen: [kitchen table, stove, kitchen sink]
      bathroom: [shower, toilet]
  Adeyemi Flat: *flat
  Haddad House: *house
  Whitlock Cottage: *flat

residents:
  - name: Isabella Rodriguez
    age: 34
    traits: warm, outgoing, hospitable
    home: Rodriguez Flat
    work: Hobbs Cafe
    about: >
      Isabella runs Hobbs Cafe and remembers what everyone orders;
      Isabella wakes at 6am and goes to bed at 10:30pm;
      Isabella is holding a Valentine's Day party at Hobbs Cafe on February 14 from 5pm to 7pm and wants everyone to come;
      Maria Lopez is Isabella's closest friend;
      Isabella knows Klaus Mueller, who writes at her corner table;
      Isabella buys her supplies from Tom Okafor;
      Isabella employs Dario Haddad as her cook;
      Isabella knows Noor Rahman, whose paintings hang in the cafe
  - name: Maria Lopez
    age: 21
    traits: curious, energetic
    home: "College Dorm: Maria's room"
    work: Oak Hill College
    about: >
      Maria is a physics student at Oak Hill College;
      Maria is building a telescope from spare parts;
      Maria wakes at 8am and goes to bed at midnight;
      Maria studies at Hobbs Cafe from 2pm to 4pm;
      Maria loves stargazing;
      Maria has a secret crush on Klaus Mueller;
      Isabella Rodriguez is Maria's closest friend;
      Priya Nair is Maria's dormmate;
      Jonas Berg is Maria's dormmate;
      Maria takes a class with Mei Lin
  - name: Klaus Mueller
    age: 22
    traits: earnest, kind, absent-minded
    home: "College Dorm: Klaus's room"
    work: Town Library
    about: >
      Klaus is a sociology student who spends his days in the Town Library;
      Klaus is writing a research paper on how rising rents change a neighbourhood;
      Klaus wakes at 7:30am and goes to bed at 11pm;
      Klaus has lunch at Hobbs Cafe;
      Klaus enjoys reading about research and science;
      Maria Lopez is Klaus's close friend;
      Jonas Berg is Klaus's dormmate;
      Priya Nair is Klaus's dormmate;
      Klaus knows Isabella Rodriguez from her cafe;
      Klaus relies on Ruth Whitlock to find him books
  - name: Priya Nair
    age: 20
    traits: witty, sociable
    home: "College Dorm: Priya's room"
    work: Oak Hill College
    about: >
      Priya is a literature student at Oak Hill College;
      Priya is editing the spring issue of the student magazine;
      Priya wakes at 7am and goes to bed at 11:30pm;
      Priya reads at the Town Library from 4pm to 6pm;
      Maria Lopez is Priya's dormmate;
      Klaus Mueller is Priya's dormmate;
      Jonas Berg is Priya's dormmate;
      Priya admires the poems of Felix Marsh
  - name: Jonas Berg
    age: 23
    traits: reserved, disciplined
    home: "College Dorm: Jonas's room"
    work: Oak Hill College
    about: >
      Jonas is a chemistry student at Oak Hill College;
      Jonas is training for a half marathon;
      Jonas wakes at 6am and goes to bed at 10pm;
      Jonas jogs in Johnson Park from 7am to 8am;
      Klaus Mueller is Jonas's dormmate;
      Maria Lopez is Jonas's dormmate;
      Priya Nair is Jonas's dormmate;
      Eddy Lin is Jonas's classmate
  - name: Sam Moore
    age: 66
    traits: talkative, practical, proud
    home: Moore House
    work: Johnson Park
    about: >
      Sam is a retired ferry captain who looks after Johnson Park as a volunteer;
      Sam is running for mayor in next month's election and is telling everyone;
      Sam wakes at 6am and goes to bed at 9:30pm;
      Sam works at Johnson Park from 8am to 12pm;
      Sam visits Hobbs Cafe from 3pm to 4pm;
      Jennifer Moore is Sam's wife;
      Walter Brennan is Sam's oldest friend;
      Sam knows Tom Okafor from the market;
      Sam borrows tools from Greta Novak;
      Sam is a patient of Grace Adeyemi's
  - name: Jennifer Moore
    age: 64
    traits: gentle, observant
    home: Moore House
    about: >
      Jennifer is a retired art teacher;
      Jennifer is painting the pond in each of the four seasons;
      Jennifer wakes at 7am and goes to bed at 10pm;
      Jennifer sketches in Johnson Park in the morning;
      Jennifer loves painting watercolours;
      Sam Moore is Jennifer's husband;
      Noor Rahman is a friend and former pupil of Jennifer's;
      Ruth Whitlock is Jennifer's friend
  - name: John Lin
    age: 47
    traits: patient, helpful
    home: "Lin House: main bedroom"
    work: Willow Market
    about: >
      John is the pharmacist at Willow Market;
      John is starting a delivery round for older customers;
      John wakes at 6:30am and goes to bed at 10pm;
      John enjoys doing crosswords;
      Mei Lin is John's wife;
      Eddy Lin is John's son;
      Tom Okafor is John's colleague and friend;
      John fills prescriptions for Grace Adeyemi;
      Lucia Haddad is John's colleague
  - name: Mei Lin
    age: 46
    traits: exacting, warm
    home: "Lin House: main bedroom"
    work: Oak Hill College
    about: >
      Mei is a professor of the history of science at Oak Hill College;
      Mei is finishing a book about early astronomers;
      Mei wakes at 7am and goes to bed at 10:30pm;
      John Lin is Mei's husband;
      Eddy Lin is Mei's son;
      Mei teaches Maria Lopez;
      Hassan Haddad is Mei's colleague
  - name: Eddy Lin
    age: 19
    traits: dreamy, friendly
    home: "Lin House: small bedroom"
    work: Oak Hill College
    about: >
      Eddy is a music student at Oak Hill College;
      Eddy is composing a piece for piano and cello;
      Eddy wakes at 8am and goes to bed at 11:30pm;
      Eddy loves playing the piano;
      John Lin is Eddy's father;
      Mei Lin is Eddy's mother;
      Jonas Berg is Eddy's classmate;
      Zara Okafor is Eddy's best friend
  - name: Tom Okafor
    age: 52
    traits: blunt, hard-working
    home: "Okafor House: main bedroom"
    work: Willow Market
    about: >
      Tom manages Willow Market;
      Tom is trying to find a cheaper wholesaler;
      Tom wakes at 6am and goes to bed at 10pm;
      Tom visits the Lantern Pub from 8pm to 9pm;
      Abena Okafor is Tom's wife;
      Zara Okafor is Tom's daughter;
      John Lin is Tom's colleague and friend;
      Lucia Haddad is Tom's colleague;
      Tom dislikes Sam Moore, who never stops talking;
      Tom sells groceries to Isabella Rodriguez
  - name: Abena Okafor
    age: 49
    traits: cheerful, organised
    home: "Okafor House: main bedroom"
    work: Riverside Clinic
    about: >
      Abena is the nurse at Riverside Clinic;
      Abena is learning Spanish;
      Abena wakes at 6:30am and goes to bed at 10:30pm;
      Abena loves knitting;
      Tom Okafor is Abena's husband;
      Zara Okafor is Abena's daughter;
      Grace Adeyemi is Abena's colleague;
      Lucia Haddad is Abena's friend
  - name: Zara Okafor
    age: 19
    traits: restless, playful
    home: "Okafor House: small bedroom"
    work: The Lantern Pub
    about: >
      Zara waits on tables at the Lantern Pub;
      Zara is saving for a trip across Asia;
      Zara wakes at 9am and goes to bed at midnight;
      Zara works from 12pm to 8pm;
      Tom Okafor is Zara's father;
      Abena Okafor is Zara's mother;
      Eddy Lin is Zara's best friend;
      Zara answers to Colm Brennan at the pub
  - name: Colm Brennan
    age: 44
    traits: chatty, generous
    home: Brennan Cottage
    work: The Lantern Pub
    about: >
      Colm runs the Lantern Pub;
      Colm is brewing his first stout;
      Colm wakes at 9am and goes to bed at 12:30am;
      Walter Brennan is Colm's father;
      Colm employs Zara Okafor;
      Felix Marsh is Colm's friend and most faithful customer;
      Colm plays darts with Pavel Novak
  - name: Walter Brennan
    age: 73
    traits: gruff, loyal
    home: Brennan Cottage
    about: >
      Walter is a retired postman;
      Walter is carving a chess set;
      Walter wakes at 6:30am and goes to bed at 9pm;
      Walter feeds the ducks in Johnson Park in the morning;
      Walter has lunch at the Lantern Pub;
      Colm Brennan is Walter's son;
      Sam Moore is Walter's oldest friend;
      Walter gets his detective novels from Ruth Whitlock
  - name: Greta Novak
    age: 39
    traits: direct, inventive
    home: Novak House
    work: Harvey Hardware Store
    about: >
      Greta owns Harvey Hardware Store;
      Greta is restoring an old motorbike;
      Greta wakes at 6:30am and goes to bed at 10:30pm;
      Pavel Novak is Greta's husband;
      Greta lends tools to Sam Moore;
      Yuki Tanaka is Greta's friend and built her website
  - name: Pavel Novak
    age: 41
    traits: quiet, careful
    home: Novak House
    work: "Harvey Hardware Store: workshop"
    about: >
      Pavel is a carpenter with a bench at Harvey Hardware Store;
      Pavel is making new shelves for the library;
      Pavel wakes at 7am and goes to bed at 11pm;
      Pavel plays darts at the Lantern Pub from 8pm to 10pm;
      Greta Novak is Pavel's wife;
      Colm Brennan is Pavel's friend;
      Pavel takes his orders for shelves from Ruth Whitlock
  - name: Grace Adeyemi
    age: 55
    traits: calm, dry, private
    home: Adeyemi Flat
    work: Riverside Clinic
    about: >
      Grace is the town's doctor at Riverside Clinic;
      Grace is looking for a second doctor to share the practice;
      Grace wakes at 6am and goes to bed at 10pm;
      Grace walks in Johnson Park from 5pm to 6pm;
      Abena Okafor is Grace's colleague;
      Grace trusts John Lin with her prescriptions;
      Grace keeps an eye on Sam Moore's blood pressure
  - name: Noor Rahman
    age: 29
    traits: enthusiastic, untidy
    home: "Old Mill Studios: Noor's room"
    work: "Old Mill Studios: studio"
    about: >
      Noor is a painter at Old Mill Studios;
      Noor is painting portraits of the town's shopkeepers;
      Noor wakes at 8:30am and goes to bed at midnight;
      Noor has lunch at Hobbs Cafe;
      Felix Marsh is Noor's housemate;
      Yuki Tanaka is Noor's housemate;
      Jennifer Moore is Noor's friend and old teacher;
      Noor sells her pictures through Isabella Rodriguez
  - name: Felix Marsh
    age: 35
    traits: gloomy, funny
    home: "Old Mill Studios: Felix's room"
    work: "Old Mill Studios: studio"
    about: >
      Felix is a poet at Old Mill Studios;
      Felix is writing a long poem about the river;
      Felix wakes at 9:30am and goes to bed at 1am;
      Felix visits the Lantern Pub from 8pm to 11pm;
      Noor Rahman is Felix's housemate;
      Yuki Tanaka is Felix's housemate;
      Colm Brennan is Felix's friend;
      Felix sends poems to Priya Nair for her magazine
  - name: Yuki Tanaka
    age: 27
    traits: shy, precise
    home: "Old Mill Studios: Yuki's room"
    about: >
      Yuki is a freelance programmer;
      Yuki is making a video game about bees;
      Yuki wakes at 8am and goes to bed at 11:30pm;
      Yuki writes code at the Town Library from 9:30am to 12pm;
      Yuki enjoys playing video games;
      Noor Rahman is Yuki's housemate;
      Felix Marsh is Yuki's housemate;
      Greta Novak is Yuki's friend
  - name: Hassan Haddad
    age: 58
    traits: courteous, stubborn
    home: Haddad House
    work: Oak Hill College
    about: >
      Hassan is a mathematics lecturer at Oak Hill College;
      Hassan is designing a course on probability;
      Hassan wakes at 6:30am and goes to bed at 10pm;
      Hassan enjoys solving chess problems;
      Lucia Haddad is Hassan's wife;
      Dario Haddad is Hassan's son;
      Mei Lin is Hassan's colleague
  - name: Lucia Haddad
    age: 54
    traits: nosy, kind
    home: Haddad House
    work: Willow Market
    about: >
      Lucia is the cashier at Willow Market;
      Lucia is collecting her grandmother's recipes into a book;
      Lucia wakes at 7am and goes to bed at 10:30pm;
      Hassan Haddad is Lucia's husband;
      Dario Haddad is Lucia's son;
      Abena Okafor is Lucia's friend;
      Tom Okafor is Lucia's colleague;
      John Lin is Lucia's colleague
  - name: Dario Haddad
    age: 26
    traits: ambitious, quiet
    home: Haddad House
    work: "Hobbs Cafe: kitchen"
    about: >
      Dario is the cook at Hobbs Cafe;
      Dario is perfecting a cardamom bun;
      Dario wakes at 5:30am and goes to bed at 9:30pm;
      Dario works from 7am to 3pm;
      Hassan Haddad is Dario's father;
      Lucia Haddad is Dario's mother;
      Dario likes working for Isabella Rodriguez
  - name: Ruth Whitlock
    age: 61
    traits: solitary, sharp
    home: Whitlock Cottage
    work: Town Library
    about: >
      Ruth is the librarian at the Town Library;
      Ruth is cataloguing a box of old town photographs;
      Ruth wakes at 7am and goes to bed at 10pm;
      Ruth loves reading detective novels;
      Jennifer Moore is Ruth's friend;
      Ruth finds books for Klaus Mueller;
      Ruth saves new mysteries for Walter Brennan;
      Ruth hired Pavel Novak to make shelves

topics:
  party:
    statement: Isabella is holding a Valentine's Day party
    question: Do you know of a Valentine's Day party?
    place: Hobbs Cafe
    at: 2023-02-14 17:00
  mayor:
    statement: Sam Moore is running for mayor
    question: Do you know who is running for mayor?
