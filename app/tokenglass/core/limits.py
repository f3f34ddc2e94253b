"""Every cap on what a user may ask for. `docs/limits.md` lists those that users meet most.

Each limit is itself allowed. Text is measured as UTF-8, and a character is a code point.
"""

from tokenglass.core.errors import TooLargeError
from tokenglass.core.messages import _, ngettext

KB = 1024
MB = 1024 * KB

# Text, ids and the requests that carry them
TEXT_BYTES = 10 * MB
FILE_BYTES = 100 * MB
# An unbroken run of letters and accents, or of blanks. On a page, of symbols too.
RUN_CHARACTERS = 500_000
# tiktoken needs about fifty bytes of memory for each byte of a run. Only a file can hold a longer one.
SYMBOL_RUN_CHARACTERS = TEXT_BYTES
# Runs from this length on are added up, and their total is held to the next two limits.
LONG_RUN_CHARACTERS = 1_000
COMPARED_RUN_CHARACTERS = 2_000_000
SPLIT_RUN_CHARACTERS = 5_000_000
DETAILED_TOKENS = 100_000
DECODED_BYTES = TEXT_BYTES
LINK_BYTES = 8 * KB
# At worst a byte of text travels as six: `\u0000` in JSON, or `%0D%0A` for a form's line end.
BODY_BYTES = 6 * TEXT_BYTES + MB
# Parsed, the three bytes of `[],` take over sixty. There is room for the ids of any text.
BODY_VALUES = 11_000_000
BODY_STRUCTURES = 2_000_000
FORM_FIELDS = 1_000

# Documents, such as PDF and Word files. The text that they hold has the limits above.
DOCUMENT_BYTES = 50 * MB
DOCUMENT_PAGES = 2_000
# A Word file, or the drawing instructions of all a PDF's pages.
DOCUMENT_UNPACKED_BYTES = 200 * MB
DOCUMENT_WORKERS = 2
DOCUMENT_WORKER_BYTES = 1024 * MB
DOCUMENTS_WAITING = 64
DOCUMENTS_WAITING_BYTES = 256 * MB
# The proxy in `deploy/` waits 180 seconds for an answer.
DOCUMENT_SECONDS = 150

# Inspecting, replaying, searching, comparing and splitting
INSPECT_BYTES = 20_000
REPLAY_BYTES = 20_000
SEARCH_BYTES = 1_000
SEARCH_RESULTS = 1_000
COMPARED_TOKENIZERS = 6
COMPARED_FILES = 200
CHUNK_TOKENS = 10_000_000
CHUNKS = 100_000
# All the chunks together, since overlap repeats text.
CHUNKED_BYTES = 3 * TEXT_BYTES

# Training
TRAINING_BYTES = 2 * MB
TRAINING_MERGES = 20_000
TRAINING_FILE_MERGES = 1_000_000
TRAINING_WORD_COUNT = 10**15
# A long stretch that occurs twice is learned a symbol at a time, and each stage of it is a token.
TRAINING_VOCABULARY_BYTES = 4 * MB
TRAINING_SENTENCE_BYTES = 500
TRAINING_SPECIAL_TOKENS = 100
TRAINING_SPECIAL_CHARACTERS = 100
# A family tree can be as deep as its token is long.
RECIPE_TOKEN_BYTES = 128
RECIPE_BYTES = 512 * KB

# WordPiece and Unigram. Their work grows with the corpus's distinct words, laid end to end.
SUBWORD_CHARACTERS = 200_000
SUBWORD_FILE_CHARACTERS = 5_000_000
WORDPIECE_MERGES = 5_000
UNIGRAM_SIZE = 5_000
MATCH_CHARACTERS = 40
LATTICE_CHARACTERS = 14

# Requests to models, and their bills
JSON_DEPTH = 64
# Python or JavaScript that is searched for a request.
CODE_CHARACTERS = 50_000
# JSON in which comments, trailing commas and the like are forgiven.
LOOSE_JSON_CHARACTERS = 1_000_000
# Messages, their parts and tools, together.
REQUEST_PARTS = 50_000
# References to references can spell a schema of any size.
SCHEMA_GROWTH = 20
# A row costs the same however short it is. No 10 MB of chat requests has more than this.
JSONL_ROWS = 250_000
JSONL_FILE_ROWS = 1_000_000
JSONL_BAD_ROWS = 1_000
# Each name is looked up and billed apart.
JSONL_MODELS = 5_000
# ctok, which counts for Claude, needs about five seconds a megabyte.
SLOW_COUNT_CHARACTERS = 200_000
# The most that the chunks of one request to the server may give a slow counter to read.
SLOW_SPLIT_CHARACTERS = 3_000_000
# Of a rendered chat: the parts that are looked for in the prompt, and the replies a template is rerun for.
CHAT_CHECKED_PARTS = 200
CHAT_TRACED_REPLIES = 200
SAVINGS_CHARACTERS = 500_000
# In larger logs, the pieces that one call adds share its recorded growth by length and not by tokens.
TOKENIZED_LOG_BYTES = 4 * MB
# One for each model, tier and day.
LOG_RATES = 50_000
BILLED_TOKENS = 10**12
BILLED_CALLS = 10**9

# The lessons' figures, and languages
FIGURE_BYTES = 1_000
CHALLENGE_CHARACTERS = 200
ENTROPY_BYTES = 300
SPELLED_CHARACTERS = 40
SUM_DIGITS = 15
GLITCH_NAME_CHARACTERS = 40
GLITCH_REPEATS = 100_000
REPORT_TOKENS = 1_000_000_000
TRANSLATION_BYTES = 100 * KB

# The next token
PROMPT_TOKENS = 256
PROMPT_BYTES = 64 * KB
CANDIDATES = 2_000
CHATBOT_CORPUS_BYTES = 256 * KB

# Class rooms and worksheets
ROOM_DAYS = 7
ROOMS = 5_000
ROOMS_PER_ADDRESS_A_DAY = 300
ROOM_STUDENTS = 1_000
ROOM_QUESTIONS = 100
# Different wrong codes from one address. Each server process counts for itself.
WRONG_CODES = 1_000
WRONG_CODE_MINUTES = 10
QUESTION_CHARACTERS = 280
# Visible characters in a question that asks where a text is cut.
SPLIT_CHARACTERS = 40
PAIR_WORDS = 8
PAIR_WORD_CHARACTERS = 16
PAIR_MERGES = 20
COUNT_GUESS = 9_999
CHOICE_OPTIONS = 6
SET_BYTES = 2 * MB
WORKSHEET_SEED = 999_999_999
WORKSHEET_VARIANTS = 50
WORKSHEET_EXPORTED_VARIANTS = 500
WORKSHEET_WORDS = 40
WORKSHEET_WORD_LETTERS = 12

# How much is drawn at once. Nothing is refused for these.
WINDOW_TOKENS = 5_000
NUMBERED_TOKENS = 400
CHAT_NUMBERED_TOKENS = 120
SPAN_CHARACTERS = 300
INSPECT_WINDOW_CHARACTERS = 200
COMPARE_WINDOW_BYTES = 1_500
CHUNKS_DRAWN = 50
WINDOW_CHUNKS = 500
LISTED_JOINS = 200
FAMILY_TREES = 8
TRAINING_WINDOW_STEPS = 500
# A longer web page gets no count of its visible text in the playground.
PARSED_PAGE_CHARACTERS = 1_000_000
DRAWN_LINES = 200
RANKED_PARTS = 50
TRANSLATION_WINDOW_TOKENS = 1_000

# Load: connections, the lanes of threads, and the worker processes that train
STALLED_SECONDS = 30
KEEP_ALIVE_SECONDS = 5
# Heavy work is a long text, and light work is any other request. These hold for each server process.
HEAVY_RUNNING = 1
HEAVY_WAITING = 8
LIGHT_RUNNING = 2  # More would finish no sooner, and each takes a share of the GIL from the event loop.
LIGHT_WAITING = 1_000
ROOM_RUNNING = 2
ROOM_WAITING = 2_000
POOL_WORKERS = 2
POOL_WAITING = 256
POOL_WAITING_BYTES = 24 * MB
POOL_SECONDS = 60
GPT2_WAITING = 64
GPT2_TOGETHER = 16

# Caches
POOL_CACHE_BYTES = 48 * MB
LESSON_CACHE_BYTES = 16 * MB
SEARCH_CACHE_BYTES = 16 * MB
GPT2_CACHE_BYTES = 16 * MB
RECIPE_CACHE_BYTES = 64 * MB


def describe_size(size: int) -> str:
    """A round limit as people say it, and any other size exactly."""
    if size and size % KB == 0:
        return _("%(size)s KB", size=size // KB) if size % MB else _("%(size)s MB", size=size // MB)
    return ngettext("%(num)s byte", "%(num)s bytes", size)


def check_size(
    size: int, limit: int, what: str = _("The text"), way_out: str = _("Try a part of it.")
) -> None:
    if size > limit:
        raise TooLargeError(
            # Translators: `what` is a name such as “The text” or “The file”. `way_out` is a whole sentence.
            _(
                "%(what)s is %(size)s bytes, over the limit of %(limit)s. %(way_out)s",
                what=what,
                size=size,
                limit=describe_size(limit),
                way_out=way_out,
            )
        )
