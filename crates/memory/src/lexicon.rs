//! The word lists of this crate. Their phrases are in `lexicon/`.

use words::Phrases;

/// Whether the list has exactly this word. Unlike [`Phrases::is`], it doesn't normalise the word or
/// honour `*`, and so allocates nothing.
pub(crate) fn is_among(list: Phrases, word: &str) -> bool {
    list.each().any(|listed| listed == word)
}

words::lexicon! {
    files = [
        "lexicon/english.txt", "lexicon/russian.txt",
        "lexicon/household.en.txt", "lexicon/household.ru.txt",
        "lexicon/gist.en.txt", "lexicon/gist.ru.txt",
        "lexicon/clauses.en.txt", "lexicon/clauses.ru.txt"
    ];

    // Whom a text is about
    CHILDREN, US,
    /// The first person singular.
    SINGULAR,
    /// Words for relatives and pets, which reveal nothing when a shared fact's entity is so named.
    KINSHIP,
    /// A partner, present or former, or an in-law.
    PARTNER,
    /// Work and friends: beside these, "we" may not mean the family.
    ELSEWHERE,

    // Sharing. No list of delicate words is complete, so they can veto sharing but never justify it.
    SECRETS, DELICATE, MEDICAL,
    /// With one of these, anything that is bought may be a present.
    PRESENTS,
    INTIMATE_GOODS,
    /// Keeps an event from a family of more than two.
    FOR_TWO,
    /// Cancels a request to share an event.
    DENIAL,
    /// Ends a request to share: "tell the family that".
    THAT,

    // Facts
    NEGATION,
    /// Health matters that it could harm someone to forget.
    VITAL,
    /// Removing these from a denial leaves the statement that it denies.
    DROPPED_TO_AFFIRM,
    /// A sentence with one of these may state a fact about the speaker or their family.
    ABOUT_ONESELF,
    /// What a model calls the speaker when it names the entity of a fact.
    THE_SPEAKER,

    // Statements of home, employer and name
    LIVES_IN, WORKS_AT, IS_NAMED,
    /// The only words that may stand before one of the three above.
    LEAD_IN,
    /// Words that are not the name of a place or a person. Any other may be, even in lower case.
    NO_NAME,
    /// Names that a stem in `NO_NAME` would match.
    NAME_DESPITE_STEM,
    /// What may follow a name that is typed in lower case.
    AFTERWORD,

    // Routines
    MONDAY, TUESDAY, WEDNESDAY, THURSDAY, FRIDAY, SATURDAY, SUNDAY, WORKING_DAYS, DAYS_OFF, DAILY,
    EVERY_DAY, EXCEPT, SPAN_FROM, SPAN_TO,
    /// Means "to" only in a text with `SPAN_FROM`: «с понедельника по четверг», but «по средам».
    SPAN_TO_AFTER_FROM,
    /// Shows that a named day means that day of every week.
    HABITUAL,
    /// Marks a single occasion, the past, a wish, a denial or a request.
    NOT_A_HABIT,
    WORK,
    /// Has a word of `WORK`, but is not work.
    WORKOUT,
    SLEEP, SCHOOL, LESSONS,
    /// Shows that the routine is the speaker's, with no "I" in the text.
    OWN_ACTIVITY,
    SPOUSE,
    /// May be the first word of a stated routine.
    OPENS_ROUTINE,
    /// May be the second word of a stated routine, after a name: "Tom has".
    ROUTINE_VERB,
    /// Shows that the message asks or complains, and does more than state a routine.
    ASKING,
    /// Left out of the name under which a routine is stored, as are `POSSESSIVES`.
    ROUTINE_FILLERS,
    POSSESSIVES,

    // Preferences
    /// Marks a lasting preference wherever it stands.
    LASTING,
    /// States a preference in a sentence that has `FIRST_PERSON`.
    TASTES,
    FIRST_PERSON,
    /// States a preference with no pronoun, as the form of a Russian verb shows who is meant.
    OWN_TASTES,
    /// Opens an instruction on how the assistant should behave.
    ORDERS,
    /// About how the assistant talks, or how things are to be done.
    STYLE,
    /// Opens a question that is a request about `STYLE`.
    ASKS_FOR_STYLE,
    /// A way of living that one states of oneself, such as a diet.
    OWN_WAYS,
    /// Those of a Russian order that stands: «спрашивай».
    HABITUAL_ENDINGS,
    /// A condition that opens a standing order, and supposes nothing.
    OPENS_RULE,
    /// Limits a request to this once.
    ONE_OFF,
    /// As a whole value, these refuse what the key names.
    NO_VALUE,
    /// In a key, these name what code sends and no model has a say in.
    OF_NOTICES,
    AHEAD,
    /// These have notices of their own.
    OF_OCCASIONS,

    // Terms
    /// These carry no meaning of their own.
    EMPTY_WORDS,
    /// A question may have these though its answer doesn't.
    LIGHT_WORDS,
    /// Show that the speaker means what is their own.
    OWN_WORDS,
    /// Stands before an owner: «у Маши».
    HAVING,
    MY,
    ANY_CHILD, OTHER_KIN, BEFORE_A_VERB, WORD_ENDINGS, POSSESSIVE_ENDINGS, VERB_ENDINGS,
    ADJECTIVE_ENDINGS,
    /// In a question, a name may stand between these and the rest of their phrase.
    OPENS_SPLIT_PHRASE,
    /// Stand before a name.
    HONORIFICS,
    /// Stand between a subject and its value.
    LINKS,

    // The shapes of values
    AT_PLACE, SOMEWHERE, STREETS, REPEATING, BEFORE_AN_HOUR, AFTER_A_TIME, CURRENCIES, COLOURS,
    NUMBER_WORDS, UNITS,
    /// After a figure, these make a price of it.
    RATES,
    /// Those of `AT_PLACE` that say where a thing lies.
    INSIDE,

    // Questions
    ASKS_WHAT_WAS_SAID, ASKS_WHAT_WAS_BEFORE, IS_CALLED,
    /// Asks what was before if it ends the question.
    BEFORE_ALONE,
    /// Asks what was before in a question with `WAS`.
    OLD,
    WAS,
    /// Before a noun, these ask which one of its kind it is.
    WHICH,
    /// With the question words of the thesaurus, these open the part of a message that asks.
    OPENS_ASKING,
    /// These tell one thing from another of its kind, so an answer can't do without them.
    NARROWING,
    /// Between a thing and what it belongs to: "the key to the shed".
    BELONGING,
    ARTICLES, RINGING,
    /// A phone number, or any other.
    ANY_NUMBER,

    // A new value
    /// Beside `HEDGES`, these show that a statement is not sure.
    UNSURE,
    /// The letter after one of these is a part of its name.
    LETTERED,
    /// May stand between a person and their habit.
    STARTING,
    /// The verbs of a habit whose form shows that the speaker is meant.
    OWN_HABITS,
    HE, SHE, THEY,
    CHANGED, ADDING_ONE, JOINING, BEFORE_OLD_VALUE, KEPT, HELD_BY, MOVED, REGIONS,
    /// Left out of what a statement is about.
    NO_SUBJECT,
    /// May go unsaid: "her shoes are 12" is about their size.
    UNSAID_ATTRIBUTE,
    SIZE,
    /// Stands before a thing's new place.
    TOWARDS,
    /// "After all".
    ON_REFLECTION,
    /// The verbs after which "to" opens a place.
    RELOCATED,
    /// What a bare "size" is usually of.
    OUTGROWN,
    /// What one does at a place.
    DOING,
    /// A thing has one of these at a time.
    ONE_VALUED,
    /// Units of which the same holds.
    MEASURES,
    /// One may have any number of these.
    MANY_VALUED,
    /// Mark a record of one occasion, which no later one replaces.
    RECORDED,
    /// Those that the list of time zones lacks.
    TOWNS,
    /// One works in these and moves to them, but they are no places.
    TOOLS,

    // Tastes and diets
    LIKING, DISLIKING, DEGREE, CONSUMING, MEAT, FISH, DAIRY, ALCOHOL,
    /// The diets that rule each of those out.
    NO_MEAT,
    NO_FISH, NO_DAIRY, NO_ALCOHOL,

    // Clauses
    /// May stand before the word that shows what a clause does.
    INTERJECTIONS,
    BREAKS_CLAUSE, BREAKS_INTO_QUESTION, OPENS_QUESTION, QUESTION_PARTICLE, REQUESTS, SUPPOSING,
    /// Looks like `OPENS_QUESTION`, and asks nothing without a question mark.
    OPENS_SUBCLAUSE,
    /// Opens a question about the very thing that follows.
    OPENS_YES_OR_NO,
    /// The rest of the sentence is not the speaker's claim.
    DISOWNING,
    /// A whole clause that takes back the one before it.
    RETRACTING,
    /// Before a colon or quotation marks, these bring in someone's words.
    QUOTING,
    /// Before quotation marks, these bring in a title.
    TITLES,
    /// With no such cue, these make speech of what is in quotation marks.
    PERSONAL_PRONOUNS,
    WITHOUT, FORMERLY, AVERSIONS,
    /// Has a word of `NEGATION`, and denies nothing.
    NO_DENIAL,

    // What is worth a call of the model, and what bears its answer out
    /// About the passing moment.
    PASSING,
    OWNING, ACQUIRING, CHAT_WORDS, OTHER_PEOPLE, HEDGES, LIVING, FOND_OF,
    /// These change something for good, however lately they happened.
    LIFE_EVENTS,
    /// Show a taste with no "I like".
    JUDGING,
    /// Show that something holds again and again, or has for long.
    STEADILY,
    /// Beside `PASSING`, these tell of one meal, outing or ride.
    ONE_OCCASION,
    /// Put a thing off to a time that may never come.
    SOME_DAY,
    /// A whole clause that casts doubt on its sentence.
    DOUBTING,
    CHRONIC, RESIDING, PASTIMES,
    /// Show that a thing was only tried, feared or missed.
    UNREALISED,
    /// Bring in what someone said, with no quotation marks.
    REPORTING,
    /// Those whose word on the speaker counts.
    AUTHORITIES,
    IRONY,
    /// Stands before a verb in "-ing".
    GOING_ON,
    /// As a subject, these are someone else.
    THIRD_PERSON,
    /// Without one of these or of `LIVING`, a place is no home.
    OF_HOME,
    /// Where one lived or worked, and where one does.
    PAST_LIFE,
    PRESENT_LIFE,
    /// A model opens a fact about the speaker with these.
    OPENS_OWN_FACT,
    /// With a denial, these take back what looked like a wish: "I was just in a rush".
    EXCUSING,
    OPENS_CONDITION,
    /// Even in a question, what follows these is taken for granted.
    INTRODUCING,
    /// A model may put these in a fact whatever was said.
    ANYONES,
    /// Those of a Russian verb in the first person.
    OWN_VERB_ENDINGS,

    // Search
    /// A question with one of these wants outdated facts too.
    OF_THE_PAST,
    ASKS_WHEN,
    /// A text with one of these ranks higher for a question with `ASKS_WHEN`.
    TIME_WORDS,
    /// Never searched for, like the stop words that Postgres knows.
    SMALL_TALK,
    /// Small talk when there is nothing else: "good morning", but not "morning run".
    PLEASANTRIES,
    /// Function words that may stand among `PLEASANTRIES`.
    GLUE,
    /// Counts as `GLUE` with "'s" after it. A query keeps apostrophes, which a lexicon can't hold.
    CONTRACTED_GLUE,
    /// Each phrase is the forms of one word that the stemmer doesn't relate.
    IRREGULAR,
    STEM_SUFFIXES, VERB_PREFIXES, PAST_OR_INFINITIVE,
    /// A text with one of these is about its reader, and tells less of its writer.
    SECOND_PERSON,

    // Periods that a search names
    JANUARY, FEBRUARY, MARCH, APRIL, MAY, JUNE, JULY, AUGUST, SEPTEMBER, OCTOBER, NOVEMBER,
    DECEMBER,
    /// Before a bare month, these tell "in May" from "may I" and «в марте» from a name.
    BEFORE_MONTH,
    /// May stand between a day and its month: "7th of July", «7-го июля».
    AFTER_DAY_NUMBER,
    ONE, TWO, THREE, FOUR, FIVE, SIX, DAYS, WEEKS, MONTHS, AGO, DAY_BEFORE_YESTERDAY, YESTERDAY,
    LAST_WEEKEND, LAST_WEEK, LAST_MONTH, LAST_MONDAY, LAST_TUESDAY, LAST_WEDNESDAY, LAST_THURSDAY,
    LAST_FRIDAY, LAST_SATURDAY, LAST_SUNDAY,

    // Given names
    /// Each phrase is the forms of one name, transliterated and without endings.
    SHORT_FORMS,
    /// The roots in `SHORT_FORMS` that are declined like «Иван». The rest go like «Аня» and «Дима».
    CONSONANT_ROOTS,
    /// In the nominative. These are names even in lower case.
    USUAL_NAMES,

    // Relations. A Russian phrase is one word's nominative, dative, accusative and other cases.
    KIN_PARTNER, KIN_MOTHER, KIN_FATHER, KIN_SON, KIN_DAUGHTER, KIN_CHILD, KIN_GRANDMOTHER,
    KIN_GRANDFATHER, KIN_BROTHER, KIN_SISTER, KIN_DOG, KIN_CAT, KIN_PET,
    /// Plurals that no rule forms.
    KIN_CHILDREN,
    KIN_SONS, KIN_DAUGHTERS,

    // Introductions
    KIN_LEAD_IN, KIN_OWN, KIN_MY,
    /// Opens the sentence that is made of a loose answer.
    KIN_OURS,
    KIN_SEVERAL, KIN_ADJECTIVE, KIN_BY_AGE, KIN_AND, KIN_IS, KIN_CALLED, KIN_BEFORE_AGE, KIN_AGE_IN_WORDS,
    KIN_AFTER_AGE,
    /// No name, even with a capital or after "called".
    KIN_NO_NAME,

    // "Just us"
    /// Each way to say it has one of these.
    PARTNERS_CUE,
    PARTNERS_ONLY, PARTNERS_BETWEEN_US, PARTNERS_LEAD_IN,
    /// Before a name that `PARTNERS_AND_ME` follows.
    PARTNERS_BETWEEN,
    PARTNERS_AND_ME, PARTNERS_ME_AND, PARTNERS_MY,
    /// After "just us", these bring in other people.
    PARTNERS_AND_OTHERS,
    /// These may follow "just us" with no punctuation.
    PARTNERS_BEFORE_REQUEST,
    /// Before "just us", these make it a part of the sentence.
    PARTNERS_IN_SENTENCE,

    // Medicine. Each phrase is the words for one thing, and the longer ones take any short ending.
    DOSE_NAMES, DOSE_FORMS, DOSE_ANY,
    /// In the words of a dose, these name no medicine.
    DOSE_GLUE,
}
