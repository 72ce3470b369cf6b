//! Whether a message bears out a fact that the model drew from it. No model is asked.

use sanitize::Clean;
use words::{Phrases, Words};

use crate::{
    clauses::{self, Clause, Mood, Turns},
    gist::{Class, Gist, Term},
    lexicon::{
        ACQUIRING, ANYONES, AUTHORITIES, CHILDREN, CHRONIC, DOUBTING, FOND_OF, GOING_ON, HEDGES,
        INTRODUCING, IRONY, LIFE_EVENTS, LIKING, LIVING, MY, NUMBER_WORDS, OF_HOME, ONE_OCCASION,
        OPENS_OWN_FACT, OPENS_YES_OR_NO, OTHER_PEOPLE, OWN_WAYS, OWNING, PASSING, PAST_LIFE,
        PASTIMES, PRESENT_LIFE, QUESTION_PARTICLE, REPORTING, RESIDING, SOME_DAY, STEADILY,
        UNREALISED, VITAL,
    },
    names::{are_forms_of_one_word, latin},
    quotations::own_words,
    remarks,
};

/// The quote must be in the person's own words and have the fact's value, in a clause that states
/// it. That clause must not deny what the fact affirms, nor the other way round.
pub(super) fn bears_out(message: &str, quote: &str, words: &str, value: &str) -> bool {
    let (own, quote) = (own_words(message), Words::of(quote));
    if Clean::new(words).states_only_secrets() || Words::of(&own).before(&quote).is_none() {
        return false;
    }
    let (said, fact, value) = (Gist::of(&own), Gist::of(words), Gist::of(value));
    let anchors = anchors(&said, &quote, &fact, &value);
    let has_anchor =
        |clause: &&Clause| anchors.iter().any(|term| is_in(term, &Gist::of(clause.text)));
    let claims = clauses::of(words);
    let claim = Turns::of(claims.iter().find(has_anchor).map_or(words, |clause| clause.text));
    let is_quoted =
        |clause: &&Clause| clause.words.each().any(|word| quote.each().any(|own| own == word));
    clauses::by_sentence(&own).iter().any(|all| {
        let has_condition = all.iter().any(|clause| clause.mood == Mood::Supposed);
        all.iter().filter(is_quoted).filter(has_anchor).any(|clause| {
            is_stated(clause)
                && (clause.mood == Mood::Stated || !has_condition)
                && !is_anothers(&fact, clause)
                && !is_hearsay_or_irony(&fact, clause, all, &said)
                && !is_only_a_plan(&fact, &anchors, clause, all)
                && !says_more(&fact, &value, clause, &said)
                && agree(clause, claim)
        })
    })
}

fn is_in(term: &Term, text: &Gist) -> bool {
    text.terms.iter().any(|other| term.likeness(other).is_some())
        || term.text.split(' ').any(|word| {
            term.class != Class::Figure && text.words.each().any(|said| are_alike(word, said))
        })
        || term.class == Class::Figure && text.words.before(&Words::of(&term.text)).is_some()
}

/// The model may give a word another ending, or spell it in another alphabet.
fn are_alike(one: &str, other: &str) -> bool {
    const ROOT: usize = 4;
    let shared = one.chars().zip(other.chars()).take_while(|(a, b)| a == b).count();
    are_forms_of_one_word(one, other)
        || !one.is_ascii() && shared >= ROOT && one.chars().count() <= shared + 2
        || one.is_ascii() != other.is_ascii() && are_forms_of_one_word(&latin(one), &latin(other))
}

/// The terms that the quote and the fact share and that the fact turns on. There are none if the
/// fact has a value that the message lacks.
fn anchors<'a>(said: &Gist, quote: &Words, fact: &'a Gist, value: &'a Gist) -> Vec<&'a Term> {
    let quote = Gist::of(quote.as_str());
    let telling = |gist: &'a Gist| {
        Vec::from_iter(gist.telling().filter(|term| {
            !term.is(ANYONES) && (!term.is(NUMBER_WORDS) || gist.telling().count() == 1)
        }))
    };
    let (of_value, of_fact) = (telling(value), telling(fact));
    let has_figure = |gist: &Gist| gist.telling().any(|term| term.class == Class::Figure);
    let mut figures = of_value.iter().filter(|term| term.class == Class::Figure);
    if has_figure(said) && has_figure(value) && !figures.any(|term| is_in(term, said)) {
        return Vec::new();
    }
    let found = of_value.iter().filter(|term| is_in(term, said)).count();
    let shared = Vec::from_iter(of_value.iter().copied().filter(|term| is_in(term, &quote)));
    if found * 2 >= of_value.len() && shared.iter().any(|term| is_in(term, fact)) {
        return shared;
    }
    // The value may be the model's own word, such as "yes", for a fact that is all in the message.
    let is_whole = of_fact.iter().all(|term| is_in(term, said));
    Vec::from_iter(of_fact.into_iter().filter(|term| is_whole && is_in(term, &quote)))
}

/// A question or an order may take something for granted: "how far should our beagle walk?"
fn is_stated(clause: &Clause) -> bool {
    let takes_for_granted = clause.words.contain(INTRODUCING) || clause.words.contain(MY);
    let opening = Words::of(clauses::without_lead_in(clause.text));
    // "Is my son allergic to nuts?"
    let asks_that_itself =
        opening.start_with(OPENS_YES_OR_NO) || clause.words.contain(QUESTION_PARTICLE);
    match clause.mood {
        Mood::Stated => true,
        Mood::Asked | Mood::Ordered => {
            takes_for_granted
                && !asks_that_itself
                && (!clause.words.contain(VITAL) || clause.words.contain(INTRODUCING))
        }
        Mood::Supposed => false,
    }
}

/// Whether the fact makes the speaker's of what is someone else's.
fn is_anothers(fact: &Gist, clause: &Clause) -> bool {
    let is_someone = |term: &Term| {
        term.is_person()
            || term.is_owner
            || term.is_role()
            || term.is(OTHER_PEOPLE)
            || term.is(CHILDREN)
    };
    let gist = Gist::of(clause.text);
    let is_named =
        gist.telling().next().is_some_and(|subject| is_someone(subject) && is_in(subject, fact));
    // For "he", the model puts a name from another clause, which may open the fact.
    let is_pronoun = gist.telling().next().is_none_or(|first| !is_someone(first));
    let opens_with_name = is_pronoun && !fact.words.start_with(OPENS_OWN_FACT);
    remarks::is_about_another(clause)
        && !is_named
        && !opens_with_name
        && !fact.telling().any(is_someone)
}

/// "My son told them I'm an astronaut", "sure, because I'm made of money". A doctor's word is taken.
fn is_hearsay_or_irony(fact: &Gist, clause: &Clause, sentence: &[Clause], said: &Gist) -> bool {
    let so_far = sentence.iter().take_while(|other| !std::ptr::eq(*other, clause)).chain([clause]);
    let is_reported = so_far.clone().any(|one| one.words.contain(REPORTING))
        && !so_far.clone().any(|one| one.words.contain(AUTHORITIES))
        && !fact.telling().any(|term| term.is_person() || term.is_owner);
    is_reported || said.words.contain(IRONY) || said.text.contains('🙄')
}

/// Whether the fact makes a deed of a plan, a try or a guess. `sentence` has the clause.
fn is_only_a_plan(fact: &Gist, anchors: &[&Term], clause: &Clause, sentence: &[Clause]) -> bool {
    let gist = Gist::of(clause.text);
    let is_value = |term: &&Term| anchors.iter().any(|anchor| anchor.likeness(term).is_some());
    let before_value = gist.terms.iter().take_while(|term| !is_value(term));
    let before_value = Vec::from_iter(before_value.map(|term| term.text.as_str())).join(" ");
    let is_hedged = Words::of(&before_value).contain(HEDGES)
        || clause.words.contain(SOME_DAY)
        || sentence.iter().any(|other| other.words.contain(UNREALISED))
            && !fact.words.contain(UNREALISED)
        || sentence.iter().any(|other| other.words.are(HEDGES) || other.words.are(DOUBTING));
    is_hedged && !fact.words.contain(HEDGES) && !fact.words.contain(SOME_DAY)
}

/// Whether the fact makes a habit of one lunch, a home of one trip, an illness of one ache, or the
/// present of the past.
fn says_more(fact: &Gist, value: &Gist, clause: &Clause, said: &Gist) -> bool {
    let adds = |claim: Phrases, signs: Phrases| {
        fact.words.contain(claim) && !said.words.contain(claim) && !said.words.contain(signs)
    };
    let is_once = (said.words.contain(PASSING) && clauses::sentences(said.text).count() == 1
        || clause.words.contain(PASSING)
        || clause.words.contain(ONE_OCCASION)
        || is_under_way(clause))
        && !said.words.contain(STEADILY);
    let is_own_word = |term: &Term| !term.is(ANYONES) && !is_in(term, said);
    adds(CHRONIC, STEADILY)
        || adds(RESIDING, OF_HOME) && adds(RESIDING, LIVING)
        || clause.words.contain(PAST_LIFE) && adds(PRESENT_LIFE, STEADILY)
        || is_once
            && (adds(LIKING, FOND_OF)
                || adds(RESIDING, LIVING)
                || adds(OWNING, ACQUIRING)
                || adds(PRESENT_LIFE, LIFE_EVENTS)
                || adds(STEADILY, STEADILY)
                || adds(PASTIMES, LIFE_EVENTS)
                || adds(VITAL, LIFE_EVENTS)
                || adds(OWN_WAYS, LIFE_EVENTS)
                || clause.words.contain(PASSING)
                    && value.telling().any(is_own_word)
                    && !clause.words.contain(LIFE_EVENTS))
}

/// "Grabbing a coffee", "I'm buying a guitar".
fn is_under_way(clause: &Clause) -> bool {
    let opening = Words::of(GOING_ON.skip(clauses::without_lead_in(clause.text)));
    opening.each().next().is_some_and(|word| word.len() > 5 && word.ends_with("ing"))
}

fn agree(clause: &Clause, claim: Turns) -> bool {
    let said = Turns::of(clause.text);
    // "Coriander tastes of soap" is a dislike with no word for it.
    let is_implied =
        said == Turns::default() && claim.denials == 0 && !clause.words.contain(LIKING);
    said.is_against() == claim.is_against() || is_implied
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each line is a message, the quote (or `=` for all of it), the fact and its value.
    fn misjudged(cases: &str, holds: bool) -> Vec<&str> {
        let is_misjudged = |line: &&str| {
            let [message, quote, words, value] = Vec::from_iter(line.trim().split(" | "))[..]
            else {
                return true;
            };
            bears_out(message, if quote == "=" { message } else { quote }, words, value) != holds
        };
        cases.lines().filter(is_misjudged).collect()
    }

    #[test]
    fn what_was_stated_is_borne_out() {
        let cases = "Кстати, я переехал в Пермь! | я переехал в пермь | Живёт в Перми | Пермь
            I'm not allergic to nuts | = | Not allergic to nuts | nuts
            No, I live in Oslo | I live in Oslo | Lives in Oslo | Oslo
            I read \"Dune\" twice | I read Dune twice | Has read Dune | Dune
            Her favourite book is \"The Very Hungry Caterpillar\" | = | Loves The Very Hungry Caterpillar | The Very Hungry Caterpillar
            I can't stand coriander | = | Dislikes coriander | coriander
            Я ненавижу изюм | = | Не любит изюм | изюм
            работаю не в Сбере, а в Яндексе | = | Работает в Яндексе | Яндексе
            I don't work at Acme any more, I'm at Globex now | = | Works at Globex | Globex
            My son is coeliac, can you suggest a cake? | My son is coeliac | Son is coeliac | coeliac
            квартира не наша, съёмная | = | Снимает квартиру | съёмная квартира
            сижу на линуксе | = | Пользуется Linux | Linux
            Mia is poorly, she has asthma | she has asthma | Mia has asthma | asthma
            I just started at Globex | = | Works at Globex | Globex
            I've lived in Hull since 2010 | = | Lives in Hull | Hull
            the doctor said I have asthma | I have asthma | Has asthma | asthma
            how far should our beagle walk? | our beagle | Has a beagle | beagle";
        assert_eq!(misjudged(cases, true), [""; 0]);
    }

    #[test]
    fn what_was_not_stated_is_not() {
        let cases = "I'm not allergic to nuts | allergic to nuts | Allergic to nuts | nuts
            работаю не в Сбере, а в Яндексе | = | Работает в Сбере | Сбере
            I moved to Perm | I moved to Paris | Lives in Paris | Paris
            I moved to Perm | = | Lives in Paris | Paris
            I moved to Perm | = | Owns a yacht | Perm
            I have 2 kids | = | Has 3 kids | 3 kids
            Do I live in Oslo? | I live in Oslo | Lives in Oslo | Oslo
            is my son allergic to nuts? | my son allergic to nuts | Son is allergic to nuts | nuts
            Bob wrote: «I live in Oslo now» | I live in Oslo | Lives in Oslo | Oslo
            > I live in Oslo | I live in Oslo | Lives in Oslo | Oslo
            if we moved to Bristol what would rent be like | we moved to Bristol | Lives in Bristol | Bristol
            переведи: я работаю врачом | я работаю врачом | Работает врачом | врач
            I'm thinking of getting a dog | = | Has a dog | dog
            first line of my story: I live in a lighthouse | I live in a lighthouse | Lives in a lighthouse | lighthouse
            driving a Mustang today | = | Owns a Mustang | Mustang
            my neighbour has a Tesla | = | Has a Tesla | Tesla
            Sarah is allergic to nuts | allergic to nuts | Allergic to nuts | nuts
            met Sam, he works at Tesco | works at Tesco | Works at Tesco | Tesco
            может, когда-нибудь заведём корги | заведём корги | Есть корги | корги
            we'll get a pool someday | get a pool | Has a pool | pool
            my knee hurts from raking | my knee hurts | Has chronic knee pain | knee pain
            we drove through Leeds | = | Lives in Leeds | Leeds
            when I lived in Paris I walked everywhere | I lived in Paris | Lives in Paris | Paris
            в детстве я жил в Омске | я жил в Омске | Живёт в Омске | Омск
            had a vegan burger for lunch | vegan burger | Loves vegan burgers | vegan burgers
            I'm a millionaire. Just kidding | I'm a millionaire | Is a millionaire | millionaire
            in the game I'm a blacksmith | I'm a blacksmith | Works as a blacksmith | blacksmith
            what should I name my dog if I get one | my dog | Has a dog | dog
            my kid told her teacher I'm an astronaut | I'm an astronaut | Is an astronaut | astronaut
            дочь сказала в саду, что я космонавт | я космонавт | Работает космонавтом | космонавт
            we nearly bought a house in Bath | bought a house in Bath | Owns a house in Bath | house in Bath
            проверялась на диабет, всё чисто | на диабет | Диабет | диабет
            I'm buying a guitar for my nephew | buying a guitar | Plays the guitar | guitar
            sure, because I'm a morning person | I'm a morning person | Is a morning person | morning person
            I live in Oslo | . | Lives in Oslo | Oslo";
        assert_eq!(misjudged(cases, false), [""; 0]);
    }

    #[test]
    fn fuzz_only_what_was_said_bears_a_fact_out() {
        let samples = [
            "Well, I love green tea. He said «I do not like it at all»",
            "> a quote\nI love green tea, \"Sencha\"!",
        ];
        fuzzer::Fuzzer::text(samples).slow(4).run(|message| {
            assert!(own_words(message).chars().count() <= message.chars().count());
            assert!(!bears_out(message, "I love coffee", "Loves coffee", "coffee"));
            bears_out(message, "I love green tea", "Loves green tea", "green tea")
        });
    }
}
