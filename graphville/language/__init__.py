"""Reading and writing plain English in code: names, dates, grammatical person, cues."""
