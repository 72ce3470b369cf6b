//! Search by words, and the signals around them.

use super::*;

#[tokio::test]
async fn words_are_found_at_once_however_they_are_written() {
    let chat = Chat::start("off").await;
    let cases = [
        ("Встречи с ВРАЧОМ по средам", "встреча|врачи|Врач?"),
        ("Купили ёлку", "елка|ЁЛКИ|е\u{308}лка"),
        ("Свекла в погребе", "свёкла|све\u{301}кла"),
        ("The meetings were moved", "MEETING|moving"),
        ("Bring tea/coffee to <Room42>", "coffee|room42"),
        ("I bought skis", "what did I buy"),
        ("У дочки ветрянка", "дочь"),
        ("Found a mentor", "mentorship"),
        ("Екатерина переехала", "Екатирина|екатрина|Екатериной"),
        ("Lunch with John", "Jonh|jonh's"),
        ("Иван звонил", "Ивану"),
    ];
    chat.say(&cases.map(|(text, _)| text)).await;
    for (text, questions) in cases {
        for question in questions.split('|') {
            assert_eq!(chat.find(question).await, [text], "{question}");
        }
    }
    assert_eq!(chat.count("jobs").await, 0, "nothing is queued without an embedder");
}

#[tokio::test]
async fn any_word_is_enough_and_a_rare_one_weighs_more() {
    let chat = Chat::start("off").await;
    chat.say(&["ordered saffron", "ordered milk", "spilled milk", "boiled milk"]).await;
    let found = chat.find("milk saffron unicorn").await;
    assert_eq!(found, ["ordered saffron", "boiled milk", "spilled milk", "ordered milk"]);
}

#[tokio::test]
async fn two_common_words_find_the_old_message_that_has_both() {
    let chat = Chat::start("off").await;
    chat.say(&["chess at school"]).await;
    chat.say(&["chess", "school"].repeat(110)).await;
    assert_eq!(chat.find("school chess").await[0], "chess at school");
}

#[tokio::test]
async fn small_talk_and_strangers_recall_nothing() {
    let chat = Chat::start(MODEL).await;
    chat.say(&["hi, thanks a lot", "Привет! Спасибо", "what is it", "we sold the house"]).await;
    chat.work().await;
    for question in ["hi", "Thanks a lot!", "спасибо", "what is it?", "", "'; --", "horse"] {
        assert_eq!(chat.find(question).await, NOTHING, "{question}");
    }
}

#[tokio::test]
async fn the_question_itself_and_what_follows_are_left_out() {
    let chat = Chat::start(MODEL).await;
    chat.say(&["Caroline lives in Oslo"]).await;
    let asked = chat.log(&Clean::new("where is carolnie"), |_| {}).await;
    chat.say(&["Caroline called"]).await;
    chat.work().await;
    let hits = chat.hits("where is carolnie", asked).await;
    assert_eq!(Vec::from_iter(hits.iter().map(|hit| &hit.text)), ["Caroline lives in Oslo"]);
}

#[tokio::test]
async fn commands_and_echoes_are_logged_but_never_found() {
    let chat = Chat::start("off").await;
    chat.say(&["/search passport", " /forget passport"]).await;
    chat.log(&Clean::new("Found: passport"), |message| message.searchable = false).await;
    chat.say(&["my passport is in the safe"]).await;
    assert_eq!(chat.find("passport").await, ["my passport is in the safe"]);
    assert_eq!(chat.count("chat_messages").await, 4);
}

#[tokio::test]
async fn notes_and_facts_are_found_replaced_and_removed() {
    let chat = Chat::start("off").await;
    let said = chat.log(&Clean::new("moving to Perm"), |_| {}).await.unwrap();
    chat.index(Source::DayNote(1), "Packed for Perm").await;
    let fact = chat.fact("Lives in Perm").await;
    let hits = chat.hits("perm", None).await;
    let sources: Vec<_> = hits.iter().map(|hit| (hit.source, hit.message.is_some())).collect();
    assert_eq!(
        sources,
        [(fact, false), (Source::DayNote(1), false), (Source::Message(said), true)]
    );

    chat.index(fact, "Lives in Omsk").await;
    let (mut tx, _) = chat.begin().await;
    recall::remove(&mut tx, &chat.audience, Source::DayNote(1)).await.unwrap();
    tx.commit().await.unwrap();
    assert_eq!(chat.find("perm").await, ["moving to Perm"]);
    assert_eq!(chat.find("omsk").await, ["Lives in Omsk"]);
}

#[tokio::test]
async fn an_answer_comes_with_its_question() {
    let chat = Chat::start("off").await;
    chat.log(&Clean::new("Which dentist do you see?"), |message| message.role = Role::Assistant)
        .await;
    chat.say(&["Dr Weiss", "unrelated, hours later"]).await;
    let hits = chat.hits("dentist", None).await;
    let mut found: Vec<_> = hits.iter().map(|hit| (hit.text.as_str(), hit.is_neighbour)).collect();
    found.sort();
    assert_eq!(found, [("Dr Weiss", true), ("Which dentist do you see?", false)]);
}

#[tokio::test]
async fn a_named_speaker_comes_first() {
    let chat = Chat::start("off").await;
    for (name, text) in [("Марина", "купила велосипед"), ("Олег", "купил велосипед")]
    {
        let name = Clean::new(name);
        chat.log(&Clean::new(text), |message| message.speaker = Some(&name)).await;
        chat.db.clock().advance(TimeDelta::days(1));
    }
    assert_eq!(chat.find("велосипед Марины").await[0], "купила велосипед");
    assert_eq!(chat.find("велосипед Олега").await[0], "купил велосипед");
}

#[tokio::test]
async fn a_date_in_the_question_counts_and_age_does_not() {
    let chat = Chat::start("off").await;
    chat.say(&["ran the Riga marathon"]).await;
    chat.db.clock().advance(TimeDelta::days(200));
    chat.say(&["ran the Oslo marathon", "painted the fence"]).await;
    chat.db.clock().advance(TimeDelta::days(1));
    assert_eq!(chat.find("the marathon in March").await[0], "ran the Riga marathon");
    assert_eq!(chat.find("Riga marathon").await[0], "ran the Riga marathon");
    assert_eq!(chat.find("что было вчера?").await.len(), 2);
}

#[tokio::test]
async fn a_huge_text_is_indexed_and_asked() {
    let chat = Chat::start("off").await;
    let words: String = (0..1000).map(|n| format!("w{n} ")).collect();
    let text = format!("zebra {} {words}", "я".repeat(3000));
    chat.say(&[&text]).await;
    assert_eq!(chat.find("w999").await.len(), 1);
    assert_eq!(chat.find(&text).await.len(), 1);
}
