title: Cafes
entities: {table: cafes.csv}
constraints:
  food: {values: [swedish]}
  area: {}
requestable:
  phone: {}
opening: []
closing: []
rating: [{id: liked, text: I liked it.}]
undo_seconds: 0
tasks: {count: 1}
recruitment: {}
lists:
  spoken: 3
  shown: 4
design: within
conditions:
  helped:
    copilot: handcrafted
