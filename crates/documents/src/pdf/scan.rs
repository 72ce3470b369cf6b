//! The picture on a scanned page: a JPEG as it is, or plain samples as a PNG.

use lopdf::{Document, Object, Stream};
use png::{BitDepth, ColorType};

use crate::{Image, MAX_PIXELS};

/// A smaller picture is a logo or a signature.
const MIN_PIXELS: u64 = 200_000;

pub(super) fn is_large(document: &Document, image: &Stream) -> bool {
    let side = |key| number(document, image, key).map_or(0, u64::from);
    side(b"Width") * side(b"Height") >= MIN_PIXELS
}

/// `None` for what would need a decoder, such as a fax, JBIG2 or JPEG 2000.
pub(super) fn image(document: &Document, image: &Stream) -> Option<Image> {
    let bytes = match image.filters().unwrap_or_default().split_last() {
        Some((&b"DCTDecode", [])) => image.content.clone(),
        Some((&b"DCTDecode", outer)) => {
            let mut wrapped = image.clone();
            let outer = outer.iter().map(|name| Object::Name(name.to_vec()));
            wrapped.dict.set("Filter", Vec::from_iter(outer));
            wrapped.get_plain_content().ok()?
        }
        _ => as_png(document, image)?,
    };
    Image::read(&bytes)?.ok()
}

fn as_png(document: &Document, image: &Stream) -> Option<Vec<u8>> {
    let field = |key| number(document, image, key);
    let (width, height) = (field(b"Width")?, field(b"Height")?);
    let is_indexed = (image.dict.get_deref(b"ColorSpace", document).and_then(Object::as_array))
        .is_ok_and(|space| space.first() == Some(&Object::Name(b"Indexed".to_vec())));
    if is_indexed || u64::from(width) * u64::from(height) > MAX_PIXELS {
        return None;
    }
    let samples = image.get_plain_content().ok()?;
    // The length tells the number of colours, whichever way the colour space is named.
    let row = u32::try_from(samples.len().checked_div(height as usize)?).ok()?;
    let (colour, depth) = match field(b"BitsPerComponent").unwrap_or(1) {
        1 if row == width.div_ceil(8) => (ColorType::Grayscale, BitDepth::One),
        8 if row == width => (ColorType::Grayscale, BitDepth::Eight),
        8 if row == width * 3 => (ColorType::Rgb, BitDepth::Eight),
        _ => return None,
    };
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    encoder.set_compression(png::Compression::Fast);
    let mut writer = encoder.write_header().ok()?;
    writer.write_image_data(samples.get(..row as usize * height as usize)?).ok()?;
    writer.finish().ok()?;
    Some(bytes)
}

fn number(document: &Document, image: &Stream, key: &[u8]) -> Option<u32> {
    image.dict.get_deref(key, document).and_then(Object::as_i64).ok()?.try_into().ok()
}
