//! The cases are model-written and model-labelled.

use super::*;
use crate::facts::sharing::{Message, Verdict, purchases};

fn is_shared(name: &str, text: &str) -> bool {
    let message = Message { text, others: &[], dependants: &[], in_group: false };
    purchases(&[name], message, &[]) == [Verdict::Shared]
}

/// Each case is `input > wanted`.
fn check(cases: &[&str], read: impl Fn(&str) -> String) {
    let pairs = cases.iter().map(|case| case.split_once(" > ").unwrap_or((case, case)));
    let wrong = pairs.filter(|(text, wanted)| read(text) != *wanted);
    assert_eq!(Vec::from_iter(wrong.map(|(text, _)| format!("{text} > {}", read(text)))), [""; 0]);
}

#[test]
fn a_run_of_goods_is_parted_and_a_compound_is_not() {
    let cases = [
        "milk eggs bread > milk; eggs; bread",
        "oat milk orange juice chicken stock > oat milk; orange juice; chicken stock",
        "2 pints of milk 6 eggs brown bread > 2 pints of milk; 6 eggs; brown bread",
        "apples juice > apples; juice",
        "mac and cheese",
        "a loaf of bread",
        "cherry tomatoes",
        "peanut butter",
        "tuna in olive oil",
        "gaviscon milk eggs",
        "хлеб молоко > хлеб; молоко",
        "молоко овсяное хлеб белый > молоко овсяное; хлеб белый",
        "молоко белый хлеб > молоко; белый хлеб",
        "картошка 2 кг молоко 1 л > картошка 2 кг; молоко 1 л",
        "молоко 3,2% яйца > молоко 3,2%; яйца",
        "корм для попугая хлеб > корм для попугая; хлеб",
        "зелёные яблоки",
        "филе индейки",
        "сыр моцарелла",
        "булочки с маком",
    ];
    check(&cases, |run| parted(run).join("; "));
}

#[test]
fn russian_goods_are_named_in_the_nominative_and_stay_shared() {
    let cases = [
        "гречку > гречка",
        "Молока > Молоко",
        "мёда > мёд",
        "яиц > яйца",
        "огурцов > огурцы",
        "лимонов > лимоны",
        "бананов > бананы",
        "сосисок > сосиски",
        "батареек > батарейки",
        "грушу > груша",
        "воды > вода",
        "чаю > чай",
        "соли > соль",
        "мороженого > мороженое",
        "туалетную бумагу > туалетная бумага",
        "зелёного чая > зелёный чай",
        "колбасы докторской > колбаса докторская",
        "свежих огурцов > свежие огурцы",
        "красную фасоль > красная фасоль",
        "пачку сливочного масла > пачка сливочного масла",
        "сметану (только не жирную) > сметана (только не жирную)",
        "2 литра молока",
        "банан",
        "булки",
        "печенье",
        "корм для кота",
    ];
    check(&cases, nominative);
    for (typed, listed) in cases.iter().filter_map(|case| case.split_once(" > ")) {
        assert!(is_shared(listed, &format!("купи {typed}")), "{listed}");
    }
    assert_eq!(nominative("дрель ударную"), "дрель ударную");
}

#[test]
fn goods_with_a_plain_note_are_everyday_goods() {
    assert!(is_shared("сыр (только не российский)", "купи сыр, только не российский"));
    assert!(is_shared("milk (not the skimmed one)", "buy milk, not the skimmed one"));
    assert!(is_shared("mac and cheese", "buy mac and cheese"));
    assert!(!is_shared("milk (not for my ulcer)", "buy milk, not for my ulcer"));
}

#[test]
fn the_same_goods_merge_and_the_later_amount_counts() {
    let cases = [
        "limes + 3 limes > 3 limes",
        "3 limes + Lime > 3 limes",
        "2 limes + 3 limes > 3 limes",
        "2 limes + 3 more limes > 5 limes",
        "milk (not skimmed) + 2 pints of milk > 2 pints of milk (not skimmed)",
        "молоко + 2 л молока > 2 л молока",
        "яйца + десяток яиц > десяток яиц",
        "сыр + сыр (не российский) > сыр (не российский)",
        "milk + oat milk > -",
        "молоко 1% + молоко 3,2% > -",
        "печень + печенье > -",
        "nappies size 4 + nappies size 5 > -",
        "Paddington 2 + Paddington 3 > -",
    ];
    check(&cases, |pair| {
        let (old, new) = pair.split_once(" + ").unwrap();
        merged(old, new).map_or("-".to_owned(), |name| name.into_string())
    });
}

#[test]
fn goods_are_found_in_their_aisle() {
    let cases = [
        "3 limes > Produce",
        "chicken stock > Cupboard",
        "orange juice > SnacksAndDrinks",
        "frozen berries > Frozen",
        "tinned tomatoes > Cupboard",
        "loo roll > Household",
        "a drill > Other",
        "2 л молока > Dairy",
        "булочки с маком > Bakery",
        "печенье > SnacksAndDrinks",
        "масло подсолнечное > Cupboard",
        "зубная паста > Toiletries",
        "корм для кота > ChildrenAndPets",
    ];
    check(&cases, |entry| format!("{:?}", aisle(entry)));
}

#[test]
fn fuzz_parting_loses_no_word_and_an_entry_merges_with_itself() {
    let samples = ["2 pints of milk eggs (not small)", "зелёного чая корм для кота молока 3,2%"];
    fuzzer::Fuzzer::text(samples).slow(4).run(|text| {
        let names = parted(text);
        assert!(names.join(" ").split_whitespace().eq(text.split_whitespace()));
        assert_eq!(nominative(text).split_whitespace().count(), text.split_whitespace().count());
        assert!(merged(text, text).is_some());
        names.len() > 1
    });
}
