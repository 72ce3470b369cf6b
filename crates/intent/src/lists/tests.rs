use crate::{Scene, shopping};

fn scene() -> Scene<'static> {
    let now = "2027-01-13T10:00:00Z".parse().unwrap();
    Scene::blank(when::Moment { now, zone: when::Zone::UTC })
}

fn is_read(text: &str, scene: &Scene) -> bool {
    !super::read(text, scene).is_empty() || !shopping::read(text, scene).is_empty()
}

#[test]
fn other_talk_is_left_to_other_rules() {
    let talk = include_str!("other_talk.txt").lines().filter(|line| !line.starts_with('#'));
    assert_eq!(Vec::from_iter(talk.filter(|text| is_read(text, &scene()))), [""; 0]);
}

#[test]
fn fuzz_any_text_is_read_without_a_panic() {
    let samples = [
        "please add \"Up, up\" and socks to our new to-watch list for the trip, thanks",
        "is milk on my list of things to buy? if not add it",
        "rename the list called Party to food",
        "добавь в общий список вещей в поездку «Дача»: сыр, только не российский",
        "купи в аптеке не кефир, а ряженку",
        "we're out of eggs so put them on the groceries",
    ];
    fuzzer::Fuzzer::text(samples).slow(4).run(|text| {
        super::name_in(text);
        is_read(text, &Scene { follows_list: text.len() % 2 == 0, ..scene() })
    });
}
