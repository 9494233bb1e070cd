"""Sizes past which input is refused. docs/study-file.md lists them for users."""

MAX_CONSTRAINT_SLOTS = 20
MAX_SLOTS = 60  # a set of slots is a bit mask in one signed 64-bit word
MAX_ENTITIES = 1_000_000
MAX_TABLE_BYTES = 200_000_000
MAX_CELLS = 20_000_000  # of a workbook or a JSON table
MAX_TABLE_DEPTH = 6  # of a row in JSON
MAX_CORPUS_BYTES = 1_000_000_000  # an archive, unpacked
MAX_PACKING = 200  # times its own size, to which an archive may unpack
MAX_STUDY_BYTES = 1_000_000
MAX_STUDY_DEPTH = 12
MAX_STUDY_NODES = 200_000  # counted with aliases expanded
MAX_CALL_BYTES = 20_000_000
MAX_ACTS = 128  # in one turn, or over all the hypotheses of one n-best list
MAX_REFUSALS = 20  # values that one user has ruled out; the least sure makes room for another
MAX_LIST = 50  # entities, spoken or shown at once
MAX_ACT_TEXT = 10_000
MAX_MESSAGE = 2_000  # characters typed in one message
MAX_DIALOGUES = 20_000_000  # simulated in one run
MAX_ARRAY_BYTES = 500_000_000  # a model or policy file, unpacked
MAX_SESSION_EVENTS = 100_000
MAX_IN_A_ROW = 20  # a subject's messages with no reply between; their page allows one
MOST_EXPLORING = 0.5  # the chance that a policy tries another action, where it has a safe one
