# Satisfaction with one dialogue, on the topics that PARADISE surveys cover. The words are our own.
each:
  subscale: satisfaction
  scale: [Strongly disagree, Disagree, Neither agree nor disagree, Agree, Strongly agree]
items:
  - {id: understood, text: The system understood what I meant.}
  - {id: ease, text: It was easy to get what I needed.}
  - {id: pace, text: The conversation took longer than it should have., reverse: true}
  - {id: expected, text: The system did what I expected it to do.}
  - {id: again, text: I would use this system again.}
