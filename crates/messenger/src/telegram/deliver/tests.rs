//! Pictures on their way from the outbox to the Telegram stand-in.

use std::sync::Arc;

use db::{Clock, Db, testing::TestDatabase};
use people::{Audience, admission};
use testkit::telegram::{self as stand_in, Fault, Sent, User};

use super::*;
use crate::{
    Transport,
    outbox::{Button, Envelope, Outcome},
};

struct Rig {
    service: stand_in::Telegram,
    ann: User,
    bot: Telegram,
    db: Db,
    audience: Audience,
    _database: TestDatabase,
}

impl Rig {
    async fn new() -> Self {
        let now = "2027-03-02T09:00:00Z".parse().unwrap();
        let service = stand_in::Telegram::start(Arc::new(move || now)).await;
        let ann = service.user(7, "Ann", "en");
        ann.say("/start");
        let bot = Telegram::new(&config::Telegram {
            token: service.token().into(),
            bot_id: 1,
            api_url: service.url().parse().unwrap(),
            api_dir: None,
            proxy: None,
            webhook: None,
            flood_limits: false,
        })
        .unwrap();
        let database = TestDatabase::create().await;
        let db = Db::new(database.pool().await, Clock::manual(now));
        let mut tx = db.begin().await.unwrap();
        let audience = admission::terminal_user(&mut tx, Some(ChatId(7))).await.unwrap();
        tx.commit().await.unwrap();
        Self { service, ann, bot, db, audience, _database: database }
    }

    /// Queues and delivers the message, and returns what Ann sees.
    async fn send_all(&self, message: Outgoing) -> Vec<Sent> {
        let (mut tx, transport) = (self.db.begin().await.unwrap(), Transport::Telegram);
        let envelope = Envelope { transport, not_before: tx.now(), answers: None };
        outbox::queue(&mut tx, &self.audience, &envelope, &message).await.unwrap();
        while let Some(due) = outbox::next(&mut tx, self.audience.space(), transport).await.unwrap()
        {
            let id = self.bot.deliver(ChatId(7), due.part, None, None).await.unwrap();
            outbox::record(&mut tx, due.id, Outcome::Delivered, Some(id)).await.unwrap();
        }
        tx.commit().await.unwrap();
        self.ann.take_events()
    }

    async fn send(&self, message: Outgoing) -> Sent {
        let [sent] = self.send_all(message).await.try_into().unwrap();
        sent
    }

    fn content(&self, sent: &Sent) -> Vec<u8> {
        self.service.file(sent.file_id.as_ref().unwrap()).unwrap()
    }
}

/// As much of a PNG as the stand-in reads.
fn png(width: u32) -> Vec<u8> {
    [&b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"[..], &width.to_be_bytes(), &100_u32.to_be_bytes()].concat()
}

fn text(text: &str) -> Outgoing {
    Outgoing {
        text: Formatted::from_markdown(&Clean::new(text)),
        buttons: vec![vec![Button { label: Clean::new("Next"), data: "next".into() }]],
        ..Outgoing::default()
    }
}

fn picture(caption: &str, width: u32) -> Outgoing {
    Outgoing {
        picture: Some(Picture { name: "month.png".into(), png: png(width) }),
        ..text(caption)
    }
}

fn in_place_of(earlier: &Sent, message: Outgoing) -> Outgoing {
    Outgoing { replaces: Some(earlier.message_id), ..message }
}

#[tokio::test]
async fn a_picture_replaces_a_picture_and_a_text_comes_anew() {
    let rig = Rig::new().await;
    let march = rig.send(picture("**March**", 101)).await;
    assert_eq!((&*march.text, march.entities.len(), march.buttons.len()), ("March", 1, 1));
    assert!(march.is_picture && rig.content(&march) == png(101));

    let april = rig.send(in_place_of(&march, picture("April", 102))).await;
    assert_eq!(
        (april.message_id, &*april.text, april.buttons.len()),
        (march.message_id, "April", 1)
    );
    assert!(april.entities.is_empty() && rig.content(&april) == png(102));

    let list = rig.send(in_place_of(&april, text("As text"))).await;
    assert!(!list.edited && list.file_id.is_none());
    assert!(rig.send(in_place_of(&list, text("May as text"))).await.edited);
}

#[tokio::test]
async fn a_picture_replaces_a_text_or_else_comes_anew() {
    let rig = Rig::new().await;
    let list = rig.send(text("As text")).await;
    let refusal = "Bad Request: there is no media in the message to edit";
    rig.service.fail("editMessageMedia", Fault::Error(400, refusal.into()));
    for is_edited in [false, true] {
        let month = rig.send(in_place_of(&list, picture("March", 100))).await;
        assert_eq!((month.edited, month.is_picture, &*month.text), (is_edited, true, "March"));
    }
}

#[tokio::test]
async fn neither_a_picture_nor_its_words_are_lost() {
    let rig = Rig::new().await;
    let bare = rig.send(picture("", 100)).await;
    assert!(bare.is_picture && bare.buttons.len() == 1);

    let kinds = |all: Vec<Sent>| -> Vec<_> {
        all.iter()
            .map(|sent| (sent.is_picture, sent.file_id.is_some(), sent.buttons.len()))
            .collect()
    };
    let long = rig.send_all(picture(&"word ".repeat(300), 100)).await;
    assert_eq!(kinds(long), [(true, true, 0), (false, false, 1)]);

    let attachment = Some(Attachment { name: "a.ics".into(), content: "BEGIN".into() });
    let both = rig.send_all(Outgoing { attachment, ..picture("March", 100) }).await;
    assert_eq!(kinds(both), [(true, true, 0), (false, true, 1)]);

    assert!(rig.send(Outgoing { thread: Some(9), ..picture("Topic gone", 100) }).await.is_picture);
    assert_eq!(kinds(rig.send_all(picture("Too wide", 2001)).await), [(false, false, 1)]);
}

#[tokio::test]
async fn forgetting_takes_back_an_unsent_picture() {
    let rig = Rig::new().await;
    let mut tx = rig.db.begin().await.unwrap();
    let envelope = Envelope { transport: Transport::Telegram, not_before: tx.now(), answers: None };
    outbox::queue(&mut tx, &rig.audience, &envelope, &picture("March", 100)).await.unwrap();
    outbox::withdraw_mentioning(&mut tx, &rig.audience, &["dentist".into()]).await.unwrap();
    assert!(!outbox::has_due(&mut tx, &rig.audience).await.unwrap());
}
