//! The words that finding by name and the planner's context go by.

words::lexicon! {
    files = ["../lexicon/english.txt", "../lexicon/russian.txt"];
    /// May be said beside a thing's name without being part of it.
    FILLERS,
    /// The same, for goods.
    AMOUNTS,
    /// What is left of two forms of one word after their common start.
    ENDINGS,
    /// Ends a title, and says only whose the event is.
    FOR_US,
    /// A message with one of these is about the person's work.
    PLANNING,
    /// Any medicine, whatever it is called.
    MEDICINE,
    /// May stand beside it in a reminder to take it.
    OF_A_DOSE,
    /// The ailment follows.
    AGAINST,
    TAKE,
    /// With these, a reminder about medicine is not to take it oneself.
    NOT_TAKING,
    AND,
    /// Before a list's name, it makes the list the family's.
    OURS,
    MINE,
    LIST,
    /// What a model may call the shopping list.
    SHOPPING_LIST,
}
