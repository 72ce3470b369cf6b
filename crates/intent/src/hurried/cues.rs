//! The names of the word lists in `lexicon/hurried.*.txt`.

words::lexicon! {
    files = ["../../lexicon/hurried.en.txt", "../../lexicon/hurried.ru.txt"];

    // Around a request
    /// These mean nothing before any message.
    INTERJECTION,
    OPENING, CLOSING,
    /// Pairs of a usual slip and the word that is meant.
    SLIPS,
    /// These deny, doubt or ask.
    DOUBTING,
    LOOKING_BACK,
    /// With these, the words are about a thing that exists.
    CHANGING,
    /// Before a late verb, these make it their own: "I can't remember".
    SPEAKER,

    // The request word, before the thing or `_LATE`, after it
    KEEPING_LATE, KEEPING_EARLY,
    /// After "a note", these name what it is added to.
    TO_A_THING,
    /// These keep a dose, an event, goods, a task or a fact, as the other words say.
    NOTING,
    NOTING_LATE,
    /// The same, but never a fact.
    ADDING,
    ADDING_LATE,
    /// These need more than a name: "put yoga in for Friday", "put call the bank on my list".
    PLACING,
    PLACED_FOR, TO_MY_LIST,
    /// These open talk too, so a verb has to follow.
    TASK_NOUN,
    SURE_TASK_NOUN, TASKS_NOUN, TO_THE_TASKS, ANOTHER_TASK, BEFORE_A_TITLE, BETWEEN_TASKS, CALENDAR_NOUN, CALENDAR_NOUN_LATE,
    REMINDER_NOUN, NEEDS_REMINDING, TIMER_NOUN, MINUTES, AROUND_A_TIMER, AROUND_A_SUBJECT,

    // Things to do
    NEEDING,
    /// With no "I", these open a note to oneself.
    NEEDING_TERSELY,
    SOMEDAY, DEADLINE, FALLING_DUE,
    /// Beside the verbs of chores.
    TASK_VERBS,
    /// With no deadline, these are as often a sigh or a request for help.
    NO_TASK_VERBS,

    // Appointments
    COMING, HAVING, WHOSE,
    /// These happen in working hours.
    APPOINTMENT,
    GATHERING, AROUND_A_VISIT,

    // Which half of the day
    BY_MORNING, BY_EVENING, BEFORE_AN_HOUR, ALARM, AT_ANY_HOUR, IN_OFFICE_HOURS,

    // Goods
    WANTING, WANTING_LATE,
    /// One of these shows that goods are wanted, as a mere "no" or "more" doesn't.
    LACKING,
    /// These ask for the goods that the words before them speak of.
    WANTING_MORE,
    NOT_FORGETTING, PLEADING, ONE_MORE, BUYING, AT_THE_SHOP, WHAT_TO_GET, FROM_A_SHOP, SHOPPING_DONE, GOT_IT_ALL, CORRECTING, RATHER_THAN,

    // Lists
    LIST_WORD, STARTING_A_LIST, INTO_IT, ON_IT,
    /// These belong with the next word.
    MODIFIER,
    ADJECTIVE_ENDINGS,
    /// A word with one of these goes on with a list's name: «список подарков детям».
    OBLIQUE_ENDINGS,
    /// These belong with the words on both sides.
    LINKING,

    // Where another request begins with no mark before it
    RUNNING_ON, STILL_NEEDING,
    /// No request ends with one of these.
    UNFINISHED,
    /// These greet only as a whole message.
    GREETING_ALONE,
}
