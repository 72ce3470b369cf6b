//! `todo_bot sanitize`.

use std::io::{self, Write};

use sanitize::Clean;

/// The input is read whole, since a private key spans lines.
pub(crate) fn run() -> io::Result<()> {
    io::stdout().write_all(Clean::new(decoding::read_lossy(io::stdin())?).as_bytes())
}
