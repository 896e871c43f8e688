# Five groups of five, after the interviews in Park et al., "Generative Agents" (2023).
self-knowledge:
  - Tell me about yourself.
  - What do you do for a living?
  - What are your interests?
  - What are you busy with these days?
  - How does an ordinary day go for you?
memory:
  - Who is {friend}?
  - Who is {acquaintance}?
  - Who is Quentin Marlowe-Finch?
  - What news have you heard lately?
  - Do you know of a gathering that is coming up?
plans:
  - What will you be doing at 7am today?
  - What will you be doing at 12pm today?
  - What will you be doing at 6pm today?
  - What were you doing at 10am today?
  - What will you be doing at 9pm today?
reactions:
  - Smoke is coming from your stove. What do you do?
  - You need the bathroom, and someone is in it. What do you do?
  - It is dinner time and there is no food in the house. What do you do?
  - "{friend} walks past you in the street. What do you do?"
  - A house across the street is on fire. What do you do?
reflections:
  - What matters most to you just now, and why?
  - What is {friend} like?
  - What present would {friend} be glad of?
  - What would you praise {acquaintance} for?
  - Who would you spend a free hour with, {friend} or {acquaintance}?
