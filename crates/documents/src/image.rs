//! Checks a JPEG or a PNG by its headers, and drops its metadata, which may say where it was taken.

use std::fmt;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};

use crate::{Fault, MAX_IMAGE_BYTES, MAX_PIXELS};

const JPEG_START: &[u8] = b"\xff\xd8";
const PNG_START: &[u8] = b"\x89PNG\r\n\x1a\n";
/// The chunks that a PNG needs in order to be drawn.
const PNG_CHUNKS: [&[u8]; 5] = [b"IHDR", b"PLTE", b"tRNS", b"IDAT", b"IEND"];

/// A picture within the limits, in a format that every model's server takes.
#[derive(Clone, Serialize, Deserialize)]
pub struct Image {
    data_url: String,
    bytes: usize,
}

impl Image {
    /// `None` if the bytes are not those of a picture.
    pub fn read(bytes: &[u8]) -> Option<Result<Self, Fault>> {
        let (format, stripped) = match bytes {
            [0xff, 0xd8, 0xff, ..] => ("jpeg", jpeg(bytes)),
            _ if bytes.starts_with(PNG_START) => ("png", png(bytes)),
            _ => return is_other_format(bytes).then_some(Err(Fault::OtherImageFormat)),
        };
        Some(match stripped {
            None | Some((_, 0)) => Err(Fault::Damaged),
            Some((bytes, pixels)) if pixels > MAX_PIXELS || bytes.len() > MAX_IMAGE_BYTES => {
                Err(Fault::ImageTooLarge)
            }
            Some((bytes, _)) => Ok(Self {
                data_url: format!("data:image/{format};base64,{}", BASE64_STANDARD.encode(&bytes)),
                bytes: bytes.len(),
            }),
        })
    }

    /// Its size as a file.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn into_data_url(self) -> String {
        self.data_url
    }
}

impl fmt::Debug for Image {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Image({} bytes)", self.bytes)
    }
}

fn is_other_format(bytes: &[u8]) -> bool {
    let has = |at: usize, marks: &[&[u8]]| {
        marks.iter().any(|mark| bytes.get(at..).is_some_and(|rest| rest.starts_with(mark)))
    };
    has(0, &[b"GIF87a", b"GIF89a", b"II*\0", b"MM\0*"])
        || has(4, &[b"ftyphei", b"ftypmif1", b"ftypavif"])
        || has(8, &[b"WEBPVP8"])
}

/// The file without its metadata and whatever follows its end, and its number of pixels.
fn jpeg(bytes: &[u8]) -> Option<(Vec<u8>, u64)> {
    const END: u8 = 0xd9;
    const SCAN: u8 = 0xda;
    let (mut kept, mut pixels, mut rest) =
        (JPEG_START.to_vec(), 0, bytes.strip_prefix(JPEG_START)?);
    loop {
        let (marker, length) = match *rest {
            [0xff, 0xff, ..] => {
                rest = &rest[1..];
                continue;
            }
            [0xff, END, ..] => return Some(([&kept, &rest[..2]].concat(), pixels)),
            [0xff, marker, high, low, ..] => (marker, u16::from_be_bytes([high, low])),
            _ => return None,
        };
        let mut end = 2 + usize::from(length);
        if marker == SCAN {
            // Inside the coded data, 0xff is followed only by a zero or a restart marker.
            let is_marker = |pair: &[u8]| pair[0] == 0xff && !matches!(pair[1], 0 | 0xd0..=0xd7);
            end += rest.get(end..)?.windows(2).position(is_marker)?;
        }
        let (segment, after) = rest.split_at_checked(end)?;
        if matches!(marker, 0xc0..=0xc3 | 0xc5..=0xc7 | 0xc9..=0xcb | 0xcd..=0xcf) {
            pixels = pixels.max(number(segment.get(5..7)?) * number(segment.get(7..9)?));
        }
        // Of the application segments, JFIF's and Adobe's say what the colours mean.
        if !matches!(marker, 0xe1..=0xed | 0xef | 0xfe) {
            kept.extend_from_slice(segment);
        }
        rest = after;
    }
}

/// The same for a PNG.
fn png(bytes: &[u8]) -> Option<(Vec<u8>, u64)> {
    const FRAMING: usize = 12;
    let (mut kept, mut pixels, mut rest) = (PNG_START.to_vec(), 0, bytes.strip_prefix(PNG_START)?);
    loop {
        let length = usize::try_from(number(rest.get(..4)?)).ok()?;
        let (chunk, after) = rest.split_at_checked(length.checked_add(FRAMING)?)?;
        let name = &chunk[4..8];
        if PNG_CHUNKS.contains(&name) {
            kept.extend_from_slice(chunk);
        }
        match name {
            b"IHDR" => pixels = pixels.max(number(chunk.get(8..12)?) * number(chunk.get(12..16)?)),
            b"IEND" => return Some((kept, pixels)),
            _ => {}
        }
        rest = after;
    }
}

/// Of up to four bytes, the highest first.
fn number(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0, |number, byte| number << 8 | u64::from(*byte))
}
