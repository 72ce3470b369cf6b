use chrono::DateTime;
use people::{ChatId, Person, SpaceId};
use sanitize::Clean;

use super::*;

const CASES: &str = include_str!("cases.txt");

fn moment() -> Moment {
    let now = DateTime::parse_from_rfc3339("2026-12-29T10:30:00Z").unwrap().to_utc();
    Moment { now, zone: "Europe/London".parse().unwrap() }
}

/// From "Tom, Jake; us = Tom; wife = Anna; mum = none; our son is Leo".
fn family(description: &str) -> Family {
    let mut parts = description.split("; ");
    let names = parts.next().unwrap_or_default();
    let person = |(name, id)| Person {
        id: SpaceId(id),
        chat: SpaceId(id),
        user_id: ChatId(id),
        name: Clean::new(name),
    };
    let others = names.split(", ").zip(1..).map(person).collect();
    let mut family = Family {
        me: SpaceId(0),
        others,
        us: None,
        in_group: false,
        relations: Default::default(),
        dependants: Vec::new(),
    };
    for part in parts {
        match part.split_once(" = ") {
            Some(("us", us)) => family.us = family.listed(us).map(|us| family.with_me(&us)),
            Some((word, name)) => {
                family.relations.insert(Kin::of_word(word).unwrap().0, family.called(name));
            }
            None => family.dependants.extend(memory::facts::household::introduced(part)),
        }
    }
    family
}

fn names(members: &Members, family: &Family) -> String {
    let name = |id: &SpaceId| {
        family.others.iter().find(|other| other.id == *id).map_or("me", |other| other.name.as_str())
    };
    members.iter().map(name).collect::<Vec<_>>().join("+")
}

fn outcome(whom: &Whom, family: &Family) -> String {
    let list = |choices: &[Members]| {
        choices.iter().map(|members| names(members, family)).collect::<Vec<_>>().join(", ")
    };
    match whom {
        Whom::Relation(kin, choices) => format!("{kin:?}? {}", list(choices)),
        Whom::Me => "own".to_owned(),
        Whom::Sure(members) => names(members, family),
        Whom::OneOf(choices) => format!("? {}", list(choices)),
        Whom::Us(choices) => format!("us? {}", list(choices)),
    }
}

#[test]
fn each_message_reminds_those_whom_the_table_says() {
    let (mut members, mut wrong) = ("", Vec::new());
    for line in CASES.lines().filter(|line| !line.starts_with('#')) {
        members = line.strip_prefix("== ").unwrap_or(members);
        let Some((text, wanted)) = line.split_once(" -> ") else { continue };
        let family = family(members);
        let (whom, reading) = match read(text, &family, moment()) {
            Some(Address { whom, wording }) => {
                let reading = wording.read(moment(), whom == Whom::Me);
                (whom, reading)
            }
            None => (Whom::Me, when::read(text, moment())),
        };
        let mut got = outcome(&whom, &family);
        if wanted.contains(" : ") {
            got = format!("{got} : {}", reading.subject());
        }
        wrong.extend((got != wanted).then(|| format!("{line}, but got {got}")));
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_models_addressee_needs_a_verb_that_addresses_them() {
    let family = family("Anna, Tom");
    let is_sure = |text| {
        addressed_in(text, &family, moment()).iter().any(|whom| matches!(whom, Whom::Sure(_)))
    };
    for text in [
        "could you get Anna to pick up the parcel at six",
        "nudge Anna about the bins tonight",
        "tell everyone at 7 that dinner is ready",
        "let Anna know at five that we are leaving",
        "пусть Аня заберёт посылку в шесть",
        "передай Ане в пять, что пора выходить",
    ] {
        assert!(is_sure(text), "{text}");
    }
    for text in [
        "I must talk to Anna about the parcel at six",
        "I must tell Anna that I quit",
        "should I ask Anna to move out?",
        "ask Anna about the overdraft at six",
        "remind Anna's mum about lunch at one",
        "get Anna a present at six",
        "get Anna at six from the station",
        "get Anna to the station at six",
        "don't tell Anna to come at six",
        "nudge us about the mortgage tonight",
        "надо в шесть обсудить с Аней посылку",
        "не передай Ане, что я ушла",
    ] {
        assert!(!is_sure(text), "{text}");
    }
}

#[test]
fn a_typed_answer_is_only_names() {
    let family = family("Anna, Tom, Дмитрий");
    for (text, wanted) in [
        ("only me", Some("me")),
        ("только мне", Some("me")),
        ("Tom", Some("Tom")),
        ("me and anna", Some("me+Anna")),
        ("Tom, Диме", Some("Tom+Дмитрий")),
        ("everyone", Some("me+Anna+Tom+Дмитрий")),
        ("всем, кроме Ани", Some("me+Tom+Дмитрий")),
        ("Tom is late", None),
        ("all good", None),
        ("my wife", None),
        ("mum", None),
        ("us", None),
        ("", None),
    ] {
        let got = family.listed(text).map(|members| names(&members, &family));
        assert_eq!(got.as_deref(), wanted, "{text}");
    }
}

#[test]
fn a_typed_answer_may_name_a_known_relation() {
    let family = family("Anna, Tom; жена = Anna; son = Tom; mum = none");
    for (text, wanted) in
        [("my wife", Some("Anna")), ("мне и сыну", Some("me+Tom")), ("mum", None), ("dad", None)]
    {
        let got = family.listed(text).map(|members| names(&members, &family));
        assert_eq!(got.as_deref(), wanted, "{text}");
    }
}

#[test]
fn in_a_group_us_and_everyone_are_the_group() {
    let family = Family { in_group: true, ..family("Anna, Tom") };
    for text in ["remind us to leave at 8am", "напомни всем в 20:00 про билеты"]
    {
        assert!(read(text, &family, moment()).is_none(), "{text}");
    }
}

#[test]
fn fuzz_only_members_are_ever_addressed() {
    let family = family("Tom, Anna, Дмитрий");
    let samples = CASES.lines().filter_map(|line| Some(line.split_once(" -> ")?.0));
    fuzzer::Fuzzer::text(samples.step_by(5)).slow(2).run(|text| {
        let sure =
            addressed_in(text, &family, moment()).into_iter().filter_map(|whom| match whom {
                Whom::Sure(members) => Some(members),
                _ => None,
            });
        let sure: Vec<_> = sure.chain(family.listed(text)).collect();
        assert!(sure.iter().all(|one| !one.is_empty() && one.is_subset(&family.everyone())));
        !sure.is_empty()
    });
}
