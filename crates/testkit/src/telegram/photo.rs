//! What Telegram asks of an uploaded photo.
//!
//! The real service then scales it down and makes a JPEG of it. Here the bytes stay as they came,
//! for a test to compare.

use super::refusal::Refusal;

const MAX_BYTES: usize = 10 << 20;
const MAX_WIDTH_PLUS_HEIGHT: u64 = 10_000;
const MAX_RATIO: u64 = 20;
/// The signature, and the length and name of the first chunk.
const PNG_START: &[u8] = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR";
const JPEG_START: &[u8] = b"\xff\xd8\xff";

/// Only a PNG has its sides checked.
pub(super) fn check(content: &[u8]) -> Result<(), Refusal> {
    if content.len() > MAX_BYTES {
        return Err(Refusal::bad_request(format!(
            "file of size {} bytes is too big for a photo; the maximum size is {MAX_BYTES} bytes",
            content.len()
        )));
    }
    if content.starts_with(JPEG_START) {
        return Ok(());
    }
    let (width, height) =
        png_sides(content).ok_or_else(|| Refusal::bad_request("IMAGE_PROCESS_FAILED"))?;
    let (short, long) = (width.min(height), width.max(height));
    if short == 0 || short + long > MAX_WIDTH_PLUS_HEIGHT || long > short * MAX_RATIO {
        return Err(Refusal::bad_request("PHOTO_INVALID_DIMENSIONS"));
    }
    Ok(())
}

fn png_sides(content: &[u8]) -> Option<(u64, u64)> {
    let (width, rest) = content.strip_prefix(PNG_START)?.split_first_chunk()?;
    Some((u32::from_be_bytes(*width).into(), u32::from_be_bytes(*rest.first_chunk()?).into()))
}
