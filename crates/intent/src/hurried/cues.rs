//! The names of the word lists in `lexicon/hurried.*.txt`.

words::lexicon! {
    files = ["../../lexicon/hurried.en.txt", "../../lexicon/hurried.ru.txt"];

    // Around a request
    /// These mean nothing before any message.
    INTERJECTION,
    OPENING, CLOSING,
    /// Pairs of a usual slip and the word that is meant.
    SLIPS,
    OFTEN_MISTYPED,
    /// Real words that are one slip from those.
    NO_SLIP,
    /// These deny, doubt or ask.
    DOUBTING,
    LOOKING_BACK,
    /// With these, the words are about a thing that exists.
    CHANGING,
    /// Before a late verb, these make it their own: "I can't remember".
    SPEAKER,

    // The request word, before the thing or `_LATE`, after it
    KEEPING_LATE, KEEPING_EARLY,
    BEFORE_A_FACT,
    /// These open a fact, unless it is passing news.
    INFORMING,
    /// Before something to do at an hour, these ask for a reminder.
    MAKING_SURE,
    /// Before a day, these mean all of it.
    WHOLE_OF,
    /// After "a note", these name what it is added to.
    TO_A_THING,
    /// These keep a dose, an event, goods, a task or a fact, as the other words say.
    NOTING,
    /// Of those, the ones that ask for nothing else.
    NOTING_DOWN,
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
    PUTTING_IN,
    /// "Keep Saturday free for…"
    KEEPING_FREE,
    KEPT_FREE, REMINDER_NOUNS, WISHING, RISING, TO_ONESELF,
    /// These end a sentence that is to be a task, or one that is to be a task of the member in it.
    AS_A_TASK,
    AS_THEIRS,
    /// These open a task, perhaps after the one whose it is.
    INTO_THE_TASKS,
    BEFORE_A_DOER, OBLIGED,
    THEIR_TASKS,
    /// A verb after one of these is a noun.
    BEFORE_A_NOUN,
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
    /// These make a task after any need, since no other kind of assistant is asked for them.
    ABOUT_THE_HOUSE,
    /// After "I need to", these are asked of a bank or a garage.
    SELF_SERVICE,
    /// Of `NO_TASK_VERBS`, those that make a task with "the" or "a" after them.
    WITH_AN_OBJECT,
    /// Between a thing and the "painting" that it needs.
    IN_NEED_OF,
    /// These open a task that goes on after "and": "go to the bank and…"
    FIRST_STEP,
    /// After "and", these go on with the same task.
    NEXT_STEP,
    /// After "and", these are verbs only before an article or a name.
    VERB_OR_NOUN,

    // Appointments
    COMING, HAVING, WHOSE,
    /// These happen in working hours.
    APPOINTMENT,
    GATHERING, AROUND_A_VISIT,
    /// With a day and an hour, these state an event of any name.
    ATTENDING,
    /// So do these, which are no part of its title.
    ARRANGED,
    /// These state one too, unless `NO_DATE` follows.
    IS_ON,
    NO_DATE,
    /// Beside the prepositions, these end the noun of an appointment.
    BEFORE_COMPANY,

    // Which half of the day
    BY_MORNING, BY_EVENING, BEFORE_AN_HOUR, ALARM, AT_ANY_HOUR, IN_OFFICE_HOURS,

    // Goods
    WANTING, WANTING_LATE,
    /// One of these shows that goods are wanted, as a mere "no" or "more" doesn't.
    LACKING,
    /// These ask for the goods that the words before them speak of.
    WANTING_MORE,
    NOT_FORGETTING, PLEADING, ONE_MORE, BUYING, AT_THE_SHOP, WHAT_TO_GET, FROM_A_SHOP, SHOPPING_DONE, GOT_IT_ALL, CORRECTING, RATHER_THAN,
    NEEDED,
    /// Verbs that tell why goods are wanted, and are no part of their name.
    IN_A_STORY,
    /// After other words, these ask for goods.
    FETCHING_LATE,
    WHOEVER, GOING_TO, FOR_DAYS_AHEAD,
    /// With these, somebody is seeing to the goods already.
    PROMISING,
    /// With these, nobody is to buy the goods.
    DECLINING,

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
    GREETING_ALONE, REMEMBERING_MORE, DENYING,
}
