# A wozlab study. Edit it, then run `wozlab check` on this folder.
format: 1

# What subjects read. Replace the consent with the text that your ethics committee approved.
title: In-car music player
language: en
large_type: true  # for a screen that is only glanced at
consent: >
  In this study you will use a music player meant for a car, and answer some questions. What you
  say, type and touch is recorded for research. Some details will be explained only at the end.
  You may leave at any time, and you can then have your data deleted.
instructions: >
  Imagine that you are driving, and can only glance at the screen. You will get a few short tasks.
  Tell the player in your own words what you want to hear, then tell us how it went. No music
  will really play, and every artist and track is invented.

# One row per track. The whole catalogue is invented.
entities:
  table: tracks.csv
  name: title

constraints:
  genre:
    cues: [kind of music, style]
    values: [country, opera]  # subjects may ask, but no track has them
    synonyms:
      electronic: [electronica, techno, dance music]
  artist:
    cues: [singer, band, who is this, who sings, who is it by, "who's it by"]
  album:
    cues: [record]

requestable:
  year:
    cues: [when, how old]
  length:
    cues: [how long, duration]

# With several matches, the system speaks a list, shows one, or asks for more.
lists:
  spoken: 20  # entities, at most
  shown: 30

templates:
  welcomemsg: What would you like to hear? You can name a genre, an artist or an album.
  request(genre): What kind of music?
  request(artist): By which artist?
  request(album): From which album?
  expl-conf: A track {phrase}, is that right?
  impl-conf: A track {phrase}.
  select: A track {options}?
  list: "Tracks {phrases}: {names}. Which one?"
  show: "{count} tracks {phrases} are on the screen. Pick one."
  offer: Playing {name}.
  inform(genre): It is {value}.
  inform(artist): It is by {value}.
  inform(album): It is on the album {value}.
  inform(year): "{name} came out in {value}."
  inform(length): "{name} runs for {value}."
  canthelp: Sorry, I have no track {phrases}.
  canthelp.exception: Sorry, I have no other track {phrases}.
  canthelp.refused: Sorry, I have no track {phrases}, except {refused}.
  phrase(genre): in the genre {value}
  phrase(artist): by {value}
  phrase(album): on the album {value}
  phrase(name): called {value}
  phrase.dontcare(genre): of any genre
  phrase.dontcare(artist): by any artist
  phrase.dontcare(album): from any album
  user.inform: Play a track {phrase}.
  task: Play a track {phrases}.

tasks:
  count: 4
  no_match: 0.1

conditions:
  plain: {}

recruitment:
  subjects: 40

opening:
  - id: driving
    text: How often do you drive?
    type: choice
    scale: [Never, Monthly, Weekly, Daily]
rating:  # the reward model is fitted to the first one's scale
  - id: easy
    text: It was easy to find the track.
    subscale: ease
  - id: amount
    text: The player gave me the right amount of information.
    subscale: ease
  - id: distracting
    text: It would have distracted me from the road.
    subscale: ease
    reverse: true
closing:
  - use: suspicion
