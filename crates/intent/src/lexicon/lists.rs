//! The word lists for lists and goods.

words::lexicon! {
    files = ["../../lexicon/lists.en.txt", "../../lexicon/lists.ru.txt"];

    // Shared with other rules
    ADD, TO_THE_LIST, EVERYTHING,

    // Courtesy
    /// After these, a question mark doesn't make a question.
    LIST_POLITE,
    /// The same, but only where a list is named: "can I use oil instead of butter" is a question.
    LIST_ASKING_LEAVE,
    LIST_OPENING, LIST_CLOSING, LIST_AFTER_VERB,
    /// Open words after the list's name that change nothing in the request.
    LIST_REASON,
    /// These change nothing in adding, but may in removing.
    LIST_CONDITION,

    // The name of a list
    LIST_NOUN, LIST_PLURAL,
    /// With these, "list" or "groceries" is about money.
    LIST_NO_NOUN,
    /// «В списке» says where a thing is, not where it should go.
    LIST_LOCATIVE,
    /// A name and "list" in one word.
    LIST_OWN_NAME,
    /// These name a list only in "add … to" and "remove … from".
    LIST_BARE_NAME,
    LIST_DETERMINER, LIST_INDEFINITE, LIST_MINE, LIST_OURS, LIST_NEW, LIST_NEW_IN_NAME,
    /// Names of several words, which need no colon after them.
    LIST_LONG_NAME,
    LIST_INTO, LIST_FROM, LIST_FOR, LIST_CALLED, LIST_NAMING,
    /// The two words of "my to-watch list".
    LIST_TO, LIST_PURPOSE,
    /// Dropped from "things for the trip".
    LIST_THINGS,
    /// A name stops at these.
    LIST_NO_NAME,
    LIST_SHOPPING, LIST_THINGS_TO_BUY,
    /// Tasks, reminders and the like, which other rules read: as a word of the name, as all of it, and after it.
    LIST_FOREIGN, LIST_FOREIGN_ALONE, LIST_FOREIGN_TAIL,
    /// Such a list is usually kept in another program.
    LIST_ELSEWHERE,
    /// Pairs: a name's plain form, and a word that stands for it.
    LIST_NAMES,
    /// The "and" in an entry of these parts nothing.
    LIST_OF_TITLES,
    /// Name a list without the word: "films to watch: …", «купи в аптеке…».
    LIST_HEADING, LIST_AT_A_SHOP,

    // What is done to it
    LIST_ADDING, LIST_REMOVING,
    /// These remove only with "off" or "from".
    LIST_TAKING,
    LIST_TICKING, LIST_HAVING_DONE, LIST_UNTICKING, LIST_CLEARING, LIST_CREATING, LIST_WANTING, LIST_SHOWING,
    LIST_RENAMING, LIST_REPLACING, LIST_REUSING, LIST_SHARING, LIST_UNSHARING,
    LIST_QUESTION, LIST_ASKING_HOW,
    /// Ask when they follow the name: "my list contains what".
    LIST_ASKING_AFTER,
    LIST_NEW_NAME, LIST_WITH, LIST_REPLACED_BY, LIST_AS_DONE, LIST_FOR_ALL, LIST_FOR_ME,
    /// Follow the entries: "milk should be added", "I need milk added".
    LIST_ADDED, LIST_REMOVED, LIST_WANTED_ON, LIST_WANTED_OFF,
    /// The parts of "is milk already on the list, if not add it".
    LIST_ADDING_IT, LIST_REMOVING_IT, LIST_ADDING_IF_NOT, LIST_ASKING_FOR, LIST_STANDING,
    /// After a story that no rule reads.
    LIST_PLEASE_ADD_IT, LIST_PLEASE_REMOVE_IT,
    /// The list that was last shown.
    LIST_ITSELF, LIST_THERE,
    /// Stand for entries without naming them.
    LIST_PLACEHOLDER, LIST_ITEM,
    /// "Take me off the list" is about someone else's list.
    LIST_NO_ENTRY,

    // Goods
    BUYING_GOODS, ALSO,
    /// These open ordinary talk too, so a model has them if there is one, unless the goods are known.
    HINTING,
    /// These count only with goods that the lexicon has.
    GOODS_WANTED, GOODS_LACKING, GOODS_RUN_OUT,
    /// With one thing after it, this is no request to buy.
    GOODS_CRAVING,
    /// Nor is "get the coffee ready".
    GOODS_PREPARED,
    /// After a hint, these show that no goods are meant.
    NO_GOODS,
    /// These tick with no list named, while "mark" may be about a task.
    CROSSING_OUT,
    BOUGHT, GOODS_BOUGHT_AFTER, GOODS_MISSING, GOODS_MISSING_AFTER,
    GOODS_UNWANTED, GOODS_UNWANTED_AFTER, GOODS_ANY_MORE, GOODS_INSTEAD, GOODS_BUT,
    /// After goods that were bought, these open those that were not.
    GOODS_BUT_NONE,
    GOODS_ASKING, GOODS_TO_BUY, GOODS_ASKING_FOR, GOODS_IN_THE_SHOP,
    /// "Groceries", before their names.
    GOODS_HEADING,
    /// Anywhere among goods, these make them no request to buy.
    GOODS_DECLINED,
    /// "I want to buy a house" is no shopping.
    GOODS_WISHING,
    /// Open an errand, unless the whole is known goods.
    GOODS_ERRAND,
    /// With these it is a question, a wish or a figure of speech.
    NO_LIST,
    REASON, REASON_AFTER_COMMA, EVERYTHING_BUT, LIST_EXCEPT,
    /// After a comma, these open a note on the same goods.
    QUALIFYING,
    /// As a note on goods, these say not to buy them.
    GOODS_REFUSED,
    AMONG_GOODS, GOODS_ARTICLE, BETWEEN_GOODS,
}
