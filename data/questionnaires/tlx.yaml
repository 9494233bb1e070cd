# Scoring of the raw NASA-TLX: the unweighted mean of six scales from 0 to 100.
# Performance runs from perfect to failure, so no item is reversed.
each:
  type: differential
  points: 21
  subscale: tlx
  percent: true
  scale: [Very low, Very high]
items:
  - {id: tlx_mental}
  - {id: tlx_physical}
  - {id: tlx_temporal}
  - {id: tlx_performance, scale: [Perfect, Failure]}
  - {id: tlx_effort}
  - {id: tlx_frustration}
