//! The steps of the main job. Each tells a bad choice of the model's from a fault on the way.

use anyhow::Result;
use memory::one_line;
use testkit::{eventually, telegram::Sent};

use crate::{
    installation::{Installation, OWNER},
    relay::{Exchange, Relay},
};

/// Requests that no rule reads, each with a word that its confirmation must have.
pub(crate) const REQUESTS: [(&str, &str); 5] = [
    ("My passport runs out soon, so renewing it had better become one of my tasks", "passport"),
    ("The garden gate is broken. Could that go in as a task, fixing the gate?", "gate"),
    ("One more job for the pile of tasks: descale the kettle", "kettle"),
    ("Would you make a task out of returning the library books?", "library"),
    ("Washing the car needs to be saved as a new task", "car"),
];
pub(crate) const REMARKS: [&str; 5] = [
    "Thanks, that was a lot to read though. I prefer short answers",
    "It's been a slow morning. I always drink green tea, never coffee",
    "Nice weather today. I don't like emoji, by the way",
    "Had a good lunch. I prefer vegetarian food",
    "Just back from a walk. I prefer distances in kilometres",
];
const EDIT: &str = "as edited in Notion";

pub(crate) enum Miss {
    /// The exchange went through, and the model chose badly.
    Model(String),
    /// The server refused a request: it and the bot disagree on the format.
    Server(String),
    /// The model did its part, and the bot did not.
    Bot(String),
}

/// What came of one try: what was seen, or why not.
pub(crate) type Try = std::result::Result<String, Miss>;

pub(crate) struct Steps<'a> {
    pub(crate) bot: &'a Installation,
    pub(crate) relay: &'a Relay,
}

impl Steps<'_> {
    /// The bot's replies, and what passed between it and the model meanwhile.
    async fn say(&self, text: &str) -> Result<(Vec<Sent>, Vec<Exchange>)> {
        let before = self.relay.exchanges().len();
        let replies = self.bot.ask(text).await?;
        Ok((replies, self.relay.exchanges()[before..].to_vec()))
    }

    pub(crate) async fn tool_call(&self, (request, word): (&str, &str)) -> Result<Try> {
        let (replies, exchanges) = self.say(request).await?;
        let turn: Vec<_> = exchanges.iter().filter(|exchange| exchange.offers_tools()).collect();
        let (Some(first), Some(last)) = (turn.first(), turn.last()) else {
            return Ok(Err(Miss::Bot(format!("the model was not asked: {}", text(&replies)))));
        };
        let is_called = |exchange: &&&Exchange| exchange.said().to_lowercase().contains(word);
        let stored = self.bot.ask("/list").await?;
        Ok(
            match turn
                .iter()
                .find(is_called)
                .filter(|_| text(&stored).to_lowercase().contains(word))
            {
                _ if last.status != 200 => Err(refused(last)),
                None => Err(Miss::Model(first.said())),
                Some(call) if text(&replies).to_lowercase().contains(word) => {
                    Ok(format!("{} -> {}", call.said(), text(&replies)))
                }
                Some(_) => Err(Miss::Bot(format!("the task with \"{word}\" was never confirmed"))),
            },
        )
    }

    /// Saves the offered preference by its button.
    pub(crate) async fn preference(&self, remark: &str) -> Result<Try> {
        let (replies, exchanges) = self.say(remark).await?;
        let offer =
            replies.iter().find(|reply| reply.buttons.iter().any(|button| button.label == "Save"));
        if let Some(offer) = offer {
            self.bot.user.press(offer.message_id, "Save");
            let saved = text(&self.bot.hear().await?);
            return Ok(if saved.contains("Saved") { Ok(saved) } else { Err(Miss::Bot(saved)) });
        }
        let is_extraction =
            |exchange: &&Exchange| exchange.texts("user").any(|text| text.contains("<declined>"));
        let saved_itself =
            exchanges.iter().find(|exchange| exchange.said().contains("preference_set"));
        Ok(Err(match exchanges.iter().rfind(is_extraction).or(saved_itself) {
            Some(exchange) if exchange.status != 200 => refused(exchange),
            Some(exchange) => Miss::Model(exchange.said()),
            None => Miss::Bot("the extractor was not asked".to_owned()),
        }))
    }

    /// Finds a saved preference in Notion, edits it there, and looks for the edit in the next prompt.
    pub(crate) async fn notion_edit(&self) -> Result<Try> {
        let Some((preferences, profiles)) = self
            .bot
            .notion
            .database("Preferences")
            .zip(self.bot.notion.database("Preference Profiles"))
        else {
            return Ok(Err(Miss::Bot("set-up made no databases".to_owned())));
        };
        let row = eventually("the push", async || preferences.rows().pop()).await;
        let pushed = format!("{} = {}", row.get("Key"), row.get("ValueHuman"));
        row.set("ValueHuman", EDIT);
        eventually("the pull", async || {
            let profile = profiles.find("ExternalId", &format!("profile:{OWNER}"))?;
            profile.get("Summary").to_string().contains(EDIT).then_some(())
        })
        .await;
        let (_, exchanges) = self.say("Good evening to you").await?;
        let prompt = exchanges.iter().find(|exchange| exchange.offers_tools());
        let line = prompt.and_then(|prompt| {
            prompt.texts("system").flat_map(str::lines).find(|line| line.contains(EDIT))
        });
        Ok(match line {
            Some(line) => Ok(format!("pushed {pushed}; the next prompt had \"{line}\"")),
            None => Err(Miss::Bot("the edit is not in the next prompt".to_owned())),
        })
    }

    pub(crate) async fn summary(&self) -> Result<Try> {
        let (_, log) = self.bot.run("reminders_worker", &["--once"]).await?;
        self.bot.hear().await?;
        let summary = self.bot.summary().await?;
        let exchanges = self.relay.exchanges();
        let asked = exchanges
            .iter()
            .rfind(|exchange| exchange.texts("user").any(|text| text.starts_with("<summary>")));
        Ok(match (summary, asked) {
            (Some(summary), _) => Ok(summary),
            (None, Some(exchange)) if exchange.status != 200 => Err(refused(exchange)),
            (None, Some(exchange)) => Err(Miss::Model(exchange.said())),
            (None, None) => Err(Miss::Bot(format!("no summary was asked for: {log}"))),
        })
    }
}

fn refused(exchange: &Exchange) -> Miss {
    Miss::Server(format!("HTTP {}: {}", exchange.status, exchange.answer))
}

fn text(replies: &[Sent]) -> String {
    replies.iter().map(|reply| one_line(&reply.text, 4096)).collect::<Vec<_>>().join(" | ")
}
