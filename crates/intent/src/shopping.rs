//! Requests about the shopping list.

use agenda::{items::Kind, shopping::MAX_NAME_CHARS};
use sanitize::Clean;
use words::Words;

use crate::{
    Goods, Intent, ItemWords, ListOrder, Scene, WhichList,
    accounting::{Account, judge, points_elsewhere},
    commands::without_courtesy,
    lexicon::*,
    rules::Found,
};

/// More words than this are a sentence about buying.
const MAX_WORDS_IN_NAME: usize = 7;
const MAX_WORDS_IN_HINTED_NAME: usize = 3;

pub(crate) fn read(message: &str, scene: &Scene) -> Vec<Found> {
    Vec::from_iter(request(message, scene))
}

fn request(message: &str, scene: &Scene) -> Option<Found> {
    let text = request_in(message)?;
    // "Got it" and "I got home" open the same way.
    if let Some(goods) = BOUGHT.after(text) {
        return Some(Found::tentative(Intent::List(
            WhichList::Unsaid,
            ListOrder::Tick(goods_in(goods)?),
        )));
    }
    if let Some(rest) = CROSSING_OUT.after(text) {
        let goods = FROM_THE_SHOPPING_LIST.before(rest).or(FROM_THE_LIST.before(rest));
        return Some(Found::tentative(Intent::List(
            WhichList::Unsaid,
            ListOrder::Tick(goods_in(goods.unwrap_or(rest))?),
        )));
    }
    if CLEARING.is(text) {
        return Some(Found::sure(Intent::List(
            WhichList::Shopping,
            ListOrder::Remove(Goods::AllBut(Vec::new())),
        )));
    }
    let removed = TAKE_OFF.after(text).and_then(|rest| {
        let by_name = FROM_THE_LIST.before(rest).or(FROM_THE_LIST.after(rest));
        let by_name = by_name.filter(|goods| !Words::of(goods).contain(EVERYTHING));
        FROM_THE_SHOPPING_LIST.before(rest).or(by_name)
    });
    match removed {
        Some(goods) => Some(Found::tentative(Intent::List(
            WhichList::Unsaid,
            ListOrder::Remove(goods_in(goods)?),
        ))),
        None => addition(text, scene).map(Found::sure),
    }
}

/// The message without its courtesy and its reason. `None` for a question or a figure of speech.
fn request_in(message: &str) -> Option<&str> {
    let text = PLEASE.skip(message).trim_end_matches(['.', '!']);
    let text = match CAN_YOU.after(text) {
        Some(asked) if Words::of(asked).contain(SHOPPING_LIST) => without_courtesy(asked),
        _ => text,
    };
    let text = THANKS
        .before(text)
        .or(PLEASE.before(text))
        .map_or(text, |rest| rest.trim_end_matches(['.', '!']));
    (!text.ends_with('?') && !Words::of(text).contain(NO_LIST)).then(|| before_reason(text))
}

fn before_reason(text: &str) -> &str {
    let after_comma = REASON_AFTER_COMMA.splits(text).find(|(head, _)| head.ends_with(','));
    let heads = REASON.splits(text).next().into_iter().chain(after_comma).map(|(head, _)| head);
    heads.min_by_key(|head| head.len()).map_or(text, |head| head.trim_end_matches(','))
}

fn addition(text: &str, scene: &Scene) -> Option<Intent> {
    let more = ALSO.after(text);
    let text = more.unwrap_or(text);
    let hinted = || {
        let goods = HINTING.after(text).or(more.filter(|_| scene.follows_addition));
        goods.filter(|goods| !scene.has_model && are_plainly_goods(goods))
    };
    let listed = ADD.after(text).and_then(|rest| TO_THE_LIST.before(rest));
    let goods = listed.or_else(|| BUYING_GOODS.after(text)).or_else(hinted)?;
    let names = split(goods);
    (!names.is_empty() && are_no_longer(&names, MAX_WORDS_IN_NAME)).then_some(())?;
    // By itself, "sun cream" would open with a day.
    let has_a_day = listed.is_none()
        && [text, goods].iter().all(|words| when::find_due(words, scene.moment).is_ok());
    let dated = has_a_day.then(|| ItemWords::read(Kind::Task, goods, scene.moment));
    Some(Intent::Buy { names, dated })
}

fn are_plainly_goods(goods: &str) -> bool {
    !Words::of(goods).contain(NO_GOODS)
        && !goods.contains(':')
        && !when::mentions_time(goods)
        && are_no_longer(&split(goods), MAX_WORDS_IN_HINTED_NAME)
}

fn are_no_longer(names: &[Clean], max_words: usize) -> bool {
    names.iter().all(|name| name.split_whitespace().count() <= max_words)
}

fn goods_in(words: &str) -> Option<Goods> {
    match EVERYTHING_BUT.after(words) {
        Some(rest) => Some(split(rest)).filter(|names| !names.is_empty()).map(Goods::AllBut),
        None if EVERYTHING.is(words) => Some(Goods::AllBut(Vec::new())),
        None => Some(split(words)).filter(|names| !names.is_empty()).map(Goods::Named),
    }
}

/// At commas, line ends and "and"; the commas of «2,5%» and «сок, который…» part nothing.
pub(crate) fn split(goods: &str) -> Vec<Clean> {
    let is_digit = |c: char| c.is_ascii_digit();
    let parts_names = |at: usize| {
        let (head, rest) = (&goods[..at], &goods[at + 1..]);
        !(head.ends_with(is_digit) && rest.starts_with(is_digit))
            && QUALIFYING.strip(rest).is_none()
    };
    let lines = goods
        .char_indices()
        .map(|(at, c)| if c == ';' || (c == ',' && parts_names(at)) { '\n' } else { c });
    let lines = String::from_iter(lines);
    let names = lines.lines().flat_map(|line| {
        let is_name = |word: &&str| !AMONG_GOODS.is(word) && !["-", "•", "*"].contains(word);
        let words = Vec::from_iter(line.split_whitespace().filter(is_name));
        let mut names = vec![Vec::new()];
        for (at, word) in words.iter().enumerate() {
            // «Йогурты Маше и Пете» is one thing.
            let sides = [at.wrapping_sub(1), at + 1].map(|side| words.get(side));
            let joins_people = || {
                sides
                    .iter()
                    .all(|side| side.is_some_and(|word| memory::is_usual_name_in_dative(word)))
            };
            match names.last_mut() {
                Some(name) if *word != "&" && (!BETWEEN_GOODS.is(word) || joins_people()) => {
                    name.push(*word)
                }
                _ => names.push(Vec::new()),
            }
        }
        names.into_iter().map(|name| name.join(" "))
    });
    names
        .filter(|name| name.contains(char::is_alphanumeric))
        .map(|name| Clean::new(name).truncated(MAX_NAME_CHARS))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_is_parted_as_people_write_it() {
        let cases: [(&str, &[&str]); 4] = [
            ("сок, который любит Миша, хлеб", &["сок, который любит Миша", "хлеб"]),
            ("молоко 2,5%, яйца и хлеб", &["молоко 2,5%", "яйца", "хлеб"]),
            ("some milk, eggs, and bread please", &["milk", "eggs", "bread"]),
            ("- сыр\r\n- чай; соль", &["сыр", "чай", "соль"]),
        ];
        for (text, names) in cases {
            assert_eq!(split(text), names, "{text}");
        }
    }

    #[test]
    fn fuzz_each_name_is_one_short_line() {
        let samples = [
            "молоко 2,5%, хлеб и ещё яйца в список, а то кончились",
            "- milk & eggs;\n• some tea to the list",
        ];
        fuzzer::Fuzzer::text(samples).run(|text| {
            let goods = before_reason(text);
            let goods = TO_THE_LIST.before(goods).unwrap_or(goods);
            assert!(text.starts_with(goods));
            let names = split(goods);
            assert!(
                names.iter().all(|name| (1..=MAX_NAME_CHARS).contains(&name.chars().count())
                    && !name.contains('\n'))
            );
            !names.is_empty()
        });
    }
}

pub(crate) fn account(intent: &Intent, words: &str) -> Account {
    match intent {
        Intent::Buy { names, .. } => of_goods(names, words),
        Intent::List(_, ListOrder::Tick(Goods::Named(names))) => {
            judge(false, !names.iter().all(is_name_of_goods))
        }
        _ => Account::Whole,
    }
}

fn of_goods(names: &[Clean], text: &str) -> Account {
    let words = Words::of(text);
    let is_lacking = names.iter().any(|name| points_elsewhere(name) || !is_name_of_goods(name))
        || words.contain(MUSING)
        || names.iter().all(|name| memory::is_usual_name_in_dative(name) && !name.contains(' '));
    judge(is_lacking, words.contain(TO_BE_WORKED_OUT))
}

fn is_name_of_goods(name: &Clean) -> bool {
    let words = Words::of(name);
    ![ERRAND, SENTENCE, NOT].into_iter().any(|openings| openings.strip(name).is_some())
        && !words.contain(NO_NAME_OF_GOODS)
}
