//! The word lists that recognise a surprise. Their phrases are in the files under `lexicon/`.

words::lexicon! {
    files = ["lexicon/english.txt", "lexicon/russian.txt"];

    /// Any of these by itself marks a surprise or a present.
    SURPRISE,
    /// "Present" is a noun, except after these: "to present", "be present", "at present".
    BEFORE_THE_VERB,
    /// An opening "present" is a verb, as in "present the budget", unless one of these follows.
    AFTER_THE_NOUN,
    /// Buying or fetching, which marks a present together with `OCCASIONS` or `USUAL_PRESENTS`.
    GETTING,
    OCCASIONS, USUAL_PRESENTS,
}
