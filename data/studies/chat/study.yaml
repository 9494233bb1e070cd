# A wozlab study with no entity table. Edit it, then run `wozlab check` on this folder.
format: 1

title: Day planner
language: en
# Replace this with the text that your ethics committee approved.
consent: >
  In this study you will chat with a planning assistant and answer some questions. What you type
  is recorded for research. Some details will be explained only at the end. You may leave at any
  time, and you can then have your data deleted.
instructions: You will get two short tasks. Talk each one through with the assistant.

templates:
  welcomemsg: Hello, I am your planning assistant. What would you like to plan?

# The wizard's buttons, by group. A reply with {braces} must be completed by typing.
replies:
  Ask:
    - Who will be there?
    - When would it be?
    - How much would you like to spend?
    - Could you tell me more?
  Suggest:
    - You could try {idea}.
    - I would start with the part that takes longest.
  React:
    - That sounds good.
    - Sorry, I did not understand that.
    - Is there anything else?

tasks:
  written:
    - text: Plan a birthday for a friend who dislikes surprises.
    - text: Plan a rainy Sunday with two children.

conditions:
  main: {free_text: true}

rating:
  - use: paradise
closing:
  - use: suspicion
