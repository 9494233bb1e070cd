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
recruitment: {platform: prolific}
