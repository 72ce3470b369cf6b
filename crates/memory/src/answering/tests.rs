use super::*;
use crate::facts::household::introduced;

/// Model-written, as the questions and their labels are. Tom said the last one, and Sarah asks.
const KNOWN: &str = "the key safe code is 4471
Nana's key safe is 7730
the key safe is behind the water butt
Josh wears size 7 trainers
Josh's locker is number 212
Josh's form tutor is Miss Brandt
the plumber is Gary Holt, 07700 900314
the fuse box is in the garage
the thermometer is on the fridge
birth certificates are in the bureau
the dishwasher warranty runs out in May 2028
Biscuit has 140g of kibble twice a day
Dan's blood group is O negative
Josh's friend Owen has a peanut allergy
Nico naps from 12:30
у Мишки нога 27
у сына аллергия на орехи
Сонину учительницу зовут Елена Аркадьевна
загранпаспорта лежат в зелёной папке
в Ниву льём масло 10W-40
our nanny is Grace
I take 100mg sertraline
Grace gets £12 an hour
Poppy does piano with Helen Marsh
piano is £18 a lesson
Poppy is allergic to dairy
the gate remote takes a CR2032
the boiler is serviced every October
the thermostat is an Ecobee
the drill's charger is on the workbench
the bus comes at 7:52
Nana sees Dr Ruiz for her diabetes
Стёпа родился 6 января 2026
аварийка по лифтам 555-46-00
котёл на даче Baxi
загран у Андрея до 2030
my collar size is 16";

fn answers(question: &str) -> Vec<&'static str> {
    let people =
        [introduced("our dog is called Biscuit"), introduced("нашего сына зовут Петя")].concat();
    let known = Vec::from_iter(KNOWN.lines());
    let statements = Vec::from_iter(known.iter().map(|text| Statement {
        gist: Gist::of(text).among(&people),
        other_author: text.starts_with("my").then_some("Tom"),
    }));
    let mut question = Question::read(question, "Sarah", &people);
    let fits = fits(&mut question, statements);
    best(&question, fits).into_iter().map(|(at, _)| known[at]).collect()
}

#[test]
fn a_question_gets_its_answer_in_whatever_words() {
    let cases = [
        ("what's the code for our key safe?", "4471"),
        ("nanas key safe code", "7730"),
        ("where is the key safe", "water butt"),
        ("how big are josh's feet", "size 7"),
        ("who teaches Josh?", "Brandt"),
        ("how do I ring the plumber", "07700"),
        ("wheres the fusebox", "garage"),
        ("what's in the garage?", "fuse box"),
        ("is the dishwaser still under guarantee", "2028"),
        ("how much do I feed the dog", "140g"),
        ("what is Tom's collar size?", "16"),
        ("какой размер обуви у Миши?", "27"),
        ("на что у пети аллергия", "орехи"),
        ("кто учитель у Сони", "Елена"),
        ("how much do we pay the nanny", "£12"),
        ("who is the piano teacher?", "Helen"),
        ("how much is Poppy's piano", "£18"),
        ("can Poppy have milk", "dairy"),
        ("can Poppy eat dairy", "dairy"),
        ("what can't Poppy eat", "dairy"),
        ("a bulb went, where is the fuse box?", "garage"),
        ("what battery goes in the gate clicker", "CR2032"),
        ("thermometer", "fridge"),
        ("what time is the school bus", "7:52"),
        ("Nana's diabetes doctor", "Ruiz"),
        ("сколько Стёпе лет", "января"),
        ("застряли в лифте, куда звонить", "555"),
        ("куда я убрала загранники", "папке"),
    ];
    let found = cases.map(|(question, part)| (question, part, answers(question)));
    let wrong = found
        .into_iter()
        .filter(|(_, part, found)| !matches!(found[..], [only] if only.contains(part)));
    assert_eq!(Vec::from_iter(wrong), []);
}

#[test]
fn a_near_miss_is_no_answer() {
    let questions = [
        "what's the garage door code?",
        "what shoe size is Dan",
        "Josh's locker code",
        "who is Josh's maths teacher?",
        "how much does Gary charge",
        "where's the marriage certificate",
        "when does the washing machine warranty end",
        "what make is the fridge",
        "where is the garage?",
        "is Josh allergic to anything",
        "how much does Nico weigh",
        "what's my blood group",
        "what's my collar size?",
        "на что аллергия у Сони",
        "госномер нивы",
        "the nanny's number",
        "how much is Josh's piano",
        "who is Poppy's swimming teacher",
        "when did we buy the boiler",
        "who installed the thermostat",
        "where's the drill",
        "where's the thermometer's manual",
        "how tall is Josh",
        "kibble",
        "how do I unlock the tablet",
        "как зовут кота",
        "до какого у меня загран",
        "где стоит Нива",
        "what is it?",
    ];
    let found = questions.map(|question| (question, answers(question)));
    assert_eq!(Vec::from_iter(found.into_iter().filter(|(_, found)| !found.is_empty())), []);
}

#[test]
fn fuzz_any_text_can_be_asked_and_answered() {
    fuzzer::Fuzzer::text(["where's Josh's 5ml inhaler, A+?", "у Мишки — нога: 27"]).slow(4).run(
        |text| {
            let mut question = Question::read(text, "Sarah", &[]);
            let itself = Statement { gist: Gist::of(text), other_author: None };
            let fit = fits(&mut question, vec![itself]).pop().flatten();
            assert!(fit.as_ref().is_none_or(|fit| fit.score.is_finite()));
            fit.is_some()
        },
    );
}
