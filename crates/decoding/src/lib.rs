//! Turns the bytes of a file or a pipe into UTF-8.
//!
//! The byte order mark (BOM) alone decides: PowerShell and Notepad put one before UTF-16, and all
//! else is taken for UTF-8. The BOM is dropped here, so no later code needs to look for one.

use std::io::{self, BufRead, BufReader, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;

/// Decodes `input` as it comes. Invalid UTF-8 passes through, for the caller to say where it is.
pub fn reader<R: Read>(input: R) -> impl BufRead + use<R> {
    BufReader::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input))
}

/// Decodes all of `input`, with U+FFFD in place of invalid bytes.
pub fn read_lossy(input: impl Read) -> io::Result<String> {
    let mut bytes = Vec::new();
    reader(input).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
