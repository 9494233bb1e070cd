"""Every fixed text on a subject's pages. A study's `pages` key rewords or translates them."""

VOICE = {  # those that a page with sound needs at hand
    "check_microphone": "To check your microphone, say a few words while you press “{talk}” below.",
    "check_passed": "Your microphone works.",
    "check_sound": "Check your sound",
    "check_sentence": "If you can hear this, your sound works.",
    "check_failed": "Sound does not work for me",
    "check_failed_confirm": "Stop here? This study cannot be done without sound.",
    "talk": "Hold to talk",
    "talk_hint": "Or hold the space bar.",
    "listening": "Listening…",
    "recorded": "Spoken message",
    "spoken": "Spoken reply",
    "play": "Play the reply",
    "microphone_refused": (
        "The microphone is blocked. Allow it for this page in your browser, then try again."
    ),
    "microphone_missing": "No microphone could be opened. Connect one, then try again.",
    "microphone_insecure": "The microphone needs an https link. Please tell the organisers.",
    "silence": "Nothing was heard. Hold the button while you speak, and check your microphone.",
    "cut_off": "A message can last {seconds} seconds, so yours ended there.",
    "too_long": "That recording is too long to send. Please say it more briefly.",
    "not_yet": "Please wait for the reply first.",
    "no_voice": "This browser has no voice of its own to speak with. Another browser may have one.",
}
WITH_SOUND = {  # all that only a study with sound shows
    "consent_voice": (
        "Your voice is recorded while you hold the talk button. The recordings are stored with "
        "your answers, and researchers may listen to them. A voice can identify its speaker."
    ),
    "debrief_voice": "Researchers may have listened to your recordings during the conversations.",
    "exit_sound": "Sorry, this study needs sound that works on your device.",
    **VOICE,
}
PAGES = {
    "welcome": "Thank you for your interest in this study.",
    "start": "Start",
    "resume": "I was here before: continue where I left off",
    "preview": "This is a preview. Accept the task to take part.",
    "bad_link": "This link does not work. Please check that you have all of it.",
    "problem": "Something went wrong. Please go back and try again in a moment.",
    "consent": "Before you begin",
    "agree": "I agree to take part",
    "decline": "I do not agree",
    "decline_confirm": "Leave the study without taking part? This cannot be undone.",
    "instructions": "What to do",
    "continue": "Continue",
    "opening": "A few questions first",
    "waiting": "Starting the system. This can take a few minutes. Please keep this page open.",
    "progress": "Task {number} of {total}",
    "task": "Your task",
    "finish": "Finish task",
    "finish_confirm": "Finish this task and move on to the questions?",
    "conversation": "Conversation",
    "list": "Choose one",
    "message": "Type your message",
    "send": "Send",
    "working": "Working",
    "rating": "How did it go?",
    "success": "I got what the task asked for, or learned that there is no such thing.",
    "yes": "Yes",
    "no": "No",
    "closing": "A few last questions",
    "leave": "Leave the study",
    "leave_confirm": "Leave the study for good? You will still get a code.",
    "offline": "Connection lost. Reconnecting…",
    "incomplete": "Please answer every question.",
    "too_late": "That came too late: the study had already moved on.",
    "unreadable": "That could not be sent. It may be too long.",
    "over_limit": "That is {length} characters long. Please shorten it to {limit}.",
    "debrief": "About this study",
    "keep": "You may use my data",
    "withdraw": "Withdraw and delete my data",
    "withdraw_confirm": "Delete all your messages and answers?",
    "withdraw_note": "You are paid whichever you choose.",
    "withdrawn": "Your messages and answers have been deleted.",
    "done": "Thank you",
    "exit_completed": "You have finished the study.",
    "exit_left_early": "You have left the study before its end.",
    "exit_dismissal": "The organisers have ended your session early.",
    "exit_timeout": "Your session has ended, because this page was closed or unused for too long.",
    "exit_full": "Sorry, this study has all the participants that it needs.",
    "exit_no_wizard": "Sorry, the system is not available at the moment.",
    "exit_no_consent": "You chose not to take part.",
    "exit_device": "Sorry, this study needs a larger screen.",
    "exit_connection": "Sorry, your browser could not stay connected to the study.",
    "stranded": (
        "The study cannot be reached. This page keeps trying, and another network may work. If "
        "you cannot even leave, close the page and tell the organisers."
    ),
    "code": "Your code",
    "return": "Send in your code",
    "return_prolific": "There is no code. Please go back to Prolific and return your submission.",
    "return_mturk": "There is nothing to submit. Please return this HIT.",
    **WITH_SOUND,
}
RIGHT_TO_LEFT = ("ar", "ckb", "dv", "fa", "he", "ps", "sd", "ug", "ur", "yi")

# The debriefs of a study that has none of its own, by who chooses its replies.
_WHY = "We could not tell you beforehand, because people write differently to a machine."
BY_PEOPLE = (
    "The replies that you saw were chosen by a member of the research team, not by a "
    f"program. {_WHY}"
)
BY_EITHER = (
    "Some replies in this study are chosen by a program, and others by a member of the research "
    f"team. {_WHY}"
)
BY_PROGRAM = "The replies that you saw were chosen by a program, which this study is testing."
