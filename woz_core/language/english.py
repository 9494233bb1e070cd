"""English defaults. A study in another language gives its own `cues`."""

from woz_core.acts import DONTCARE


def _phrases(text: str) -> tuple[str, ...]:
    return tuple(" ".join(phrase.split()) for phrase in text.split(","))


_CUES = {
    "affirm": """yes, yeah, yep, yup, yea, correct, that's right, that is right, exactly, of course,
        sure thing, uh huh""",
    "negate": "no, nope, nah, wrong, incorrect, not right, not correct, not really",
    "reqalts": """anything else, something else, another, how about, what about, what else,
        somewhere else, anywhere else, any other, any others, other options, other ones,
        alternative, a different, something different, next one, not that one, not this one,
        any more, more options, the others,
        how bout, don't want that, don't want it,
        don't like that, don't like it, don't like this""",
    "reqmore": "tell me more, more details, more information, more info, more about",
    "ack": "okay, ok, alright, all right, got it, sounds good, sounds great",
    "hello": "hello, hi, hey, hiya, good morning, good afternoon, good evening",
    "thankyou": "thanks, thank you, cheers, thank, thx, thanx, ty",
    "bye": """bye, goodbye, that's all, that is all, that will be all, that'll be all, see you,
        see ya, cya, nothing else, I'm done, all I need, all I needed, good night""",
    "repeat": "repeat, say that again, say again, come again, what was that, what did you say",
    "restart": "start over, start again, restart, reset, from scratch, begin again, new search",
    "help": "what can you do, what can I say, what can I ask, how does this work",
    "deny": """not, don't want, don't like, don't fancy, don't need, anything but, except,
        other than, rather than, instead of, apart from, besides,
        without, hate, dislike, isn't, nothing,
        neither, avoid, too, less, sick of, tired of, can't stand, doesn't have to be""",
    "confirm": """is it, is that, is this, is the, is their, are they, does it, does that,
        does this, do they, was it, was that, isn't it""",
    DONTCARE: """don't care, don't mind, doesn't matter, no preference, have a preference,
        do not care, do not mind,
        does not matter, don't matter, don't really care, don't really mind, doesn't really matter,
        not important, isn't important, not fussed, not fussy, not bothered, not picky, no matter,
        whatever, wherever, up to you, surprise me, no object, not an issue,
        regardless, idc, idk, don't know, dunno, no idea, any, anything, anywhere, either,
        whichever""",
}
CUES = {kind: _phrases(text) for kind, text in _CUES.items()}

# These count only as a clause of their own.
ALONE = {
    "affirm": _phrases("right, sure, y, ya, ye, it is, I do, please do, absolutely, indeed"),
    "negate": _phrases("n, not at all"),
    "ack": _phrases("k, kay, good, great, fine, cool, nice, perfect"),
    "reqalts": _phrases("next, skip, other, others, different, else"),
    "reqmore": _phrases("more, details, info, go on"),
    "repeat": _phrases("what, pardon, huh, again, sorry what"),
    "bye": _phrases("quit, exit, done, stop, that's it"),
    "help": _phrases("help, help me, I need help"),
}
# These hold a cue's word, and do not mean what the cue does.
IDIOMS = _phrases("""not sure, why not, if not, no problem, no worries, is it possible, is that ok,
    is that possible, not only, do you not, what is the, what is their, how is the, where is the""")
# Words that waive a slot only beside its name, or where little else is said.
VAGUE = frozenset(("any", "anything", "anywhere", "either", "whatever", "whichever"))
# Words that turn the name of a slot into a request for it.
ASKING = frozenset(_phrases("what, whats, which, where, wheres, how, who, whos, tell, give, know"))
DEFINITE = frozenset(("the", "its", "their"))
NAMING = frozenset(("called", "named", "titled", "by", "play", "hear", "about"))
CONTRASTING = frozenset(("but", "i", "id", "im", "just", "instead", "rather", "maybe", "how"))
JOINING = frozenset(("or", "nor"))
# These waive the slot that goes by that name, if the study has one.
ANYWHERE, PLACE = frozenset(("anywhere", "wherever", "where")), "location"
ENDINGS = ("s", "es", "ly", "er", "r", "est", "st", "ern", "ish", "ed", "d", "ing")
_NUMBERS = """one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen twenty"""
NUMBERS = {str(n): word for n, word in enumerate(_NUMBERS.split(), 1)}
YES, NO = frozenset(("yes", "true", "1", "y")), frozenset(("no", "false", "0", "n"))

# Where a value or a slot goes by one phrase of a group, the others mean it too.
_SYNONYMS = (
    "cheap, inexpensive, affordable, budget, low cost, low price, low priced",
    "moderate, mid range, mid priced, medium priced, average priced, reasonably priced",
    "expensive, pricey, upscale, upmarket, high end, high priced, fancy, posh",
    "centre, center, central, downtown, middle of town",
    "price, price range, cost, how much, how expensive, how cheap, how pricey",
    "area, part of town, side of town, part of the city, location, neighbourhood, district",
    "address, where is it, where it is, where is that, where's that, where are they",
    "phone, phone number, phone no, telephone, telephone number",
    "postcode, postal code, zip, zip code",
    "food, cuisine",
    "name, what is it called, what's it called",
)
SYNONYMS = tuple(map(_phrases, _SYNONYMS))

# Words so common that they seldom mean a value or a name, even if the table has one spelled so.
_EVERYDAY = """
a about after again all also am an and are as at away back be been before best better but by call
can come could did do does down else find first for from get give go good great had has have he
help her here him his how i id if im in into is it its just know last let like look looking make
may me more much my near need next nice not now of off on one only or other our out over place
play please right said same say see she should show so some someone something somewhere still sure
take tell than that the their them then there these they thing think this time to too try two up
uh um us very want was way we well were what whats when where which who why will with would you
your
"""
EVERYDAY = frozenset(_EVERYDAY.split())

# Ordinary words: never a slip for another word, and by themselves no title or unknown value.
_ORDINARY = """
able above actually add afraid afternoon against ago ah ahead almost alone along already always
amazing anybody anyone anyway apart around ask asked ate authentic available awesome awful baby bad
beautiful because become begin behind being believe between big birthday bit black blue book
booking both boy bring brother busy buy called came cannot cant car care case casual catch certain
chance change chat cheat check cheek child children choice choose city class classy clean clear
close cold coming cool cosy couldnt country couple course cozy crazy currently dad dark date day
days dead decent decide delicious details didnt different dine dining dinner dish doesnt doing done
dont door dream drink drive during each early earth easy eat eating eh end enjoy enough er erm even
evening ever every everyone everything excellent eyes face fact fair family fantastic far fast
father favorite favourite feel feeling few fine fire forget form forth found four free fresh friday
friend friendly friends front full fun funny further getting girl girlfriend glad goes going gone
gonna got green greet group guess guy guys haha half hand happy hard hate having head healthy hear
heard heart hey high hm hmm hmmm hold home hope hoping hot hour house huh hungry husband idea
ideally ill info information inside instead interested interesting isnt ive job keep kids kind
kinda kinds large late later least leave left less lets life light line list listen little live
lively local located lol long looked looks lost lot loud love lovely low lunch made main man many
matter maybe meal mean meant meet men mess middle might mind mine minute mm moment monday money
mood morning most mother mouth move music must myself nearby needed needs never new news night
noise none normal note nothing nowhere offer offers oh old once ones oops open option options order
others outside own park part particular party past pay people perfect perhaps person pick piece
places playing pls plz point police polite popular possible post prefer preferably pretty priced
prize probably problem proper put quality question quick quiet quite range rather read ready real
really reason recommend recommendation red regular remember rest road romantic room round run sad
safe saturday saw saying search searching second seem seems send sense serve served serves serving
set several shall short shout side similar simple since sing single sister slow small song songs
soon sorry sort sound sounds special specific spicy spot stand start stay step stop story street
stuff style such suggest suggestion suggestions sun sunday suppose sweet table talk tasty test
thats theres theyre things thinking third those though thought three through tired today together
told tomorrow tonight top total town track tried true trying turn type types typical umm under
understand until upbeat use used usual various visit wait walk wanna wanted wants wasnt watch water
wed week weekend went whether while white whole wife wild wish within woman wonder wonderful
wondering wont word words work world worse worst worth wouldnt wow write wrote year years yesterday
yet young youre yours
"""
ORDINARY = EVERYDAY | frozenset(_ORDINARY.split())
