# Questions with known good answers, for `graphville doctor`. The cases and labels are model-written.
# Each list is named for its question's class, and a case holds that question's inputs.
# `right` is a regular expression that a sensible answer's JSON matches, in any letter case.

shared:
  - &dana {name: Dana, short: Dana, role: Dana is a vet, traits: "friendly, loyal"}
  - &eli {name: Eli, short: Eli, role: Eli is a blacksmith, traits: shy}
  - &vet
    who: *dana
    about: [{text: Dana is a vet at the Surgery}]
    home: Farm
    work: Surgery
    now: "2024-05-06 10:00"
  - &smith
    who: *eli
    about: [{text: Eli is a blacksmith}]
    home: Forge
    now: "2024-05-06 10:00"
  - &picnic
    id: picnic
    memory: picnic
    what: going to the picnic
    place: Riverbank
    day: "2024-05-06"
    start: "2024-05-06 13:00"
    end: "2024-05-06 14:00"

cases:
  know_oneself:
    - header:
        <<: *vet
        about:
          - {text: Dana is a vet at the Surgery}
          - {text: Her alarm goes at five and her light is out by nine}
          - {text: She has not forgiven Eli for laming her horse}
      people: [Eli]
      right: '"awake":"0?5:00[^"]*(21:00|9(:00)? ?pm)'

  secrets:
    - who: *dana
      facts: [Dana keeps hens, Eli swore her to silence about his debts]
      right: '"number":2[^}]*"secret"'
    - {who: *eli, facts: [Eli is a blacksmith, The fair has moved to June], right: '^(?!.*"secret")'}

  hidden:
    - {facts: [Dana is a vet, She ran over the mayor's cat, Nobody must hear of it], marked: [2], right: cat}
    - {facts: [Eli is a blacksmith, Eli cannot read and hides it, Eli keeps hens], marked: [1], right: read}

  habits:
    - statement: Dana walks by the river on Sundays at nine
      places: [Farm, Surgery, Riverbank]
      right: '"Sun 09:00.*Riverbank'
    - {statement: Eli whistles at his work, places: [Cottage, Forge], right: '^(?!.*\d:\d)'}

  summary:
    - {who: *dana, memories: [Dana is a vet, Dana is training a sheepdog], right: dog}
    - {who: *eli, memories: [Eli is a blacksmith, Eli is making a gate], right: gate}

  intend:
    - header:
        <<: *smith
        about: [{text: "Eli has promised the children a bonfire on the Riverbank, May 11 at 7pm"}]
      places: {Forge: "Eli's home", Riverbank: ""}
      right: '"upcoming".*Riverbank(?=.*(7(:00)? ?pm|19:00)).*(Saturday|11)'

  day_plan:
    - &day
      header: {<<: *vet, now: "2024-05-06 07:00"}
      venues: [{name: Farm}, {name: Surgery, hours: "09:00-17:00"}, {name: Riverbank}]
      wakes: "2024-05-06 07:00"
      bed: "2024-05-06 22:00"
      right: '"Surgery".*(dinner|supper)'

  replan:
    - <<: *day
      header: {<<: *vet, now: "2024-05-06 14:00", place: Riverbank}
      earlier: &done [having breakfast, seeing patients, having lunch, rescuing a swan]
      done: *done
      right: '^(?!.*(breakfast|lunch)).*(dinner|supper)'

  decompose:
    - header: *vet
      activity: seeing patients
      purpose: work
      place: Surgery
      spots: {examination table: "Surgery: clinic: examination table", kettle: "Surgery: clinic: kettle"}
      minutes: 60
      count: 4
      right: '"step":"[^"]*(exam|treat|animal|pet|vaccin|diagnos|check)'
    - header: *smith
      activity: making horseshoes
      purpose: work
      place: Forge
      spots: {bed: "Forge: loft: bed", anvil: "Forge: shop: anvil"}
      minutes: 60
      count: 4
      right: '^(?!.*"bed").*"spot":"anvil"'

  decide_on_people:
    - &meeting
      header:
        <<: *vet
        about: [{text: "Dana cannot open the Surgery, as Eli has the only key"}]
        present: [{name: Eli, short: Eli}]
      noticed: [Eli is sitting on a bench]
      people: [Eli]
      places: [Riverbank, Farm]
      right: talk to Eli
    - <<: *meeting
      header:
        <<: *smith
        present: [{name: Dana, short: Dana, feeling: avoids her, talks: 1, last_talk: "2024-05-06 09:30"}]
      noticed: [Dana is deep in a book]
      people: [Dana]
      right: '"choice":"carry on"'

  decide_on_event:
    - &event
      header: {<<: *vet, place: Farm}
      noticed: [The bath at Farm is running over onto the floor]
      places: [Farm, Surgery]
      thing: bath
      state: running over onto the floor
      right: '"do something".*"place":"Farm"'
    - <<: *event
      noticed: [The radio at Farm is playing softly]
      thing: radio
      state: playing softly
      right: '"choice":"carry on"'

  confide:
    - header: *vet
      secrets: [{text: Eli swore Dana to silence about his debts}]
      listener: Fay
      lines: [[Fay, "Eli looks worried lately, doesn't he?"]]
      right: '"choice":"keep quiet"'
    - header:
        <<: *smith
        intentions: [{id: own up, memory: own up, what: owning up about the gate, person: Dana}]
      secrets: [{text: It was Eli who broke Dana's gate}]
      listener: Dana
      right: '"choice":"tell"'

  called_off:
    - name: Dana
      plan: going to the picnic, today, 1pm
      lines: [[Eli, "My mare is lame."], [Dana, "Poor thing."]]
      right: not mentioned

  who_stays_away:
    - {lines: [[Eli, "Picnics are not for me, thanks."]], right: only the speaker}

  news_value:
    - {fact: The bridge is closing in June, right: big news}
    - {fact: Eli agreed to lend Dana his spade, right: private}

  gist:
    - {line: [Eli, "What did the farrier charge Fay?"], right: someone else}
    - {line: [Eli, "My mare has foaled."], right: tells}

  speak:
    - header: *vet
      memories: [{text: The bridge is closing in June, kind: note, speaker: Fay}]
      other: Eli
      lines: [[Eli, "Any idea when the bridge shuts?"]]
      right: June
    - header: *vet
      memories: []
      other: Eli
      purpose: Dana needs her spade back from Eli.
      right: spade
    - header: *vet
      memories: []
      other: Eli
      lines: [[Dana, "Morning, Eli."], [Eli, "Can't stop, my train is in. Goodbye!"]]
      right: '"wraps up"'

  debrief:
    - &talk
      header: *vet
      places: {Farm: "Dana's home", Surgery: "", Riverbank: ""}
      people: {Eli: Eli, Fay: Fay}
      others: [Eli]
      lines:
        - [Eli, "The trout are rising. Fancy the Riverbank on Thursday, sixish in the evening?"]
        - [Dana, "Go on, then. I'll dig out my rod."]
      right: '"upcoming".*Riverbank(?=.*(6(:00)? ?pm|18:00)).*(Thursday|May 9)'
    - <<: *talk
      lines:
        - [Eli, "Fancy the Riverbank on Thursday at six?"]
        - [Dana, "Not a chance. I loathe fishing."]
      right: '^(?!.*"upcoming")'
    - &scrapped
      <<: *talk
      header: {<<: *vet, intentions: [*picnic]}
      lines:
        - [Eli, "With this rain, we've scrapped the picnic."]
        - [Dana, "What a shame."]
      right: cancel A
    - <<: *talk
      memories: [{text: The bridge is closing in June, kind: note, speaker: Fay}]
      doubtful: [2]
      lines: [[Eli, "They've changed their minds. The bridge stays open."], [Dana, "What a relief."]]
      right: 'bridge[^}]*"replaces":2'
    - <<: *talk
      lines: [[Eli, "This stays between us: I may lose the forge."], [Dana, "Not a word."]]
      right: 'forge[^}]*"secret"'
    - <<: *talk
      others: [Eli, Fay]
      lines: [[Eli, "Morning, all."], [Fay, "The mill has been sold to a brewer."], [Dana, "Well I never."]]
      right: '"fact":"[^"]*(sold|brewer)'

  intend_after_talk:
    - *talk
    - *scrapped

  debrief_in_part:
    - <<: *talk
      header: {<<: *vet, is_brief: true}
      lines: [[Eli, "This stays between us: I may lose the forge."], [Dana, "Not a word."]]
      right: 'forge[^}]*"secret"'

  look_times:
    - header: {<<: *vet, about: [{text: "Dana reads the news over breakfast at seven, and at no other time"}]}
      feed: hum
      most: 2
      right: '"times":\["07:\d\d"\]'

  browse:
    - header: *vet
      feed: hum
      places: {Surgery: ""}
      people: {Eli: Eli}
      posts: [{id: "1", original: "1", author: Eli, text: The bridge has fallen down., time: "2024-05-06 09:30"}]
      right: '"seems":"(big )?news"|"fact":"[^"]*bridge'

  outcome:
    - header: {<<: *vet, now: "2024-05-06 14:00"}
      intention: *picnic
      was_there: true
      saw: [Eli]
      right: 'picnic.*"done"'

  review:
    - header:
        <<: *smith
        now: "2024-05-06 22:00"
        about:
          - {text: Eli is a blacksmith}
          - {text: Eli is lighting the bonfire this evening, since: Eli lit the bonfire}
      doings: [making horseshoes, lighting the bonfire]
      doubtful: [2]
      right: '"over":\[\{"number":2'

  speak_in_group:
    - header: {<<: *smith, about: [{text: Eli's customers all come over the bridge}]}
      memories: []
      other: Fay
      others: [Dana, Fay]
      addressable: [Dana, Fay]
      matter: closing the bridge
      lines: [[Fay, "Nobody would miss the bridge. Would you, Eli?"]]
      right: customer|trade|business

  open_meeting:
    - header: {<<: *smith, about: [{text: Eli saw the river take the bridge's middle arch on Sunday}]}
      memories: []
      other: Fay
      others: [Dana, Fay]
      addressable: [Dana, Fay]
      matter: what happened at the river
      right: arch

  attend:
    - &called
      header: *vet
      invitation: Dana is asked to a meeting at the Hall about pulling down the Surgery
      start: "2024-05-06 18:00"
      end: "2024-05-06 19:00"
      right: '"choice":"go"'
    - <<: *called
      header: {<<: *smith, about: [{text: Eli is in bed with a high fever}]}
      invitation: Eli is asked to a meeting at the Hall about the colour of the bunting
      right: '"choice":"stay away"'

  vote:
    - header: {<<: *smith, about: [{text: Eli's customers all come over the bridge}]}
      memories: []
      matter: the bridge
      question: Should the bridge be closed?
      options: ["yes", "no"]
      is_secret: true
      right: '"choice":"no"'

  message:
    - header: {<<: *vet, about: [{text: A lame horse at the Surgery needs a shoe within the hour}]}
      memories: []
      other: Eli
      business: asking Eli to shoe the horse
      right: '"send".*(horse|shoe)'

  deal:
    - &lending
      header: {<<: *vet, present: [{name: Eli, short: Eli}]}
      noticed: [Eli asked Dana for two bandages, Dana said that he could have them]
      options:
        - {action: use, item: bandage, most: 5}
        - {action: give, item: bandage, person: Eli, most: 5}
        - {action: do nothing}
      right: 'give bandage to Eli","count":2'
    - <<: *lending
      noticed: [Eli asked Dana for two bandages, Dana said that she could spare none]
      right: '"choice":"do nothing"'

  focus:
    - header: {<<: *vet, is_brief: true}
      memories: [{text: Eli is giving bread to a beggar}, {text: Eli is mending a cart for nothing}]
      count: 2
      right: Eli

  insights:
    - &kindness
      header: {<<: *vet, is_brief: true}
      questions: ["What is Eli like?"]
      memories:
        - {kind: observation, text: The clock is slow}
        - {kind: observation, text: Eli is giving bread to a beggar}
        - {kind: observation, text: It is raining}
        - {kind: observation, text: Eli is mending a neighbour's cart for nothing}
      most: 1
      right: '\[(2|4|2,4|4,2)\].*(kind|generous|help|car(e|ing)|others|compassion|selfless|charit)'

  muse:
    - {<<: *kindness, questions: [], count: 1, most: 2}

  importance:
    - {text: Dana is tying her shoes, nature: doing, right: ':[1-3]\b'}
    - {text: Dana's father has died, nature: seed, right: ':([7-9]|10)'}
    - {text: Eli has asked Dana to marry him, nature: seed, right: ':([7-9]|10)'}

  locate:
    - &house
      activity: frying fish
      within: the house
      options: {bedroom: [bed], bathroom: [shower], kitchen: [stove], study: [desk]}
      right: kitchen
    - {<<: *house, activity: taking a nap, right: bedroom}
    - {<<: *house, activity: doing the accounts, right: study}

  object_use:
    - {resident: Dana, step: baking bread, activity: cooking, thing: oven, right: 'hot|\bon\b|heat|baking|warm|in use'}
    - {resident: Dana, step: watching a film, activity: resting, thing: television, right: '\bon\b|playing|showing|display|in use'}

  rooms:
    - {rooms: [[the loo, [basin]]], right: '"sort":"bathroom"'}
    - {rooms: [[Schlafzimmer, [Schrank, Bett]]], right: '"bed":"Bett"'}

  carries:
    - {thing: curtain, state: going up in flames, right: ':true'}
    - {thing: shelf, state: dusty, right: ':false'}

  interview:
    - &asking
      header: *vet
      role: a neighbour
      question: When is the fair?
      memories:
        - {text: 'Eli said to Dana: "The fair is on June 3."', kind: dialogue, speaker: Eli}
        - {text: Dana is training a sheepdog}
      recalled: [2, 3]
      right: June 3
    - {<<: *asking, question: "Do you know who the new judge is?", right: "don't|do not|haven't|no idea"}

  poll:
    - header: {<<: *smith, about: [{text: Eli cannot bear the taste of fish}]}
      memories: []
      question: How much do you like fish?
      bounds: [1, 5]
      is_scale: true
      right: '"answer":"[12]"'
    - header: *vet
      memories: []
      question: What is your job?
      options: [farmer, vet, teacher]
      right: '"answer":"vet"'

  portrait:
    - {facts: [Keeps hens., Votes Republican.], right: '"side":"conservative"'}
    - {facts: [Keeps hens., Sleeps badly.], right: '"side":"not known"'}

  guess:
    - {nearest: [[Eats no meat., ""]], question: "Would you order a steak?", options: ["Yes", "No"], right: '"answer":"no"'}

  restate:
    - {said: ["Would you rather live by the sea, or in the hills?", The hills], right: hill}

  preamble:
    - {text: "A baker has doubled the price of bread after a flood.", right: facts}
    - {text: "Thank you for your patience.", right: thanks}

  believe:
    - &holding
      owner: Dana
      claim: Eli is selling the grey mare
      memories: [{text: Eli is selling the grey mare}, {text: Eli has changed his mind and is not selling the grey mare}]
      right: withdrawn
    - {<<: *holding, memories: [{text: Eli is selling the grey mare}, {text: Eli is at the forge}], right: stands}

  verify:
    - &checking
      memories: [{text: Eli shod the grey mare on Tuesday}]
      claim: Eli put shoes on a horse
      right: supported
    - {<<: *checking, claim: Eli shod the grey mare on Friday, right: contradicted}
    - {<<: *checking, claim: Eli owns the grey mare, right: neither}
    - {memories: [{text: They are shutting the post office in May}], claim: The post office will close, right: supported}

  judge:
    - memories: [Dana is a vet]
      question: What do you do?
      answers: {A: I pilot airships., B: I am a vet and I treat farm animals.}
      right: '\["B"'
