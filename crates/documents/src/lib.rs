//! Turns a file that a person sent into text and pictures, within limits.
//!
//! No picture is decoded here, and a PDF is parsed only in a [`child`] process.

pub mod child;
mod image;
mod pdf;
#[cfg(test)]
mod tests;
mod text;

use std::path::Path;

pub use image::Image;
use serde::{Deserialize, Serialize};

/// Of a PDF, so many are read from its start.
pub const MAX_PAGES: usize = 20;
/// Of the text of all the files in one message or album.
pub const MAX_CHARS: usize = 20_000;
/// Of the pictures and scanned pages in one message or album.
pub const MAX_IMAGES: usize = 10;
/// Of those together, and so of any one.
pub const MAX_IMAGE_BYTES: usize = 12 << 20;
pub const MAX_PIXELS: u64 = 40_000_000;

/// The text is cut here at first, and to [`MAX_CHARS`] once it is sanitized: half a secret might go unmasked.
const MAX_RAW_CHARS: usize = 2 * MAX_CHARS;

/// What a file holds. Its text is not yet sanitized.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Contents {
    pub text: String,
    pub images: Vec<Image>,
    /// The pages, from 1, that show something which is neither text nor a picture that can be passed on.
    pub unread_pages: Vec<usize>,
    /// The pages of text that have a large picture too, which is not read.
    pub illustrated_pages: Vec<usize>,
    /// Whether it has more than [`MAX_PAGES`].
    pub has_more_pages: bool,
}

/// Why a file is not read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Fault {
    UnknownKind,
    /// HEIC, WebP and the like, which not every model's server takes.
    OtherImageFormat,
    ImageTooLarge,
    Damaged,
    NeedsPassword,
    /// Its parsing ran out of time or memory.
    TooComplex,
    /// The child process could not be started.
    NoParser,
}

/// Goes by the content, since a name is only the sender's claim. `program` must answer [`child::COMMAND`].
pub async fn read(bytes: Vec<u8>, name: Option<&str>, program: &Path) -> Result<Contents, Fault> {
    if let Some(image) = Image::read(&bytes) {
        return Ok(Contents { images: vec![image?], ..Contents::default() });
    }
    if pdf::is_pdf(&bytes) {
        return child::parse(program, bytes).await;
    }
    let text = text::read(&bytes, name).ok_or(Fault::UnknownKind)?;
    Ok(Contents { text, ..Contents::default() })
}
