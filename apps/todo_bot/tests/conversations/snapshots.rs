//! Compares each conversation, whole, with its file in `tests/snapshots`. `UPDATE_EXPECT=1 ./test` rewrites them.

use std::{cell::Cell, fs, path::Path};

thread_local! {
    /// How many worlds the test has ended; `None` once it has opted out.
    static WORLDS: Cell<Option<u32>> = const { Cell::new(Some(0)) };
}

/// For a test whose replies depend on a race, on real time or on chance.
pub(crate) fn skip() {
    WORLDS.set(None);
}

pub(crate) fn compare(transcript: &str) {
    let Some(before) = WORLDS.get().filter(|_| !transcript.is_empty()) else { return };
    WORLDS.set(Some(before + 1));
    let test = std::thread::current().name().unwrap().replace("::", "/");
    let name = if before == 0 { format!("{test}.txt") } else { format!("{test}.{before}.txt") };
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/snapshots").join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    let steady: String = transcript.split_inclusive([' ', '\n']).map(without_chance).collect();
    let is_gap = |c: char| !c.is_ascii_alphanumeric();
    let steady: String = steady.split_inclusive(is_gap).map(without_code).collect();
    expect_test::expect_file![path].assert_eq(&steady);
}

/// Invitation links, tokens and ports differ from run to run.
fn without_chance(word: &str) -> String {
    let start =
        ["?start=", "127.0.0.1:"].iter().find_map(|mark| Some(word.find(mark)? + mark.len()));
    let is_token = word.len() > 30 && word.is_ascii() && word.contains('_') && !word.contains('/');
    match start.or(is_token.then_some(0)) {
        Some(start) => format!("{}…{}", &word[..start], &word[word.trim_end().len()..]),
        None => word.to_owned(),
    }
}

/// Codes and keys, which are also no thing to keep in a repository.
fn without_code(piece: &str) -> String {
    let word = piece.trim_end_matches(|c: char| !c.is_ascii_alphanumeric());
    let is_code = word.len() >= 24 && word.contains(|c: char| c.is_ascii_digit());
    if is_code { piece.replace(word, "…") } else { piece.to_owned() }
}
