"""The words that keep a statement from being asserted."""

import re


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _nouns(text: str) -> frozenset[str]:
    return frozenset(form for word in text.split() for form in (word, re.sub("y$", "ie", word) + "s"))


def _inflected(text: str) -> frozenset[str]:
    """Words with their regular endings. Some of the forms are no words, which does no harm."""
    return frozenset(
        form
        for word in text.split()
        for stem in (word, word.removesuffix("e"), word + word[-1], re.sub("y$", "i", word))
        for form in (word, f"{word}s", f"{stem}es", f"{stem}ed", f"{stem}ing")
    )


NEGATORS = _words("not n't never neither nor cannot")
NOBODY = _words("no none nobody nothing neither")
NOT_NEGATING = _words("only just merely simply long far very least surprisingly")
"""After "not"."""
EXCLUDING = _words("not nor neither without except unlike")
EXCLUDING_PAIRS = frozenset({("rather", "than"), ("instead", "of"), ("other", "than"), ("opposed", "to")})

MODALS = _words("may might could would 'd will 'll wo shall should must ought can ca")
RECOUNTING = _words("later eventually subsequently ultimately then soon afterwards often until")
"""With these, "would" tells what did come to pass."""
HEDGES = _words("""
    allegedly apparently conceivably erroneously falsely hopefully hypothetically incorrectly likely
    maybe mistakenly ostensibly perhaps possibly potentially presumably probably purportedly reportedly
    reputedly seemingly supposedly unsuccessfully wrongly tomorrow""")
ALMOST = _words("almost nearly")
ASKING = _words("is was are were did does do has have had")
CONDITIONS = _words("if unless whether lest")
SUPPOSING = _words("suppose supposing imagine assume assuming provided providing pretend let")

DOUBTING = _inflected("""
    accuse advise agree aim allege anticipate appear arrange ask aspire assume attempt beg believe
    choose claim commit consider contemplate decide demand desire discuss dispute doubt dream encourage
    expect explore fear forecast guess hesitate hint hope hypothesise hypothesize imagine imply
    insinuate intend invite link look mean need neglect negotiate offer plan pledge plot predict prefer
    prepare presume pretend promise propose purport question reckon recommend refute request repute
    rumor rumour schedule seek seem slate speculate strive struggle suggest suppose surmise suspect
    think threaten tip try urge volunteer vow wait want weigh wish wonder""") | _words(
    "thought sought meant dreamt set poised due about yet unable eager keen ready"
)
"""Verbs, and a few adjectives, that leave open whether their clause or event is real."""
THWARTING = _inflected("""
    abandon avoid ban bar block cancel debunk deny dismiss disprove drop fail forbid halt oppose
    postpone prevent prohibit rule scrap shelve stall veto withdraw""") | _words(
    "forbade forbidden withdrew withdrawn collapsed fell"
)
REFUSING = _inflected("decline refuse reject bid audition apply") | {"offered"}
"""These undo a plain object too: "declined the prize"."""
UNDOING = frozenset(
    {("turned", "down"), ("turns", "down"), ("called", "off"), ("calls", "off"), ("pulled", "out")}
)
"""Verbs with their particles."""
FACTIVE = _inflected(
    "know learn discover realise realize regret forget remember recall note mention notice"
) | _words("knew known forgot forgotten")
"""Their clause is true even when they are negated."""
CARRYING_ON = _inflected("continue leave quit remain resign retire stay")
"""Whoever will, may or will not do this is there already."""
SAYING = _inflected(
    "say report tell state write hold understand have go insist maintain announce declare"
) | _words("said told wrote held understood has")
HAPPENING = _inflected(
    "happen occur close complete finalise finalize materialise materialize proceed approve"
) | _words("go went take took")

DOUBTFUL = _words("""
    conceivable doubtful false hoax implausible impossible improbable incorrect lie likely misconception
    myth plausible possible probable uncertain unclear unconfirmed unfounded unknown unlikely unproven
    untrue wrong""")
"""As in "it is false that"."""
HEARSAY = _nouns("allegation folklore gossip legend myth rumor rumour speculation tabloid") | _words(
    "some sources unconfirmed unverified tradition"
)
TALES = _nouns("fable fairytale folklore hoax legend myth mythology parody prank satire spoof tale")
"""What is told in them, or by them, is not asserted."""
INVENTED = _words(
    "apocryphal bogus debunked doctored fabricated fake false forged hoax satirical spoof viral"
)
"""Of a report."""
NOTIONS = _nouns("""
    assertion assumption belief chance claim fable hoax hypothesis idea legend misconception myth notion
    possibility prospect report story suggestion tale theory""")
"""Nouns whose clause is not asserted."""
INTENTIONS = _nouns("""
    allegation ambition attempt bid candidacy hope intention negotiation offer plan proposal refusal
    rumor rumour speculation""") | _words("talks")
"""Nouns through which no relation is asserted."""
EVENTS = _nouns("""
    acquisition affair appointment buyout deal election investment marriage membership merger move
    nomination ownership purchase relocation sale signing takeover transfer wedding""")
SUPPOSED = _words("""
    alleged hypothetical possible potential presumed probable prospective purported putative reputed
    rumored rumoured supposed suspected""")
UNDONE = _words("""
    abandoned aborted abortive attempted blocked canceled cancelled expected failed forthcoming future
    impending intended pending planned proposed unsuccessful upcoming""")
"""Of an event."""

BACKGROUND = _words(
    "after although because before besides despite during following like since though upon while"
)
"""Prepositions whose phrase is taken for granted."""
CERTAIN = frozenset(
    {("no", "doubt"), ("no", "secret"), ("no", "question"), ("no", "surprise"), ("no", "wonder")}
)
CLAUSE_BREAKS = _words(
    ", ; : ( ) - -- – — and but who whom whose which where when while after before although because"
)

ASSOCIATES = _nouns("""
    adviser aide assistant aunt biographer boss brother client colleague competitor cousin critic customer
    daughter distributor father friend grandfather grandmother granddaughter grandson husband lawyer mentor
    mother neighbor neighbour nephew niece predecessor rival sister son successor supplier uncle widow widower
    wife""")
"""Whoever is one of these to X is not X."""
IN_LAWS = _words("""
    law godson goddaughter grandchild granddaughter grandson nephew niece""")
"""The last word of each, as the parser splits "son-in-law"."""
UNDERLINGS = _words("ambassador deputy envoy minister senator spokesman spokesperson spokeswoman vice")
HEADS = _words("""
    and ceo chair chairman chairwoman chancellor chief director first governor head king leader mayor premier
    president prime queen""")
"""With one of these beside it, an underling's title may not be the whole story."""

FALLING_SHORT = {
    "marri spous": _words("engaged engagement betrothed fiance fiancé fiancee fiancée proposed"),
    "won win award prize": _words(
        "nominated nominee nomination nominations shortlisted longlisted finalist lost missed"
    ),
    "leade head": _words("candidate nominee"),
    "gradu": _words("dropped expelled"),
}
"""For the stems of a relation's label, the words that say it was not reached."""
LOOKING_AHEAD = _words("is are was were going deal agreement option right approval")
"""Before "to"."""
RETRACTION = re.compile(
    r"\b(?:which|but (?:this|that|it)|(?:a|the|this) (?:claim|report|story)(?: that| which)?) "
    r"(?:is|was|proved|turned out)(?: later| to be)* "
    r"(?:false|untrue|not true|wrong|denied|disproved|debunked|a myth|a hoax)\b"
)
FALSEHOODS = _words("debunked denied disproved fabricated fabrication fake false hoax myth true untrue")
TAKING_BACK = re.compile(
    r"(?:but |however , )?(?:this|that|it|(?:the|this|that) (?:claim|report|story|post|article)s?) "
    r"(?:is|was|were|proved|turned out|has been)(?: later| to be| all| entirely| simply)* "
    r"(?:false|untrue|not true|fake|fabricated|debunked|disproved|an? (?:\w+ )?(?:myth|hoax|fabrication))"
    r"(?! that| to)\b"
)

ANY = _words(
    "? ?! or rather instead other opposed next longer down off out event said reported understood disproved"
).union(
    *(
        NEGATORS,
        NOBODY,
        EXCLUDING,
        MODALS,
        HEDGES,
        ALMOST,
        CONDITIONS,
        SUPPOSING,
        DOUBTING,
        THWARTING,
        REFUSING,
    ),
    *(TALES, INVENTED, DOUBTFUL, HEARSAY, NOTIONS, INTENTIONS, SUPPOSED, UNDONE, *FALLING_SHORT.values()),
)
"""Every cue, but those that only a bare verb can follow."""
