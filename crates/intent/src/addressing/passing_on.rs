//! "Tell Anna I'm late": words to pass on now.

use memory::facts::sharing;
use people::SpaceId;
use sanitize::Clean;
use when::Moment;
use words::Words;

use super::{
    Case, Family, Fit, Kind, Link, Verb, addressed_in, link, mentions::Mention, opening, sentences,
    split_time, without_padding,
};
use crate::{Intent, lexicon::*};

pub(super) const VERBS: [Verb; 2] =
    [Verb::new(TELL, Case::English, Link::That), Verb::new(PASS_ON, Case::Dative, Link::That)];

/// A message that has gone can't be taken back, so whatever leaves a doubt is not read.
pub(crate) fn read(text: &str, family: &Family, moment: Moment) -> Option<Intent> {
    let asked = CAN_YOU.after(text);
    let text = COURTESY.skip(asked.unwrap_or(text));
    // «Диме скажи, что…»
    let fronted = || {
        let mention = family.mention(text, Case::Dative)?;
        let verb = mention.rest.trim_start();
        let sentence = opening(verb, &VERBS[1..]).next()?;
        Some((sentence, Mention { rest: &verb[sentence.typed.len()..], ..mention }))
    };
    let (sentence, mention) = match opening(text, &VERBS).next() {
        Some(sentence) => (sentence, family.mention(sentence.tail, sentence.verb.case)?),
        None => Words::of(text).contain(PASS_ON).then(fronted)??,
    };
    // «Скажи, Ане что купить?» asks the bot.
    let after_comma = text.strip_prefix(sentence.typed).and_then(|rest| rest.strip_prefix(','));
    if after_comma.is_some_and(|rest| COURTESY.strip(rest).is_none())
        || (text.ends_with('?') && asked.is_none())
    {
        return None;
    }
    let [members] = &mention.meanings[..] else { return None };
    let rest = without_padding(mention.rest);
    let rest = KNOW.strip(rest).map_or(rest, without_padding);
    let is_said = match link(mention.rest, moment) {
        // «Передай Ане в пять, что…» is for later.
        _ if !split_time(rest, moment).0.is_empty() => false,
        _ if Words::of(rest).start_with(NO_NEWS) => false,
        // "Tell Anna to leave at five" may ask for a reminder.
        Link::To => !when::mentions_time(rest),
        Link::That | Link::Pause => true,
        Link::Nothing => Words::of(rest).start_with(OPENING_NEWS),
        Link::Time | Link::About => false,
    };
    let words = BEFORE_WORDS_TO_PASS.strip(rest).map_or(rest, without_padding).trim();
    let to: Vec<SpaceId> = members.iter().copied().filter(|member| *member != family.me).collect();
    let names_another = !addressed_in(words, family, moment).is_empty()
        || sentences(words, &VERBS).any(|one| family.mention(one.tail, one.verb.case).is_some());
    let is_clear = is_said
        && matches!(mention.kind, Kind::Names | Kind::Partner)
        && mention.fit == Fit::Addressed
        && !names_another
        && !family.in_group
        && !to.is_empty()
        && !Words::of(words).is_empty()
        && !asks_for_a_reminder(words)
        && !sharing::is_secret(words)
        && !sentence.turns_to_another(mention.rest, family, moment);
    is_clear.then(|| Intent::PassOn(to, Clean::new(words)))
}

/// "Call me" asks for one only with a time.
fn asks_for_a_reminder(words: &str) -> bool {
    let cues = [REMIND, REMIND_DATIVE, REMINDER_OR_ALARM];
    when::has_request_verb(words)
        && (when::mentions_time(words) || cues.into_iter().any(|cue| Words::of(words).contain(cue)))
}
