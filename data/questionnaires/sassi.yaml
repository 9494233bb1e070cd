# Scoring of SASSI (Hone and Graham 2000): 34 items in the order of their factors.
# Every subscale is a mean from 1 to 7, keyed so that higher is better.
each:
  scale: [Strongly disagree, Disagree, Slightly disagree, Neutral, Slightly agree, Agree, Strongly agree]
items:
  - {subscale: sassi_accuracy}
  - {subscale: sassi_accuracy, reverse: true}
  - {subscale: sassi_accuracy, reverse: true}
  - {subscale: sassi_accuracy, reverse: true}
  - {subscale: sassi_accuracy, reverse: true}
  - {subscale: sassi_accuracy}
  - {subscale: sassi_accuracy}
  - {subscale: sassi_accuracy}
  - {subscale: sassi_accuracy}
  - {subscale: sassi_likeability}
  - {subscale: sassi_likeability}
  - {subscale: sassi_likeability}
  - {subscale: sassi_likeability}
  - {subscale: sassi_likeability}
  - {subscale: sassi_likeability}
  - {subscale: sassi_likeability}
  - {subscale: sassi_likeability}
  - {subscale: sassi_likeability}
  - {subscale: sassi_cognitive_demand}
  - {subscale: sassi_cognitive_demand, reverse: true}
  - {subscale: sassi_cognitive_demand}
  - {subscale: sassi_cognitive_demand, reverse: true}
  - {subscale: sassi_cognitive_demand}
  - {subscale: sassi_annoyance, reverse: true}
  - {subscale: sassi_annoyance, reverse: true}
  - {subscale: sassi_annoyance, reverse: true}
  - {subscale: sassi_annoyance, reverse: true}
  - {subscale: sassi_annoyance, reverse: true}
  - {subscale: sassi_habitability, reverse: true}
  - {subscale: sassi_habitability}
  - {subscale: sassi_habitability, reverse: true}
  - {subscale: sassi_habitability, reverse: true}
  - {subscale: sassi_speed}
  - {subscale: sassi_speed, reverse: true}
