//! The word lists for lists and goods.

words::lexicon! {
    files = ["../../lexicon/lists.en.txt", "../../lexicon/lists.ru.txt"];

    // Shopping
    BUYING_GOODS, ADD, TO_THE_LIST, TAKE_OFF, FROM_THE_SHOPPING_LIST,
    /// These may mean another list, so they count only for things that are named and on this one.
    FROM_THE_LIST,
    CLEARING, CROSSING_OUT, ALSO,
    /// These open ordinary talk too, so a model has them if there is one.
    HINTING,
    /// After a hint, these show that no goods are meant.
    NO_GOODS,
    BOUGHT,
    /// With these it is a question, a wish or a figure of speech.
    NO_LIST,
    REASON, REASON_AFTER_COMMA, EVERYTHING, EVERYTHING_BUT,
    /// After a comma, these go on with the same name.
    QUALIFYING,
    AMONG_GOODS, BETWEEN_GOODS,
}
