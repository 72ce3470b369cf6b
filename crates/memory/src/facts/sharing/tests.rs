use people::{ChatId, SpaceId};
use sanitize::Clean;

use super::*;

/// A line of `cases.txt`.
struct Case {
    kind: &'static str,
    text: String,
    /// The marked words, and whether each is shared.
    things: Vec<(&'static str, bool)>,
}

fn cases() -> Vec<Case> {
    let (mut kind, mut all) = ("", Vec::new());
    for line in include_str!("cases.txt").lines() {
        kind = line.strip_prefix("== ").unwrap_or(kind);
        let marked = line
            .match_indices(['[', '{'])
            .map(|(at, mark)| (line[at + 1..].split([']', '}']).next().unwrap(), mark == "["));
        let (text, things) = (line.replace(['[', ']', '{', '}'], ""), Vec::from_iter(marked));
        all.extend((!things.is_empty() && !line.starts_with('#')).then_some(Case {
            kind,
            text,
            things,
        }));
    }
    all
}

fn said(text: &str) -> Message<'_> {
    static ANNA: std::sync::LazyLock<[Person; 1]> = std::sync::LazyLock::new(|| {
        [Person { id: SpaceId(1), chat: SpaceId(2), user_id: ChatId(3), name: Clean::new("Anna") }]
    });
    static DEPENDANTS: std::sync::LazyLock<Vec<Dependant>> = std::sync::LazyLock::new(|| {
        introduced("у нас дочка Zara, сын Гриша, дочка Варя, дочка Anna, собака Biscuit, кот Пушок")
    });
    Message { text, others: &*ANNA, dependants: &DEPENDANTS, in_group: false }
}

fn are_shared(kind: &str, things: &[&str], text: &str) -> Vec<bool> {
    let verdicts = match kind {
        "facts" => vec![fact(things[0], said(text))],
        "events" => vec![event(things[0], &[], said(text))],
        _ => purchases(things, said(text), &[]),
    };
    verdicts.into_iter().map(|verdict| verdict == Verdict::Shared).collect()
}

#[test]
fn each_message_goes_where_the_table_says() {
    let is_wrong = |case: &Case| {
        let (things, wanted): (Vec<_>, Vec<_>) = case.things.iter().copied().unzip();
        are_shared(case.kind, &things, &case.text) != wanted
    };
    let wrong: Vec<_> = cases().into_iter().filter(is_wrong).map(|case| case.text).collect();
    assert_eq!(wrong, [""; 0]);
}

/// The shared things of the table that the person didn't ask to have shared.
fn everyday_things() -> Vec<(&'static str, &'static str)> {
    let shared = cases().into_iter().flat_map(|case| {
        case.things
            .into_iter()
            .filter(|(_, is_shared)| *is_shared)
            .map(move |(thing, _)| (case.kind, thing))
    });
    shared
        .filter(|(kind, thing)| !thing.ends_with("for us") && are_shared(kind, &[thing], thing)[0])
        .collect()
}

#[test]
fn one_unknown_word_anywhere_keeps_an_everyday_thing_personal() {
    let things = everyday_things();
    assert!(things.len() > 100, "{}", things.len());
    for (kind, thing) in things {
        let words: Vec<_> = thing.split(' ').collect();
        for at in 0..=words.len() {
            let longer = [&words[..at], &["zorblat"], &words[at..]].concat().join(" ");
            assert_eq!(are_shared(kind, &[&longer], &longer), [false], "{longer}");
        }
    }
}

#[test]
fn what_the_person_did_not_say_is_never_shared() {
    for (kind, thing) in everyday_things() {
        for text in ["", "sort things out"] {
            assert_eq!(are_shared(kind, &[thing], text), [false], "{thing}");
        }
    }
    for (kind, reworded, text) in [
        ("facts", "our dog is Max", "the dog's name is Max"),
        ("events", "family dinner", "dinner on Friday at 7"),
        ("events", "HIV jab", "put the jab on our calendar for Friday at 7"),
        ("events", "MRI scan", "put the scan on our calendar for Friday at 7"),
        ("purchases", "IUD kit", "add the kit to the shopping list"),
    ] {
        assert_eq!(are_shared(kind, &[reworded], text), [false], "{reworded}");
    }
}

#[test]
fn a_child_s_birthday_is_shared_under_a_title_made_for_it() {
    for (title, text, wanted) in [
        ("my son's birthday", "my son was born on 2 June 2019", Verdict::Shared),
        ("our daughter's birthday", "our daughter turns 8 on 5 May", Verdict::Shared),
        ("день рождения сына", "у сына др 3 мая, ему будет 8", Verdict::Shared),
        ("Tom's birthday", "Tom turns 40 on 5 May", Verdict::NoGround),
        ("my son's birthday", "schedule my son on 2 June", Verdict::NoGround),
    ] {
        assert_eq!(event(title, &[], said(text)), wanted, "{text}");
    }
}

#[test]
fn only_a_place_or_a_person_comes_along_with_an_everyday_event() {
    let lesson = "son's swimming";
    for (title, detail, words, wanted) in [
        (lesson, "12 High Street", "at 12 High Street", Verdict::Shared),
        (lesson, "Tom", ", Tom is taking him", Verdict::Shared),
        ("танцы у дочки", "бабушка", ", отведёт бабушка", Verdict::Shared),
        (lesson, "ask about his rash", ", note: ask about his rash", Verdict::NoGround),
        (lesson, "12 High Street", "", Verdict::NoGround),
        ("MOT for us", "bring the logbook", ", bring the logbook", Verdict::Shared),
        ("MOT for us", "bring the logbook", "", Verdict::NoGround),
        ("dentist", "ask for us", ", note: ask for us", Verdict::NoGround),
    ] {
        let text = format!("schedule {title} on Friday at 5pm {words}");
        assert_eq!(event(title, &[detail], said(&text)), wanted, "{text}");
    }
}

#[test]
fn what_was_on_the_list_is_shared_again_in_any_amount_or_case() {
    let listed = ["2 jars of gochujang", "кимчи острую", "flowers", "2"];
    for (name, wanted) in [
        ("Gochujang", Verdict::Shared),
        ("банку острой кимчи", Verdict::Shared),
        ("gochujang antidote", Verdict::NoGround),
        ("3", Verdict::NoGround),
        ("flowers", Verdict::Vetoed),
    ] {
        assert_eq!(purchases(&[name], said(name), &listed), [wanted], "{name}");
    }
}

#[test]
fn speaking_in_the_group_is_saying_so_and_delicate_words_still_veto() {
    let whose = |text| {
        let message = Message { in_group: true, ..said(text) };
        [fact(text, message), event(text, &[], message), purchases(&[text], message, &[])[0]]
    };
    assert_eq!(whose("new gutters"), [Verdict::Shared; 3]);
    assert_eq!(whose("surprise for the twins"), [Verdict::Vetoed; 3]);
}

#[test]
fn fuzz_nothing_with_a_secret_beside_it_is_shared() {
    let mut samples = cases();
    samples.retain(|case| case.things.iter().any(|(_, is_shared)| *is_shared));
    fuzzer::Fuzzer::text(samples.iter().step_by(5).map(|case| case.text.as_str())).slow(2).run(
        |text| {
            let secret = format!("{text} surprise");
            let kinds = ["facts", "events", "purchases"];
            assert!(kinds.iter().all(|kind| are_shared(kind, &[text], &secret) == [false]));
            kinds.iter().any(|kind| are_shared(kind, &[text], text)[0])
        },
    );
}
