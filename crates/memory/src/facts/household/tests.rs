//! The cases are model-written and model-labelled.

use super::*;
use crate::facts::sharing::{for_partners, named_as_partner};

fn listed(all: &[Dependant]) -> String {
    Vec::from_iter(all.iter().map(|one| format!("{:?} {}", one.kin, one.name))).join(", ")
}

/// Each line is "text -> outcome", with `-` for none.
fn check(table: &str, read: impl Fn(&str) -> String) {
    let rows = table.lines().filter_map(|line| line.trim().split_once(" -> "));
    let wrong = Vec::from_iter(rows.filter_map(|(text, wanted)| {
        let got = read(text);
        (got != wanted.trim_start_matches('-')).then(|| format!("{text} -> {got}, not {wanted}"))
    }));
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

const INTRODUCTIONS: &str = "
    our daughter Mia is 7 -> Daughter Mia
    our youngest mia is 5 -> Child Mia
    my oldest friend is Anna -> -
    our daughter mia is 7 years old -> Daughter Mia
    my daughter zara is 7 -> Daughter Zara
    my son size is 9 -> -
    Remember that our dog is Max. -> Dog Max
    my son's name is zorian -> Son Zorian
    we have two kids, Mia and Leo -> Child Mia, Child Leo
    we've got 2 kids: Mia (7) and Leo (3) -> Child Mia, Child Leo
    we have a son and a daughter, Leo and Mia -> Son Leo, Daughter Mia
    we have a daughter called Mia and a cat called biscuit -> Daughter Mia, Cat Biscuit
    we have a 7-year-old daughter, Anna-Maria -> Daughter Anna-Maria
    Mia is our daughter, she's seven -> Daughter Mia
    Mia and Leo are our children -> Child Mia, Child Leo
    our grandma is Margaret -> Grandmother Margaret
    нашу дочку зовут Маша -> Daughter Маша
    дочку зовут маша, ей 7 лет -> Daughter Маша
    у нас кот Барсик -> Cat Барсик
    запомни, у нас есть собака по кличке жужа -> Dog Жужа
    у нас двое детей: Маша и Петя -> Child Маша, Child Петя
    у нас два сына, Петя и Ваня -> Son Петя, Son Ваня
    у нас дочка маша и сын петя -> Daughter Маша, Son Петя
    нашей дочке Соне 7 лет, а сыну Андрею 3 -> Daughter Соня, Son Андрей
    Маша — наша дочка -> Daughter Маша
    our daughter is ill -> -
    Our Daughter Is Ill -> -
    our daughter is 7 -> -
    our cat is Siamese -> -
    my son Jake has football -> -
    my son and Jake -> -
    my son's Xbox -> -
    our son weight is 30 -> -
    is our dog Max? -> -
    Mia's dog is Max -> -
    Call my mum -> -
    This is my son -> -
    Where is my cat -> -
    my husband is Tom -> -
    у нас кот заболел -> -
    у Маши кот Барсик -> -
    у нас будет сын -> -
    дочку зовут гулять -> -
    дочке Маше -> -
    Заболела наша дочка -> -
    наша дочка молодец -> -";

#[test]
fn only_a_whole_introduction_names_a_dependant() {
    check(INTRODUCTIONS, |text| listed(&introduced(text)));
}

#[test]
fn a_loose_answer_becomes_an_introduction() {
    let table = "
        Mia, daughter, 7 -> our daughter Mia (7)
        dog max -> our dog Max
        son zorian 3 and daughter Mia -> our son Zorian (3), daughter Mia
        kids Mia and Leo -> our kids Mia, Leo
        сын Петя -> у нас сын Петя
        маша дочка 7 лет -> у нас дочка Маша (7 лет)
        нашу дочку зовут Маша -> нашу дочку зовут Маша
        Mia -> -
        daughter -> -
        feed the cat -> -
        buy dog food -> -
        покорми кота -> -";
    check(table, |text| as_introduction(text).unwrap_or_default());
}

#[test]
fn a_dependant_is_named_by_any_form_or_by_a_relation_of_their_own() {
    let mut all = introduced("у нас дочка Маша, сын Tim, сын Лев, кот Пушок");
    all.extend(introduced("our dog is Mia"));
    let table = "
        у Маши аллергия -> Daughter Маша
        Машенька спит -> Daughter Маша
        забрать машеньку -> Daughter Маша
        размер дочки -> Daughter Маша
        корм для Пушка -> Cat Пушок
        у Льва футбол -> Son Лев
        Mia's vet -> Dog Mia
        Tims shoes -> Son Tim
        у сына футбол -> -
        машина в сервисе -> -
        my time -> -
        allergic to cats -> -";
    check(table, |text| {
        listed(&Vec::from_iter(all.iter().filter(|one| one.is_named_in(text, &all)).cloned()))
    });
}

#[test]
fn a_dose_is_known_by_its_medicine() {
    let all = introduced("our daughter is Mia");
    for (dose, words, wanted) in [
        ("gave Mia 5 ml of Calpol", "calpol", true),
        ("gave Mia 5 ml of Calpol", "paracetamol", true),
        ("gave Mia 5 ml of Calpol", "Mia had Calpol", true),
        ("gave Mia 5 ml of Calpol", "medicine", true),
        ("gave Mia 5 ml of Calpol", "gave Mia 5 ml of Nurofen", false),
        ("gave Mia Calpol syrup", "gave Mia Nurofen syrup", false),
        ("gave Mia 5 ml of Zorbex", "Mia had 2.5 ml of zorbex", true),
        ("gave Mia 5 ml of Zorbex", "gave Mia 5 ml of Blatol", false),
        ("дала Маше 5 мл нурофена", "ибупрофен", true),
        ("дала Маше амоксиклав", "антибиотик", true),
        ("дала Маше амоксиклав", "сумамед", false),
        ("закапала Маше капли", "сироп", false),
    ] {
        assert_eq!(is_dose_of(dose, words, &all), wanted, "{dose}: {words}");
    }
}

#[test]
fn just_us_counts_only_at_either_end() {
    let table = "
        just us: the presents are in the loft -> the presents are in the loft
        Just us remember the code is 12 -> remember the code is 12
        schedule date night on Friday at 8pm just us -> schedule date night on Friday at 8pm
        add task book the hotel (just for the two of us) -> add task book the hotel
        keep this between us: the key is in the shed -> the key is in the shed
        just between Tom and me, we move in May -> we move in May
        только для нас: подарки на антресоли -> подарки на антресоли
        запиши ужин в пятницу только нам двоим -> запиши ужин в пятницу
        между нами, заначка в шкафу -> -
        между нами, ключ в сарае -> ключ в сарае
        только для нас с Димой: ключ в сарае -> ключ в сарае
        between us, I want to leave -> -
        just between you and me, it is late -> -
        just between mum and me: it is late -> -
        dinner just us and the Smiths -> -
        just us and the kids on Friday -> -
        tonight it's just us -> -
        split the bill between us -> -
        между нами всё кончено -> -
        just us -> -";
    check(table, |text| for_partners(text).unwrap_or_default().to_owned());
    assert_eq!(named_as_partner("we move in May, just between me and Tom"), Some("Tom"));
}

#[test]
fn fuzz_an_answer_is_kept_only_as_what_reads_again() {
    let samples = INTRODUCTIONS.lines().filter_map(|line| Some(line.split_once(" -> ")?.0));
    fuzzer::Fuzzer::text(samples).slow(2).run(|text| {
        assert!(for_partners(text).is_none_or(|rest| text.contains(rest)));
        let sentence = as_introduction(text);
        assert!(sentence.as_ref().is_none_or(|sentence| !introduced(sentence).is_empty()));
        sentence.is_some()
    });
}
