//! "Undo", and the words that mean it only after a change.

use words::Words;

use crate::{
    Intent, Mistake, Scene, Undo,
    commands::without_courtesy,
    lexicon::{CANCEL, OKAY, RESTORE, SECOND_THOUGHT, UNDO, UNDO_VERB},
};

pub(crate) fn read(text: &str, scene: &Scene) -> Option<Intent> {
    let words = Words::of(bare(text));
    let (restores, cancels) = (words.are(RESTORE), words.are(CANCEL));
    match () {
        () if is_undo(text) => Some(Intent::Undo(asked_for(scene))),
        () if scene.follows_change && (restores || cancels) => Some(Intent::Undo(Undo::Confirmed)),
        () if scene.has_model => None,
        () if restores => Some(Intent::Undo(Undo::Last)),
        () if cancels && scene.it.is_none() => Some(Intent::Mistake(Mistake::NothingToCancel)),
        () => None,
    }
}

/// Whether the words ask to undo, whatever came before them.
pub(crate) fn is_undo(text: &str) -> bool {
    UNDO.is(bare(text)) || (Words::of(text).contain(UNDO_VERB) && when::is_cancellation(text))
}

/// What `/undo` and its plain words take back.
pub(crate) fn asked_for(scene: &Scene) -> Undo {
    if scene.is_reply && scene.follows_change { Undo::Confirmed } else { Undo::Last }
}

fn bare(text: &str) -> &str {
    without_courtesy(SECOND_THOUGHT.skip(SECOND_THOUGHT.skip(OKAY.skip(text))))
}
