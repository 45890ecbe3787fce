"""Every kind of note, with its level and its sentence. A new kind needs no change to any output."""

from functools import partial
from typing import Any

from kembench.model.note import Level, NoteKind


def _kind(level: Level, name: str, sentence: str, **more: Any) -> NoteKind:
    return NoteKind(name, level, sentence, **more)


_wrong, _caution, _detail = (partial(_kind, x) for x in (Level.WRONG, Level.CAUTION, Level.DETAIL))
_unsafe = partial(_kind, Level.UNSAFE, label="unsafe")
_on_memory, _on_size, _on_audit = (partial(_detail, about=x) for x in ("memory", "size", "audit"))

# These follow from other keys of run.json, so they are not stored. model/run.py makes them.
BROKEN = _caution("broken", "{attack}", label="broken", mark="broken")
WEAKENED = _caution("weakened", "{attack}", label="estimated below its category", mark="weakened")
NOT_FOR_USE = _caution("not-for-use", "{warning}", names_scheme=True)
CPA_ONLY = _caution(
    "cpa-only",
    "CPA-secure only, by its own claim, which is weaker than CCA security.",
    label="CPA only",
    mark="c",
)
CATEGORY = _caution("category", "{caveat}")
PRIVATE_KECCAK = _caution(
    "private-keccak", "Uses a private Keccak, not the common one.", label="private Keccak", mark="k"
)
OUTSIDE_COMMON_CODE = _caution(
    "outside-common-code",
    "Outside the common code: it runs a library's own code.",
    label="outside the common code",
    mark="o",
)
NO_KAT = _caution(
    "no-kat", "No KAT came with it: only round trips were checked.", label="no KAT", mark="u"
)
UNKNOWN_KIND = _caution(
    "unknown-kind",
    "Code of unknown kind could not be examined, as with a library's, so it is not ranked as "
    "portable or as vectorised.",
    advice="State `kind` in the folder's META.yml to rank it with either.",
)
OWN_FLAGS = _caution("own-flags", "Compiled with {flags} after the run's flags.", label="own flags")
PAINTED = _on_memory(
    "painted",
    "Memory by stack painting and allocation counting, not by massif.",
    label="painted",
    mark="p",
)
FAILED = _wrong("failed", "Not ranked: {why}.", label="not ranked", mark="x")
NOT_MEASURED = _caution("not-measured", "Not ranked: {why}.", label="not ranked", mark="x")

# What a META.yml says under `notes`, and what a paper says of one of its rows.
STATED = _caution("stated", "{text}")
PUBLISHED = _detail("published", "{text}")

# Building.
DEFINES_USED = _detail("defines-used", "Built with its {file}'s {flags}.")
AUTHORS_BUILD = _detail(
    "authors-build", "Built as its compile_commands.json says, with the run's flags for {flags}."
)
READY_LIBRARY = _caution(
    "ready-library", "Came compiled, in {files}, which the run's compiler and flags do not change."
)
DEFINES_IGNORED = _caution(
    "defines-ignored",
    "Built without its {file}'s {flags}.",
    advice="META.yml can give them under 'defines'.",
    label="built without some of its defines",
)
DANGLING_LINK = _caution("dangling-link", "Skipped a file, {file}.", advice="{link}.")
SOURCES_LEFT_OUT = _caution("sources-left-out", "Left out {files}, which did not compile.")
NEEDS_VECTORS = _caution(
    "needs-vectors", "Ranks as vectorised, though META.yml says portable: its code needs SIMD."
)
BEYOND_BASELINE = _detail(
    "beyond-baseline", "Ranks as vectorised, since it ran instructions that not every such CPU has."
)
VECTORS_NEVER_RAN = _caution(
    "vectors-never-ran",
    "Its widest vector intrinsics or assembly never ran, so these are the times of other code.",
    advice="If a function must detect the CPU first, call it from 'setup' in META.yml.",
    label="its vector code never ran",
)
NO_VECTORS_RAN = _caution("no-vectors-ran", "Ranks as portable, since it ran no vector code.")
LIBRARY_UNEXAMINED = _detail(
    "library-unexamined",
    "Whether {libraries} uses vector instructions was not examined.",
    advice="META.yml can state 'kind: portable' or 'kind: vectorised'.",
)
SUBROUTINES = _detail("subroutines", "Calls its checkout's {names}.")
CALLS_LIBRARY = _detail("calls-library", "Calls {library} ({functions}).")
CALLS_NTL = _detail("calls-ntl", "Calls NTL.")
SETUP_NOT_MEASURED = _caution(
    "setup-not-measured", "The set-up in its META.yml runs once, and is in no time or RAM."
)
ENCRYPTION_AS_KEM = _caution(
    "encryption-as-kem",
    "It is public-key encryption. Its encaps encrypts a random message, which is the shared "
    "secret, and its decaps decrypts that.",
)
LIBRARY_BUILD = _caution("library-build", "{library}, {origin}. Its times include {generator}.")
LIBRARY_IGNORES_OPTIONS = _caution(
    "library-ignores-options", "Neither --cflags nor --symmetric changes a library's code."
)

# Symmetric code and randomness.
SHAKE_REPLACED = _detail("shake-replaced", "The common SHAKE stands in for its {files}.")
SHAKE_KEPT = _caution("shake-kept", "Keeps the SHAKE of its {files}: {reason}.")
KECCAK_FOUND = _detail("keccak-found", "Carries its own Keccak ({evidence}).")
NO_KECCAK = _detail("no-keccak", "Calls the common SHA-2 or AES, and never ran the common Keccak.")
OWN_HASHING = _caution(
    "own-hashing",
    "Ran none of the common symmetric code, so any hashing that it does is its own.",
    label="own hashing",
    mark="k",
)
BORROWS_SYMMETRIC = _detail(
    "borrows-symmetric", "It ran on PQClean's {parts} wherever its sources bring none."
)
OWN_GENERATOR = _caution(
    "own-generator", "Draws randomness of its own ({functions}).", label="own generator"
)
OUTPUTS_VARY = _caution(
    "outputs-vary",
    "One seed gives differing outputs: it has its own randomness.",
    label="own generator",
)
IGNORES_SEED = _caution("ignores-seed", "Every seed gives the same key: it ignores randombytes.")
RESEEDS = _caution("reseeds", "Reseeds NIST's generator, whose slow AES is then part of its time.")
ON_OWN_RANDOMNESS = {OWN_GENERATOR, OUTPUTS_VARY, IGNORES_SEED, RESEEDS}

# Known answers.
CHECKSUM_AS_KAT = _detail("checksum-as-kat", "Its KAT is SUPERCOP's checksumsmall.")
KAT_NOT_CHECKED = _caution("kat-not-checked", "{file} was not checked: {reason}.")

SAME_BYTES = _detail("same-bytes", "Gives the same bytes as {scheme}, in {records} KAT records.")
OTHER_BYTES = _detail(
    "other-bytes", "Has the sizes of {scheme}, and gives other bytes: {difference}."
)
OTHER_CATEGORY = _caution(
    "other-category",
    "Claims category {claimed}, but has the sizes of {scheme}, of category {category}.",
    advice="Check which parameter set was built.",
    label="sizes of another category",
)
SAME_SET = _caution(
    "same-set",
    "Gives the same bytes as {schemes}, so these are one parameter set.",
    advice="Check that each was built with its own defines.",
    label="the same set as another",
)
NOT_COMPARED = _detail(
    "not-compared", "Has the sizes of {scheme}, and was not compared with it ({reason})."
)
DIFFERS_ON_INVALID = _caution(
    "differs-on-invalid",
    "Gives the same bytes as {scheme} on valid inputs, and other results on invalid ones.",
    label="differs on invalid inputs",
)
INPUTS_UNCHECKED = _caution(
    "inputs-unchecked",
    "Does not check {inputs}: it accepts invalid ones among the test vectors, and its times "
    "include no such check.",
    label="skips checks of inputs",
)
VECTORS_DO_NOT_APPLY = _detail(
    "vectors-do-not-apply",
    "Passes none of {scheme}'s valid test vectors, so it is taken for another scheme.",
    about="conformance",
)

# Careless and hostile callers. The names are those that bench/checks/ prints.
CRASHES = _unsafe("crashes", "Crashes or hangs: {places}.")
ACCEPTS_TOO_LONG = _unsafe("accepts-too-long", "Accepts what is too long: {places}.")
CHANGES_REGISTERS = _unsafe(
    "changes-registers",
    "Changes callee-saved registers: {places}. Its times and stack include restoring them.",
)
_unsafe("reads-past-buffer", "Reads past the end of a buffer: {places}.")
_unsafe("reads-before-buffer", "Reads before the start of a buffer: {places}.")
_unsafe("needs-alignment", "Crashes unless its buffers are aligned: {places}.")
_unsafe("depends-on-address", "Its outputs depend on where its buffers lie: {places}.")
_unsafe("writes-to-input", "Writes to an input: {places}.")
_unsafe("reads-unwritten-memory", "Depends on memory that it never wrote: {places}.")
_unsafe("not-in-place", "Cannot sign a message in place, as NIST's attached form allows.")
UNSAFE = {name: kind for name, kind in NoteKind.known.items() if kind.level == Level.UNSAFE}
ACCEPTED = _caution("accepted", "{fault} {reason}", label="known fault")
NO_REJECTION = _caution(
    "no-rejection",
    "At most CPA-secure, since it does not reject: {evidence}.",
    label="CPA only",
    mark="c",
)
REJECTION_UNKNOWN = _caution(
    "rejection-unknown",
    "That it rejects altered ciphertexts could be neither shown nor refuted.",
    label="rejection not shown",
)
IGNORED_PADDING = _caution(
    "ignored-padding",
    "Accepts a ciphertext whatever its {bits} padding bit(s) in byte {byte} are, and then gives "
    "another secret.",
)
MALLEABLE = _caution(
    "malleable", "Not strongly unforgeable: it accepts {evidence}.", label="malleable"
)
MALLEABLE_WITHIN_CLAIM = _detail(
    "malleable-within-claim", "Accepts {evidence}, which its claim of EUF-CMA allows."
)
LONG_MESSAGE_REFUSED = _caution(
    "long-message-refused", "Refuses to sign {message}, so such messages were not checked."
)
CHECKS_STOPPED = _caution("checks-stopped", "The checks after the one that hung were not made.")

# Measuring.
MEASUREMENT_FAILED = _caution(
    "measurement-failed", "No {measurement}: {status}.", advice="Cause: {why} ({log})."
)
NO_INSTRUCTIONS = _detail(
    "no-instructions",
    "No instruction counts, since callgrind could not run it: {reason}.",
    about="instructions",
)
NO_CALL_GRAPH = _detail(
    "no-call-graph",
    "No shares of instructions for {operations}, since Callgrind lost track of the calls.",
    about="instructions",
)
CALLERS_HIDDEN = _detail(
    "callers-hidden",
    "Its assembly hides some callers, so inclusive shares of time are lower bounds.",
    about="profile",
)

IN_APP = _caution(
    "in-app",
    "The times of the {phone} were taken in an Android app, on any core and without probes for "
    "disturbed calls. They are not ranked with times taken outside an app.",
    names_scheme=True,
)
SLOWED = _caution(
    "slowed", "The {phone} reported {cause}, so its times may be too high.", names_scheme=True
)
ON_APP = {IN_APP, SLOWED}

FIRST_CALL_DIFFERS = _detail(
    "first-call-differs",
    "The first call of {function} after its set-up differs from later ones, so only first calls "
    "were timed.",
    about="functions",
)

ROM_WITHHELD = _on_size("rom-withheld", "ROM is withheld: {reason}.")
ROM_WITH_LIBRARIES = _on_size("rom-with-libraries", "ROM includes what it uses of {libraries}.")

LEAK = _caution("leak", "{operation} leaks up to {size:,.0f} bytes a call.")
RAM_LEAVES_OUT = _caution("ram-leaves-out", "RAM leaves out {inputs}, where it crashes or hangs.")
RAM_WITHHELD = _on_memory("ram-withheld", "{what} is withheld: {reason}.")
HEAP_NOT_COUNTED = _on_memory("heap-not-counted", "The second method gives no heap: {reason}.")
TOO_MANY_BLOCKS = _on_memory("too-many-blocks", "{operation} holds too many blocks to count them.")
MAPS_MEMORY = _on_memory(
    "maps-memory", "{operation} maps {size:,} bytes without malloc, which count as heap."
)
HEAP_AT_START = _on_memory(
    "heap-at-start", "RAM leaves out about {size:,} bytes of heap taken at start-up."
)
NO_MASSIF = _on_memory("no-massif", "RAM is by painting, since massif could not run it: {reason}.")
RAM_OF_LIBRARY = _on_memory(
    "ram-of-library",
    "RAM is by painting and counting, and leaves out what the library set up at start-up. "
    "Massif would count its generator's new seed, and could make it choose other code.",
)
NOT_FOLLOWED = _on_memory(
    "not-followed", "Its RAM has no breakdown, since its calls could not be followed: {reason}."
)
METHODS_DISAGREE = _on_memory(
    "methods-disagree",
    "{operation}: massif reads {size:,.0f} bytes of {metric}, and the second method "
    "{other:,.0f}. The larger counts.",
)

BRANCHES_NOT_AUDITED = _on_audit(
    "branches-not-audited", "Branches and addresses were not audited: {reason}."
)
RANDOMNESS_NOT_AUDITED = _caution(
    "randomness-not-audited",
    "The audit is incomplete: random bytes that do not come from randombytes were not treated as "
    "secret.",
    advice="Draw them all from randombytes, which kembench supplies.",
)
LEFTOVERS_NOT_COUNTED = _on_audit(
    "leftovers-not-counted", "The secrets that it leaves in memory were not counted: {reason}."
)
DIVISIONS_NOT_AUDITED = _on_audit(
    "divisions-not-audited", "Divisions in {libraries} were not audited."
)
ONLY_DIVISIONS_THAT_RAN = _on_audit(
    "only-divisions-that-ran", "Of a library's divisions, only those that ran are listed."
)
AUDITED_UNRECORDED = _on_audit(
    "audited-unrecorded",
    "The run did not record the audited operations. Its release audited only decapsulation, "
    "except in KINDI and other catalogue schemes with audit_everything, where it audited all.",
)
