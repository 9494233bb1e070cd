# Scoring of UMUX-Lite (Lewis, Utesch and Maher 2013): 0 to 100, without the regression onto SUS.
each:
  subscale: umux_lite
  percent: true
  scale: [Strongly disagree, Disagree, Slightly disagree, Neutral, Slightly agree, Agree, Strongly agree]
items:
  - {}
  - {}
