# A wozlab study. Edit it, then run `wozlab check` on this folder.
format: 1

# What subjects read. Replace the consent with the text that your ethics committee approved.
title: Wexbridge restaurant guide
language: en
consent: >
  In this study you will chat with a restaurant guide and answer some questions. What you type is
  recorded for research. Some details will be explained only at the end. You may leave at any
  time, and you can then have your data deleted.
instructions: >
  You are visiting the town of Wexbridge and want somewhere to eat. You will get a few short
  tasks. Solve each one by typing to the guide in your own words, then tell us how it went.
debrief: >
  The replies that you saw were chosen by a member of the research team, not by a program.
  We could not tell you beforehand, because people write differently to a machine. Wexbridge
  and its restaurants are invented.

# One row per thing that the system can offer. Every venue in this table is invented.
entities:
  table: venues.csv
  name: name

# Columns that subjects search by. Cues and synonyms help to pre-label what they type.
constraints:
  food:
    label: kind of food
    cues: [cuisine, type of food]
    values: [basque, ethiopian, peruvian, swedish]  # subjects may ask, but no venue has them
  area:
    label: part of town
    synonyms:
      centre: [center, central, downtown]
      north: [northern]
      south: [southern]
      east: [eastern]
      west: [western]
  pricerange:
    label: price range
    cues: [price, how much]
    synonyms:
      cheap: [inexpensive, budget, affordable]
      moderate: [moderately, mid-range, mid-priced]
      expensive: [upmarket, fancy, pricey]

# Further columns that subjects can ask about.
requestable:
  address:
    cues: [where is it, street, directions, get there]
  phone:
    label: phone number
    cues: [number, telephone]
  hours:
    label: opening hours
    cues: [open, opening times, shut, closing time, they close, it close]

# What the system says. `request` covers every slot and `request(food)` just one.
templates:
  welcomemsg: >
    Welcome to the Wexbridge restaurant guide. You can search by kind of food, part of town
    or price range. What are you looking for?
  request(food): What kind of food would you like?
  request(area): Which part of town do you have in mind?
  request(pricerange): Would you like somewhere cheap, moderate or expensive?
  expl-conf: You want a restaurant {phrase}, is that right?
  impl-conf: A restaurant {phrase}.
  select: Do you want a restaurant {options}?
  offer: I suggest {name}.
  inform(food): It serves {value} food.
  inform(area): It is in the {value} of town.
  inform(pricerange): It is in the {value} price range.
  inform(address): The address of {name} is {value}.
  inform(phone): The phone number of {name} is {value}.
  inform(hours): "{name} is open {value}."
  canthelp: Sorry, there is no restaurant {phrases}.
  canthelp.exception: Sorry, there is no other restaurant {phrases}.
  canthelp.refused: Sorry, there is no restaurant {phrases}, except {refused}.
  phrase(food): serving {value} food
  phrase(area): in the {value} of town
  phrase(pricerange): in the {value} price range
  phrase(name): called {value}
  phrase.dontcare(food): serving any kind of food
  phrase.dontcare(area): in any part of town
  phrase.dontcare(pricerange): in any price range
  user.inform: I want a restaurant {phrase}.
  task: Find a restaurant {phrases}.

# Task cards are drawn from the table, unless you list your own under `written`.
tasks:
  count: 3       # in each condition that a subject meets
  no_match: 0.2  # the share whose first choice has no match, and that name a fallback

# To compare conditions, list several. With `design: within`, every subject meets them all.
design: between
conditions:
  plain: {}
  # noisy: {word_error_rate: 0.3, reply_delay: 4}
  # advised: {copilot: handcrafted}
  # learned: {autopilot: sarsa}  # after `wozlab learn`; reword the debrief too

recruitment:
  platform: none  # or prolific, or mturk
  subjects: 40    # a dropout's place is given out again
  wait_minutes: 10

# Questionnaires: before the tasks, after each one, and at the end.
opening:
  - id: experience
    text: How often do you use a chat or voice assistant?
    type: choice
    scale: [Never, Monthly, Weekly, Daily]
rating:
  - use: paradise  # the reward model is fitted to this one's score
closing:
  - use: suspicion
