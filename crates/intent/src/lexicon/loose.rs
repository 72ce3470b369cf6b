//! The word lists for loose orders about what is stored.

words::lexicon! {
    files = ["../../lexicon/loose.en.txt", "../../lexicon/loose.ru.txt"];

    LOOSE_REMOVAL,
    /// These remove only where they stand as verbs.
    LOOSE_DISCARDING,
    /// These remove what stands between them and one of `LOOSE_OFF`.
    LOOSE_TAKING,
    LOOSE_OFF, LOOSE_OUT, LOOSE_STOP, LOOSE_PAUSE, LOOSE_FINISH,
    /// These finish a thing only beside another cue: "check the oven" is still to do.
    LOOSE_MARKING,
    /// Before a cue of finishing, these ask for the work: "get the tap done".
    LOOSE_CAUSING,
    /// Said of goods, these mean gone bad.
    LOOSE_SPOILT,
    /// After `LOOSE_WITH` and a name, these finish it: «с краном всё».
    LOOSE_OVER,
    LOOSE_WITH, LOOSE_BOUGHT, LOOSE_IN_STOCK,
    /// With these, the goods are still wanted.
    LOOSE_TOO_FEW,
    /// These leave a deed within today.
    LOOSE_EARLIER_TODAY,
    /// Verbs in the past that are no chore's.
    LOOSE_PAST,
    LOOSE_HANDING,
    /// With `LOOSE_DOING`, these hand a task over too.
    LOOSE_LETTING,
    LOOSE_DOING,

    // Another time
    LOOSE_MOVE,
    /// These tell of other things too.
    LOOSE_HINTING,
    /// With a length, these mean later by it.
    LOOSE_DELAYING,
    /// These move a thing only where they open the message.
    LOOSE_PROPOSING,
    /// These say that a time replaces another.
    LOOSE_RATHER,
    /// These move a thing only to a repeat.
    LOOSE_MAKING,
    LOOSE_PUTTING,
    /// Between a time that is denied and the right one.
    LOOSE_BUT,
    LOOSE_LATER, LOOSE_EARLIER, LOOSE_RETURNING, LOOSE_UNITS,

    // Facts
    /// Between a fact's subject and its new value.
    LOOSE_NEW_VALUE,
    LOOSE_CORRECTING, LOOSE_REVISE, LOOSE_NOW,

    // Around an order
    /// These are no part of a name.
    LOOSE_NOISE,
    /// These end a name, beside the verbs that are known by their endings.
    LOOSE_VERBS,
    /// With one of these, nothing is ordered here and now.
    LOOSE_DOUBT,
    /// Right before a cue, these deny it or leave it for later, unless they end one of `LOOSE_WISHING`.
    LOOSE_WITHHOLDING,
    LOOSE_WISHING,
    /// These may stand between one of `LOOSE_WITHHOLDING` and the cue.
    LOOSE_BRIDGING,
    /// These extend an order to a second thing.
    LOOSE_LIKEWISE,
    /// These give a reason, though they hold a word of doubt.
    LOOSE_UNABLE,
    /// These ask for a new reminder, unless one of `LOOSE_RATHER` goes with them.
    LOOSE_REMINDING,
    /// These open a question that may follow an order with no mark.
    LOOSE_ASKING,
}
