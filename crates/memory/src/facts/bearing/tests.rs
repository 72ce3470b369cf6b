use super::{Bearing, Said, figures, of_move};
use crate::facts::household::introduced;

/// Each line is an old statement and a new one. Model-written and model-labelled.
fn check(bearing: Bearing, cases: &str) {
    let people = introduced("нашего сына зовут Петя");
    let pairs = cases.lines().filter_map(|line| line.trim().split_once(" | "));
    let found = pairs
        .map(|(old, new)| (old, new, Said::of(new, &people).bearing_on(&Said::of(old, &people))));
    assert_eq!(Vec::from_iter(found.filter(|(.., found)| *found != bearing)), []);
}

#[test]
fn a_new_value_of_one_attribute_replaces_the_old() {
    check(
        Bearing::Contradicts,
        "Mia's shoe size is 12 | Mia's shoe size is 13
        Mia's shoe size is 12 | Mia is a size 13 in shoes now
        Mia is allergic to kiwi too | Mia isn't allergic to kiwi after all
        у Маши еще аллергия на киви | у Маши нет аллергии на киви
        jakes shoe size is 9 | Jake wears size 10 shoes
        Alfie's shoes are 11G | Alfie's shoe size is 12
        my shoe size is 6 | my shoe size is 6.5, not 6
        the door code is 1234# | the door code is #1234
        the door code is 1234 | the new door code is 9876
        door code: 1234 | door code: 9876
        the gate code is 1234 | the gate code changed from 1234 to 7730
        Mum takes 5mg of ramipril | Mum takes 10 mg ramipril
        Mia's dose of Calpol is 5 ml | Mia takes 7.5ml of Calpol
        Dad takes 1/2 tablet of warfarin | Dad takes 1-2 tablets of warfarin
        I take 10 units of insulin | I take 12 units of insulin
        the rent is £900 | the rent is £950
        the passports are in the blue folder | the passports are in the safe
        Mia's teacher is Mrs Jones | Mia's teacher is now Mr Patel
        Mia's favourite colour is pink | Mia's favourite colour is turquoise
        the bins go out on Monday | the bins go out on Tuesday now
        my passport expires in May 2027 | my passport expires in May 2037
        у Маши 32 размер обуви | у Маши размер обуви 33
        у Маши размер ноги 32 | у Маши теперь 33 размер обуви
        у сына размер ноги 26 | у Пети размер ноги 27
        код домофона 1234 | код от домофона 48К29
        Пете нурофен по 5 мл | Пете нурофен по 7,5 мл
        мама принимает лозап 50 мг | мама пьёт лозап 100 мг
        паспорта лежат в синей папке | паспорта теперь в сейфе
        учительницу Маши зовут Ирина Петровна | учительницу Маши теперь зовут Анна Львовна
        Dad takes 5mg warfarin on Monday | Dad takes 3mg warfarin on Monday
        Mia takes 10 mg of vitamin D | Mia takes 20 mg of vitamin D
        витамин D3 по 1 капле | витамин D3 по 2 капли
        я люблю изюм | изюм ненавижу
        Mia's teacher is Mrs Jones | Mia's new teacher is Mr Patel
        our dentist is Dr Jones | our new dentist is Dr Lee
        the plumber is Gary | the plumber is Dave now
        Tom's number is 07700 900123 | Tom's new number is 07700 900456
        the alarm code is 1234 | we changed the alarm code to 5555
        Dad takes 5mg of ramipril | Dad's ramipril went up to 10mg
        Dad takes 5mg of ramipril | Dad is on 10mg of ramipril now
        Mia weighs 20 kg | Mia weighs 22 kg now
        Mia is 120 cm tall | Mia is 124 cm tall
        the passports are in the blue folder | I moved the passports to the safe
        the spare key is under the mat | the spare key is now with Olga
        swimming is on Monday | swimming moved to Friday
        the rent is £900 | the rent has gone up to £950
        our broadband is with Sky | our broadband is with BT now
        the cleaner comes on Tuesdays | the cleaner comes on Fridays now
        piano is £18 a lesson | piano is £20 a lesson now
        запасные ключи у соседки | запасные ключи теперь у бабушки
        запасные ключи лежат в ящике | запасные ключи теперь у бабушки
        паспорта лежат в синей папке | переложила паспорта в сейф
        код домофона 1234 | код домофона поменяли на 7788
        код домофона 1234 | новый код домофона 7788
        Пете нурофен по 5 мл | Пете увеличили нурофен до 10 мл
        Маша весит 20 кг | Маша весит 22 кг
        номер Оли 8 900 555 12 34 | новый номер Оли 8 900 555 43 21
        учительницу Маши зовут Ирина Петровна | учительница Маши теперь Анна Львовна
        у Маши учительница Ирина Петровна | у Маши новая учительница Анна Львовна
        бассейн по средам | бассейн теперь по пятницам
        бассейн в среду | бассейн перенесли на пятницу
        английский стоит 1500 | английский подорожал до 1800
        I'm vegetarian | I started eating meat again
        I love coffee | I can't stand coffee
        я люблю изюм | ненавижу изюм
        I'm vegetarian | I eat fish again
        I'm vegan | I'm not vegan any more
        я вегетарианка | я снова ем рыбу",
    );
}

#[test]
fn a_size_that_does_not_say_of_what_replaces_the_one_that_it_is_a_step_from() {
    check(
        Bearing::ReplacesIfAlone,
        "у Пети размер ноги 31 | у Пети теперь 32 размер
        у сына 31 размер обуви | у Пети уже размер 32
        Mia's shoe size is 12 | Mia is a size 13 now
        my shoe size is 6 | I'm a size 7 now",
    );
    check(
        Bearing::MayReplace,
        "my ring size is 7 | I'm a size 8 now
        у Маши размер ноги 30 | у Маши теперь 28 размер",
    );
    check(
        Bearing::None,
        "у Пети размер шапки 52 | у Пети теперь 32 размер
        у Маши размер ноги 31 | у Пети теперь 32 размер
        Mia's shoe size is 12 | I'm a size 12 now
        Mia's locker is 12 | Mia is 13 now",
    );
    let settled = |mut all: [Bearing; 2]| {
        Bearing::settle(&mut all);
        all
    };
    use Bearing::{Contradicts, MayReplace, None, ReplacesIfAlone};
    assert_eq!(settled([ReplacesIfAlone, None]), [Contradicts, None]);
    assert_eq!(settled([ReplacesIfAlone; 2]), [None, MayReplace]);
    assert_eq!(settled([ReplacesIfAlone, Contradicts]), [None, Contradicts]);
}

#[test]
fn what_may_be_an_addition_is_asked_about() {
    check(
        Bearing::MayReplace,
        "Mia's teacher is Mrs Jones | Mia's teacher is Mr Patel
        Tom's number is 07700 900123 | Tom's number is 07700 900456
        the spare key is with Olga | the spare key is with Tom
        swimming is on Monday | swimming is on Friday
        swimming is on Monday at 5 | swimming is now on Friday at 6
        the door code is 1234 | the garage door code is 9876
        my blood type is A+ | my blood type is A-
        Mum takes ramipril 5mg with breakfast | Mum's ramipril is 10mg
        Mia's shoe size is 12, her coat is a 7 | Mia's shoe size is 13
        Dad takes 5mg warfarin on Monday | Dad takes 5mg warfarin on Friday
        Dad takes 5mg warfarin at 8:00 | Dad takes 5mg warfarin at 20:00
        Dad takes 2 tablets of warfarin at 8 | Dad takes 1 tablet of warfarin at 2
        папа принимает варфарин 5 мг в 8:00 | папа принимает варфарин 5 мг в 20:00
        the fee is £5 on Monday | the fee is £5 on Friday
        the rent is £900 | the rent might be £950
        the rent is £900 | the rent is £950 if we stay
        аренда 900 | аренда будет 950
        his shoe size is 6 | his shoe size is 10
        my shoe size is 6 | Jake is growing, shoe size is 10
        my PIN is 1111 | our PIN is 2222
        I'm vegetarian | I eat chicken
        у Маши размер ноги 32 | у Маши размер обуви 33
        запасной ключ у Оли | запасной ключ у Димы",
    );
}

#[test]
fn what_does_not_contradict_closes_nothing() {
    check(
        Bearing::None,
        "Mia's shoe size is 12 | Jake's shoe size is 9
        Mia's shoe size is 12 | Mia's hat size is 52
        the car is in the garage | the car switched to winter tyres
        the key safe code is 4471 | Nana's key safe code is 7730
        the front door code is 1234 | the back door code is 9876
        locker 1 is mine | locker 2 is mine
        the code of room 1 is 123 | the code of room 2 is 456
        Mum takes 5mg of ramipril | Mum takes 20mg of atorvastatin
        Mum takes 5mg of ramipril in the morning | Mum takes 10mg of ramipril at night
        Mia is allergic to nuts | Mia is allergic to eggs
        Mia is allergic to nuts | Mia isn't allergic to eggs
        Mia is allergic to nuts | Jake isn't allergic to nuts
        Mia takes 10 mg of vitamin D | Mia takes 10 mg of vitamin C
        Mia takes 10 mg of vitamin D | Mia takes 20 mg of vitamin A
        Mia takes vitamin D | Mia takes vitamin C now
        витамин D3 по 1 капле | витамин B12 по 1 капле
        витамин А по 1 капле | витамин С по 2 капли
        I'm vegetarian | my boss eats meat now
        I'm vegetarian | my dog eats chicken now
        my boss is vegan | I eat meat now
        я вегетарианка | начальник теперь ест мясо
        my shoe size is 6 | his shoe size is 10
        her shoe size is 6 | his shoe size is 10
        I love coffee | she hates coffee
        я люблю кофе | она ненавидит кофе
        у меня размер обуви 38 | у него размер обуви 44
        Mia's size is 12 | Mia's number is 07700 900123
        Mia's size is 12 | Mia's dose is 5 ml
        Mia's size is 12 | Mia is 7
        Mia is 20 kg | Mia is 7
        у Маши размер 32 | у Маши доза 5 мл
        the rent is £900 | if the rent is £950, we move
        the rent is £900 | the rent is £950?
        аренда 900 | если аренда 950, переедем
        dog walker Tasha 614-555-0121 | Tasha is $22 a walk
        Mia likes pasta | Mia likes pizza
        Mia is tall | Mia is shy
        the boiler is a Vaillant | the boiler is in the loft
        the car is red | the car is old
        I paid the plumber £80 | I paid the plumber £120
        Tom's number is 07700 900123 | Tom's other number is 07700 900456
        I like tea more than coffee | I like coffee more than tea
        I'm vegetarian | Tom eats fish again
        I'm vegetarian | I eat a lot of lentils
        у Маши аллергия на орехи | у Маши аллергия на мёд
        у Маши размер ноги 32 | у Пети размер ноги 26
        работаю в школе | работаю в Excel
        Маша ходит на танцы | Маша ходит на плавание
        Маша любит сырники | Маша любит блины",
    );
}

#[test]
fn the_same_in_other_words_is_a_repeat() {
    check(
        Bearing::Repeats,
        "I love coffee | I really like coffee
        I love coffee | I'm a big fan of coffee
        I love coffee | Adores coffee
        I hate olives | I can't stand olives
        I hate olives | I don't like olives
        я люблю кофе | обожаю кофе
        я люблю кофе | мне очень нравится кофе
        не люблю изюм | терпеть не могу изюм
        Mia's shoe size is 12 | Mia wears size 12 shoes",
    );
}

#[test]
fn a_document_replaces_nothing() {
    let long = format!("{}the rent is £950", "the hall is wide, ".repeat(super::MAX_CLAUSES));
    check(Bearing::None, &format!("the rent is £900 | {long}\n{long} | the rent is £900"));
}

#[test]
fn figures_are_the_same_only_when_they_are() {
    for (one, other) in [
        ("1/2", "1-2"),
        ("1234#", "#1234"),
        ("1.5", "1:5"),
        ("12 34", "34 12"),
        ("size S", "size M"),
    ] {
        assert_ne!(figures(one), figures(other), "{one}");
    }
    for (one, other) in [("2,5 мл", "2.5мл."), ("07700 900123", "07700-900-123")] {
        assert_eq!(figures(one), figures(other), "{one}");
    }
}

#[test]
fn only_another_home_or_employer_ends_one() {
    for (words, places, is_home, bearing) in [
        ("I live in Leeds", ["Leeds", "Hull"], true, Bearing::Contradicts),
        ("we moved to Spain", ["Spain", "Hull"], true, Bearing::Contradicts),
        ("я переехал в Пермь", ["Пермь", "Казани"], true, Bearing::Contradicts),
        ("I live in Scotland", ["Scotland", "Hull"], true, Bearing::MayReplace),
        ("I live in Camden", ["Camden", "London"], true, Bearing::MayReplace),
        ("we moved to Quuxly", ["Quuxly", "Hull"], true, Bearing::MayReplace),
        ("we moved to Zoom", ["Zoom", "Hull"], true, Bearing::None),
        ("работаю в Яндексе", ["Яндексе", "Сбере"], false, Bearing::Contradicts),
        ("работаю в Excel", ["Excel", "школе"], false, Bearing::None),
        ("I also work at Tesco", ["Tesco", "Acme"], false, Bearing::None),
    ] {
        assert_eq!(of_move(words, places, is_home), bearing, "{words}");
    }
}
