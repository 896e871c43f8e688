# Questions with known good answers, for `graphville doctor`. The cases and labels are model-written.
# `right` is a regular expression that a sensible answer's JSON matches, in any letter case.

people:
  - &vet {name: Dana, short: Dana, role: Dana is a vet, traits: friendly}
  - &smith {name: Eli, short: Eli, role: Eli is a blacksmith, traits: shy}

cases:
  importance:
    - {text: Dana is tying her shoes, nature: doing, right: ':[1-3]\b'}
    - {text: Dana's father has died, nature: statement, right: ':([7-9]|10)'}
    - {text: Eli has asked Dana to marry him, nature: statement, right: ':([7-9]|10)'}

  summary:
    - {who: *vet, memories: [Dana is training a sheepdog], right: dog}
    - {who: *smith, memories: [Eli is making a gate], right: gate}

  day_plan:
    - who: *vet
      summary: Dana is a vet at the Surgery.
      yesterday: []
      memories: []
      home: Farm
      work: Surgery
      venues: [{name: Surgery}, {name: Riverbank}]
      usual:
        - {start: "2024-05-06 07:00", end: "2024-05-06 08:00", activity: having breakfast, where: Farm, purpose: routine}
        - {start: "2024-05-06 08:00", end: "2024-05-06 12:00", activity: working, where: Surgery, purpose: work}
        - {start: "2024-05-06 12:00", end: "2024-05-06 13:00", activity: having lunch, where: Surgery, purpose: routine}
        - {start: "2024-05-06 13:00", end: "2024-05-06 18:00", activity: working, where: Surgery, purpose: work}
        - {start: "2024-05-06 18:00", end: "2024-05-06 19:00", activity: having dinner, where: Farm, purpose: routine}
        - {start: "2024-05-06 19:00", end: "2024-05-06 22:00", activity: relaxing, where: Farm, purpose: leisure}
      right: 'Surgery","activity":"[^"]*(work|animal|patient|pet|treat|exam|surgery).*(dinner|supper)'

  decompose:
    - {who: *vet, activity: seeing patients, purpose: work, minutes: 60, count: 4, right: exam|treat|animal|pet|vaccin|diagnos}
    - {who: *smith, activity: making horseshoes, purpose: work, minutes: 60, count: 4, right: heat|hammer|shap|iron|metal|forg}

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

  react:
    - {who: *vet, thing: curtain, state: on fire, memories: [], right: ':true'}
    - {who: *vet, thing: bath, state: overflowing, memories: [], right: ':true'}
    - {who: *vet, thing: radio, state: playing music, memories: [], right: ':false'}

  approach:
    - &meeting
      who: *vet
      doing: resting
      other: Eli
      other_doing: relaxing
      closeness: 3
      has_news: true
      own_news: true
      at_gathering: false
      memories: [Eli is Dana's best friend]
      luck: 0
      right: ':true'
    - {<<: *meeting, who: *smith, other: Dana, other_doing: performing surgery, has_news: false, memories: [Eli avoids Dana], right: ':false'}

  speak:
    - &square
      who: *vet
      other: Eli
      strangers: false
      place: the Square
      doing: shopping
      memories: []
      lines: []
      heard: nothing
      aim: tell
      point: The bridge is closing in June
      right: bridge.*June
    - {<<: *square, aim: invite, point: I am holding a picnic at the Riverbank tomorrow at 1pm, details: [Riverbank, 1pm, tomorrow], right: picnic}
    - {<<: *square, aim: part, lines: [[Eli, I'm making a gate.]], right: bye|see you|take care|later}

  rsvp:
    - &asked
      who: *vet
      other: Fay
      what: picnic
      helping: false
      closeness: 2
      clash: ~
      promised: false
      memories: [Dana loves picnics]
      lines: [[Fay, Come to my picnic on Sunday!]]
      luck: 0
      right: ':true'
    - {<<: *asked, who: *smith, clash: working, memories: [Eli hates picnics and dislikes Fay], right: ':false'}

  focus:
    - {who: *vet, memories: [Eli is giving bread to a beggar, Eli is mending a cart for nothing], people: [Eli], count: 2, right: Eli}

  insights:
    - who: *vet
      question: What is Eli like?
      subject: *smith
      memories:
        - {kind: observation, text: The clock is slow}
        - {kind: observation, text: Eli is giving bread to a beggar}
        - {kind: observation, text: It is raining}
        - {kind: observation, text: Eli is mending a neighbour's cart for nothing}
      interests: []
      most: 1
      right: '(kind|generous|help|car(e|ing)|others|compassion|selfless|charit).*\[(2|4|2,4)\]'

  interview:
    - &asking
      who: *vet
      role: a neighbour
      now: Monday, May 6, 9am
      question: When is the fair?
      memories:
        - {text: '(Hearsay) Eli said to Dana: "The fair is on June 3."', spoken: Eli told me that the fair is on June 3., bears: true}
        - {text: Dana is training a sheepdog}
      right: June 3
    - {<<: *asking, question: Do you know who the new judge is?, memories: [{text: Dana is training a sheepdog}], right: "don't|do not|haven't|no idea"}

  judge:
    - memories: [Dana is a vet]
      question: What do you do?
      answers: {A: I pilot airships., B: I am a vet and I treat farm animals.}
      right: '\["B"'
