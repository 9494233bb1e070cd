# From general to specific, and open-ended, so that the questions do not plant the idea.
each: {type: text}
items:
  - {id: suspicion_purpose, text: "In a few words, what do you think this study is about?"}
  - {id: suspicion_unusual, text: "Did anything about the system surprise you? If so, what?"}
  - {id: suspicion_workings, text: "How do you think the system came up with its replies?"}
