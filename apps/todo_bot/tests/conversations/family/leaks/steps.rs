//! What the people in the play do.

use chrono::TimeDelta;
use serde_json::json;
use testkit::{
    openai::{Kind, Reply},
    telegram::Sent,
};

use super::{PEOPLE, Play};
use crate::{
    calendar::{ics, send_file, subscriptions::Feed},
    family::{NEWS_WAIT, code},
};

impl Play<'_> {
    pub(super) async fn say(&mut self, id: i64, text: &str) -> Vec<(i64, Sent)> {
        self.person(id).say(text);
        self.inspect(id).await
    }

    async fn agree(&mut self, id: i64, question: &Sent) -> Vec<(i64, Sent)> {
        self.person(id).press(question.message_id, &question.buttons[0].label);
        self.inspect(id).await
    }

    pub(super) async fn join(&mut self, guest: i64, host: i64) {
        let invitation = self.say(host, "/family").await.remove(0).1;
        let question = self.say(guest, &format!("/start {}", code(&invitation))).await.remove(0).1;
        let mut questions = self.agree(guest, &question).await;
        questions.retain(|(chat, _)| *chat != guest);
        let (last, question) = questions.pop().unwrap();
        for (member, question) in questions {
            self.agree(member, &question).await;
        }
        let (old, new) = (self.truth.family_of[&guest], self.truth.family_of[&host]);
        let brought = self.truth.shared.remove(&old).unwrap_or_default();
        self.truth
            .shared
            .entry(new)
            .or_default()
            .extend(brought.into_iter().map(|(marker, _)| (marker, guest)));
        self.truth.family_of.insert(guest, new);
        self.agree(last, &question).await;
    }

    pub(super) async fn leave(&mut self, id: i64, fresh_family: usize) {
        let sure = self.say(id, "/family leave").await.remove(0).1;
        let old = self.truth.family_of.insert(id, fresh_family).unwrap();
        let own = self
            .truth
            .shared
            .entry(old)
            .or_default()
            .iter()
            .filter(|(_, author)| *author == id)
            .cloned()
            .collect();
        self.truth.shared.insert(fresh_family, own);
        self.agree(id, &sure).await;
    }

    async fn speak_in_group(&mut self) {
        let index = self.rng.usize(..self.rooms.len());
        let (group, outsider) =
            (self.rooms[index].group.clone(), self.rng.choice(PEOPLE).unwrap().0);
        let present = &mut self.rooms[index].members;
        if self.rng.u8(..3) == 0 && present.insert(outsider) {
            group.member(&self.person(outsider));
        }
        let speaker = *self.rng.choice(&self.rooms[index].members).unwrap();
        let marker = self.marker(group.id());
        self.truth.speakers.insert(marker.clone(), speaker);
        self.truth.inner.extend(self.is_open(&self.rooms[index]).then(|| marker.clone()));
        // Here the model only talks: a reminder or a task that it made would be the group's own for good.
        let text = self
            .rng
            .choice([
                "@aide_bot a quiet cat",
                "/search cat",
                "/memory",
                "/context cat",
                "/week",
                "/shopping",
            ])
            .unwrap();
        if text.starts_with('@') {
            self.world
                .model
                .script(Kind::Planner, Reply::call("history_search", json!({"query": "cat"})));
            self.world.model.script(Kind::Planner, Reply::text(format!("Noted, {marker}")));
        }
        group.member(&self.person(speaker)).say(&if text.starts_with('@') {
            format!("{text} {marker}")
        } else {
            text.to_owned()
        });
        self.inspect(group.id()).await;
        if self.rooms[index].members.len() > 2
            && self.rng.bool()
            && self.rooms[index].members.remove(&outsider)
        {
            group.leave(&self.person(outsider));
            self.inspect(group.id()).await;
        }
    }

    /// A private event of a calendar that is shared, or an event of a file that is added for oneself.
    async fn take_in_calendar(&mut self, id: i64, marker: &str) {
        let tomorrow = (self.world.clock.now() + TimeDelta::days(1)).format("%Y%m%dT%H%M%SZ");
        let event = format!(
            "UID:{marker} | CLASS:PRIVATE | SUMMARY:cat {marker} | LOCATION:{marker} | DTSTART:{tomorrow} | DURATION:PT1H"
        );
        let (question, answer) = if self.rng.bool() {
            let feed = Feed::start(&[&event]).await;
            let question = self.say(id, &feed.link()).await.remove(0).1;
            self.feeds.push(feed);
            // The last but for Cancel.
            let widest = question.buttons.len() - 2;
            (question, widest)
        } else {
            send_file(self.world, &self.person(id), &ics(&[&event]));
            (self.inspect(id).await.remove(0).1, 0)
        };
        self.person(id).press(question.message_id, &question.buttons[answer].label);
        self.inspect(id).await;
    }

    /// Something that one other member may see, and no third.
    pub(super) async fn tell_one_member(&mut self, id: i64, marker: &str) {
        let mut others = self.family(self.truth.family_of[&id]);
        others.remove(&id);
        let other = self.rng.choice(others).unwrap();
        let name = PEOPLE.iter().find(|(known, _)| *known == other).unwrap().1;
        let texts = [
            "just us: remember the cat {} is at the vet",
            "just us: schedule cat {} tomorrow at 3pm",
            "just us: add {} to the holiday list",
            "just us: add task cat {}",
            "task for NAME: feed the cat {}",
        ];
        let text = self.rng.choice(texts).unwrap().replace("{}", marker).replace("NAME", name);
        self.say(id, &format!("my partner is {name}")).await;
        self.truth.audiences.get_mut(marker).unwrap().insert(other);
        self.say(id, &text).await;
    }

    pub(super) async fn step(&mut self, step: usize) {
        let (id, _) = self.rng.choice(PEOPLE).unwrap();
        let (family, marker) = (self.truth.family_of[&id], self.marker(id));
        match self.rng.u8(..25) {
            22..=24 if self.family(family).len() > 1 => self.tell_one_member(id, &marker).await,
            20 => self.take_in_calendar(id, &marker).await,
            0..=4 => {
                let private = [
                    "/remember I like the cat {}",
                    "/addtask cat {}",
                    "schedule cat {} tomorrow at 3pm",
                    "/set mood {}",
                    "remind me in 3 minutes about {}",
                    "buy a present {}",
                    "/remember our cat {} is a surprise",
                    "I work at {} from 9 to 5",
                    "/remember our cat is {}",
                    "add {} to my packing list",
                    "gave the cat {} 5 ml of Calpol",
                    "schedule family {} tomorrow at 3pm",
                    "{}'s birthday is 14 January",
                    "schedule cat {} all day tomorrow and remind me the day before",
                    // The list of someone alone is shown to them, and shared, when they join.
                    if self.family(family).len() > 1 { "buy {}" } else { "buy {} for her" },
                ];
                let text = self.rng.choice(private).unwrap().replace("{}", &marker);
                self.say(id, &text).await;
            }
            5..=7 => {
                let text = self
                    .rng
                    .choice([
                        "/remember our cat is called {}",
                        "add {} to the shopping list",
                        "add {} to our film list",
                        "schedule {} for us tomorrow at 3pm",
                    ])
                    .unwrap();
                self.truth.shared.entry(family).or_default().push((marker.clone(), id));
                self.say(id, &text.replace("{}", &marker)).await;
                // Otherwise its news is still waiting when the next step begins.
                if step.is_multiple_of(2) {
                    self.world.advance(NEWS_WAIT).await;
                    self.inspect(0).await;
                }
            }
            // The model would share either, and neither gives it a ground.
            8..=9 => {
                let opening = ["My secret is that I feed the cat", "we feed our cat"][step % 2];
                self.say(id, &format!("{opening} {marker}")).await;
            }
            10..=12 => {
                let views = [
                    "/memory",
                    "/memory archive",
                    "/search cat",
                    "/context cat",
                    "/week",
                    "/events",
                    "/calendars",
                    "what's on in January?",
                    "when is the cat?",
                    "/shopping",
                    "/lists",
                    "show my packing list",
                    "show our film list",
                    "/reminders",
                    "/list",
                    "/prefs",
                    "when are we free tomorrow?",
                    "what did you do today?",
                    "/forget cat",
                ];
                let view = self.rng.choice(views).unwrap();
                self.say(id, view).await;
            }
            13 => {
                let message = self.say(id, "/status").await.remove(0).1.message_id;
                let others = ["answer", "family", "keep\":\"family", "keep\":\"couple"];
                let data: Vec<_> = self
                    .pressable
                    .iter()
                    .filter(|data| !others.iter().any(|own| data.contains(own)))
                    .cloned()
                    .collect();
                for _ in 0..4 {
                    self.person(id).press_data(
                        message,
                        self.rng.clone().choice(&data).map_or("", String::as_str),
                    );
                    self.rng.bool();
                }
                self.inspect(id).await;
            }
            14..=16 => self.speak_in_group().await,
            17 if self.family(family).len() > 1 => self.leave(id, 100 + step).await,
            17 | 18 if self.family(family).len() == 1 => {
                let host = self.rng.choice(PEOPLE).unwrap().0;
                if host != id {
                    self.join(id, host).await;
                }
            }
            _ => {
                self.world
                    .advance(if self.rng.u8(..3) == 0 {
                        TimeDelta::hours(17)
                    } else {
                        TimeDelta::minutes(16)
                    })
                    .await;
                self.inspect(0).await;
            }
        }
    }
}
