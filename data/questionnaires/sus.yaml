# Scoring of the System Usability Scale (Brooke 1996): 0 to 100, even items reversed.
each:
  subscale: sus
  percent: true
  scale: [Strongly disagree, Disagree, Neither agree nor disagree, Agree, Strongly agree]
items:
  - {}
  - {reverse: true}
  - {}
  - {reverse: true}
  - {}
  - {reverse: true}
  - {}
  - {reverse: true}
  - {}
  - {reverse: true}
