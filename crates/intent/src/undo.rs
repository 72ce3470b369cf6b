//! "Undo", and the words that mean it only after a change.

use words::Words;

use crate::{
    Intent, Mistake, Scene, UndoWord,
    commands::without_courtesy,
    lexicon::{CANCEL, OKAY, REDO, RESTORE, SECOND_THOUGHT, UNDO, UNDO_VERB},
};

pub(crate) fn read(text: &str, scene: &Scene) -> Option<Intent> {
    let words = Words::of(bare(text));
    let (restores, cancels) = (words.are(RESTORE), words.are(CANCEL));
    match () {
        () if is_undo(text) => Some(Intent::Undo(UndoWord::Undo)),
        () if scene.follows_change && cancels => Some(Intent::Undo(UndoWord::Cancel)),
        () if scene.has_model && !scene.follows_change => None,
        () if restores => Some(Intent::Undo(UndoWord::Restore)),
        () if words.are(REDO) => Some(Intent::Undo(UndoWord::Redo)),
        () if scene.has_model => None,
        () if cancels && scene.it.is_none() => Some(Intent::Mistake(Mistake::NothingToCancel)),
        () => None,
    }
}

/// Whether the words ask to undo, whatever came before them.
pub(crate) fn is_undo(text: &str) -> bool {
    UNDO.is(bare(text)) || (Words::of(text).contain(UNDO_VERB) && when::is_cancellation(text))
}

fn bare(text: &str) -> &str {
    without_courtesy(SECOND_THOUGHT.skip(SECOND_THOUGHT.skip(OKAY.skip(text))))
}
