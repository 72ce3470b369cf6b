//! What an edit did to a message's words, and the same done to words that were stored from it.

use sanitize::Clean;

/// The words of an edited message.
#[derive(Clone, Copy)]
pub struct MessageEdit<'a> {
    /// `None` if the log doesn't have them.
    pub old: Option<&'a str>,
    pub new: &'a str,
}

impl<'a> MessageEdit<'a> {
    pub fn rewording(self) -> Option<Rewording<'a>> {
        Some(Rewording::between(self.old?, self.new))
    }

    /// Such an edit corrects a shared thing, and needs no new ground for sharing it.
    pub fn is_numeric(self) -> bool {
        self.rewording().is_some_and(|rewording| rewording.is_numeric())
    }

    /// The title with the edit's change in it. `None` unless the change lies within the title.
    pub fn retitle(self, title: &str) -> Option<Clean> {
        self.rewording().filter(|rewording| !rewording.adds_a_time())?.apply(title).map(Clean::new)
    }
}

/// The one stretch of words that an edit replaced, with the words on either side of it.
pub struct Rewording<'a> {
    before: Option<&'a str>,
    removed: Vec<&'a str>,
    added: Vec<&'a str>,
    after: Option<&'a str>,
}

impl<'a> Rewording<'a> {
    fn between(old: &'a str, new: &'a str) -> Self {
        let [old, new] = [old, new].map(|text| text.split_whitespace().collect::<Vec<_>>());
        let head = old.iter().zip(&new).take_while(|(one, other)| one == other).count();
        let pairs = old[head..].iter().rev().zip(new[head..].iter().rev());
        let tail = pairs.take_while(|(one, other)| one == other).count();
        Self {
            before: old[..head].last().copied(),
            removed: old[head..old.len() - tail].to_vec(),
            added: new[head..new.len() - tail].to_vec(),
            after: old.get(old.len() - tail).copied(),
        }
    }

    /// Whether only numbers changed, so that the words tell nothing new. A typo can't be told from
    /// another word: "pull" is one letter from "pill".
    fn is_numeric(&self) -> bool {
        let letters = |words: &[&str]| {
            words.concat().to_lowercase().replace(|c: char| !c.is_alphabetic(), "")
        };
        letters(&self.removed) == letters(&self.added)
    }

    /// Whether it puts in a time, which belongs to a schedule and not to a title.
    fn adds_a_time(&self) -> bool {
        let [removed, added] =
            [&self.removed, &self.added].map(|words| when::mentions_time(&words.join(" ")));
        added && (self.added.len() > self.removed.len() || !removed) && !self.is_numeric()
    }

    /// `stored` with the same change. `None` unless the change lies within it, in one clear place.
    pub fn apply(&self, stored: &str) -> Option<String> {
        let words: Vec<_> = stored.split_whitespace().collect();
        let last = words.len().checked_sub(self.removed.len())?;
        let places: Vec<_> = (0..=last).filter(|at| self.fits(&words, *at)).collect();
        let [at] = places[..] else { return None };
        let end = at + self.removed.len();
        let changed = [&words[..at], &self.added, &words[end..]].concat().join(" ");
        // The message's comma or full stop is no part of what was stored.
        let is_loose = |c| ",;.!".contains(c) && !stored.ends_with(c);
        Some(changed.trim_end_matches(is_loose).to_owned())
            .filter(|new| !new.is_empty() && new != stored)
    }

    fn fits(&self, words: &[&str], at: usize) -> bool {
        let end = at + self.removed.len();
        let sides = [(words[..at].last(), self.before), (words.get(end), self.after)];
        // Words put in at either end may as well be about something else.
        let may_be_at_an_end = !self.removed.is_empty();
        words[at..end].iter().zip(&self.removed).all(|(one, other)| is_same(one, other))
            && sides.iter().all(|side| match side {
                (Some(stored), Some(said)) => is_same(stored, said),
                (Some(_), None) => false,
                (None, _) => may_be_at_an_end,
            })
    }
}

fn is_same(one: &str, other: &str) -> bool {
    bare(one) == bare(other)
}

/// A dot may open a number, so only the end loses its punctuation.
fn bare(word: &str) -> String {
    word.trim_end_matches(|c| ",;:.!?".contains(c)).to_lowercase()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edit_reaches_stored_words_only_where_it_lies_within_them() {
        let said = "at 5 give Max 5 ml, thanks";
        for (edited, stored, expected) in [
            ("at 5 give Max 2.5 ml, thanks", "Give Max 5 ml", Some("Give Max 2.5 ml")),
            ("at 5 give Max .5 mg, thanks", "give Max 5 ml", Some("give Max .5 mg")),
            ("at 5 give little Max 5 ml, thanks", "give Max 5 ml", Some("give little Max 5 ml")),
            ("at 6 give Max 5 ml, thanks", "give Max 5 ml", None),
            ("at 6 give Max 5 ml, thanks", "5 ml", None),
            ("at 5 give Max 5 ml, nag me, thanks", "give Max 5 ml", None),
            ("at 5 give Max 2.5 ml, thanks", "medicine", None),
        ] {
            assert_eq!(
                Rewording::between(said, edited).apply(stored).as_deref(),
                expected,
                "{edited}"
            );
        }
    }

    #[test]
    fn numbers_and_times_are_told_from_other_words() {
        for (old, new, is_numeric, adds_a_time) in [
            ("дай 5 мл", "дай 2,5 мл", true, false),
            ("buy 2 lemons", "buy lemons", true, false),
            ("buy pulls", "buy pills", false, false),
            ("call Tom now", "call Tom tomorrow evening now", false, true),
        ] {
            let rewording = Rewording::between(old, new);
            assert_eq!(
                (rewording.is_numeric(), rewording.adds_a_time()),
                (is_numeric, adds_a_time),
                "{new}"
            );
        }
    }
}
