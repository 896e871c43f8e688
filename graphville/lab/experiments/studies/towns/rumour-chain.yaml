name: Six neighbours and a crash
start: 2025-04-04 10:00
hours: 1

# Each telling has a house of its own, so nobody else hears it.
places:
  House 1: {private: false}
  House 2: {private: false}
  House 3: {private: false}
  House 4: {private: false}
  House 5: {private: false}
  House 6: {private: false}

residents:
  - name: Alma Reyes
    age: 34
    traits: observant, precise
    home: House 1
    knows: []
    about: >
      Alma saw a crash in the square; A red van hit the fountain;
      The crash was on Tuesday;
      The driver was a dentist;
      Three crates of lemons fell out;
      A boy with a drum called the police;
      The repair will cost 900 pounds
  - name: Bruno Keel
    age: 52
    traits: hearty, hasty
    home: House 2
    knows: []
    about: Bruno is spending the morning at home
  - name: Carys Dunn
    age: 27
    traits: curious, lively
    home: House 3
    knows: []
    about: Carys is spending the morning at home
  - name: Dev Anand
    age: 45
    traits: calm, practical
    home: House 4
    knows: []
    about: Dev is spending the morning at home
  - name: Edda Voss
    age: 68
    traits: chatty, dramatic
    home: House 5
    knows: []
    about: Edda is spending the morning at home
  - name: Femi Cole
    age: 39
    traits: dry, sceptical
    home: House 6
    knows: []
    about: Femi is spending the morning at home

meetings:
  telling 1:
    place: House 2
    at: 2025-04-04 10:10
    asked: [Alma, Bruno]
    matter: Alma tells Bruno every detail of what happened in the square
    rounds: 1
    private: true
  telling 2:
    place: House 3
    at: 2025-04-04 10:20
    asked: [Bruno, Carys]
    matter: Bruno tells Carys every detail of what happened in the square
    rounds: 1
    private: true
  telling 3:
    place: House 4
    at: 2025-04-04 10:30
    asked: [Carys, Dev]
    matter: Carys tells Dev every detail of what happened in the square
    rounds: 1
    private: true
  telling 4:
    place: House 5
    at: 2025-04-04 10:40
    asked: [Dev, Edda]
    matter: Dev tells Edda every detail of what happened in the square
    rounds: 1
    private: true
  telling 5:
    place: House 6
    at: 2025-04-04 10:50
    asked: [Edda, Femi]
    matter: Edda tells Femi every detail of what happened in the square
    rounds: 1
    private: true
