//! The text of a PDF's pages, and the pictures of those that are scanned. Nothing is drawn.

mod font;
mod layout;
mod page;
mod scan;

use lopdf::Document;

use self::page::Page;
use crate::{Contents, Fault, MAX_IMAGE_BYTES, MAX_IMAGES, MAX_PAGES, MAX_RAW_CHARS};

/// The format lets other bytes come before the header.
const HEADER_WITHIN: usize = 1024;
/// With fewer, the text is a scanner's mark or a caption, and the picture is the page.
const MIN_LETTERS_IN_TEXT_PAGE: usize = 100;

pub(crate) fn is_pdf(bytes: &[u8]) -> bool {
    bytes.windows(5).take(HEADER_WITHIN).any(|window| window == b"%PDF-")
}

pub(crate) fn read(bytes: &[u8]) -> Result<Contents, Fault> {
    let document = Document::load_mem(bytes).map_err(|_| Fault::Damaged)?;
    // One that opens with an empty password is decrypted by now.
    if document.is_encrypted() {
        return Err(Fault::NeedsPassword);
    }
    let pages = Vec::from_iter(document.page_iter().take(MAX_PAGES + 1));
    if pages.is_empty() {
        return Err(Fault::Damaged);
    }
    let mut contents = Contents { has_more_pages: pages.len() > MAX_PAGES, ..Contents::default() };
    for (number, id) in (1..=MAX_PAGES).zip(pages) {
        if !Page::read(&document, id)
            .is_some_and(|page| add(&mut contents, &document, page, number))
        {
            contents.unread_pages.push(number);
        }
    }
    contents.text = contents.text.trim().chars().take(MAX_RAW_CHARS).collect();
    Ok(contents)
}

/// False if the page shows something that is left unread.
fn add(contents: &mut Contents, document: &Document, page: Page<'_>, number: usize) -> bool {
    let text = layout::text(&page.runs);
    let letters = text.chars().filter(|c| c.is_alphanumeric()).count();
    let is_legible = text.matches(char::REPLACEMENT_CHARACTER).count() * 4 <= letters;
    if is_legible && letters > 0 {
        contents.text += &format!("{text}\n\n");
    }
    let scans = Vec::from_iter(page.images.iter().filter(|one| scan::is_large(document, one)));
    if is_legible && letters >= MIN_LETTERS_IN_TEXT_PAGE {
        contents.illustrated_pages.extend((!scans.is_empty()).then_some(number));
        return true;
    }
    if scans.is_empty() {
        return is_legible && (letters > 0 || !page.has_drawing);
    }
    scans.into_iter().all(|stream| {
        let taken: usize = contents.images.iter().map(|image| image.bytes()).sum();
        let image = (contents.images.len() < MAX_IMAGES)
            .then(|| scan::image(document, stream))
            .flatten()
            .filter(|image| taken + image.bytes() <= MAX_IMAGE_BYTES);
        image.map(|image| contents.images.push(image)).is_some()
    })
}
