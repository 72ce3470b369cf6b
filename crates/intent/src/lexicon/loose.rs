//! The word lists for loose orders about what is stored.

words::lexicon! {
    files = ["../../lexicon/loose.en.txt", "../../lexicon/loose.ru.txt"];

    LOOSE_REMOVAL,
    /// These remove what stands between them and one of `LOOSE_OFF`.
    LOOSE_TAKING,
    LOOSE_OFF, LOOSE_FINISH, LOOSE_MOVE, LOOSE_HANDING,
    /// Between a fact's subject and its new value.
    LOOSE_NEW_VALUE,
    LOOSE_CORRECTING,
    /// These are no part of a name.
    LOOSE_NOISE,
    /// With one of these, nothing is ordered here and now.
    LOOSE_DOUBT,
    /// Between a time that is denied and the right one.
    LOOSE_BUT,
    LOOSE_LATER, LOOSE_EARLIER, LOOSE_UNITS,
}
