//! Downloads a message's files, and takes their text and pictures out, within the limits.

use anyhow::Result;
use documents::{
    Contents, Fault, Image, MAX_CHARS, MAX_IMAGE_BYTES, MAX_IMAGES, MAX_PAGES, MAX_PIXELS,
};
use messenger::{Media, MediaKind};
use sanitize::Clean;
use texts::Texts;

use super::File;
use crate::{download, turn::Turn};

/// As many as an album holds.
pub(super) const MAX_FILES: usize = 10;

#[derive(Default)]
pub(super) struct Material {
    pub(super) text: Clean,
    pub(super) images: Vec<Image>,
    /// What went unread and why, for the person.
    pub(super) notes: Vec<String>,
    /// There are pictures, which were not to be taken.
    pub(super) has_withheld_images: bool,
}

/// An error may pass, and has the turn tried again.
pub(super) async fn all(
    turn: &Turn<'_>,
    t: Texts,
    files: &[File],
    takes_images: bool,
) -> Result<Material> {
    let (mut material, mut text) = (Material::default(), String::new());
    let mut has_more = files.len() > MAX_FILES;
    for File { media, .. } in files.iter().take(MAX_FILES) {
        if media.kind == MediaKind::Photo && !takes_images {
            material.has_withheld_images = true;
            continue;
        }
        let notes = match one(turn, t, media).await? {
            Err(cause) => vec![cause],
            Ok(contents) => {
                let notes = gaps(t, &contents);
                text.extend([&contents.text, "\n\n"]);
                material.has_withheld_images |= !takes_images && !contents.images.is_empty();
                for image in contents.images.into_iter().filter(|_| takes_images) {
                    has_more |= !material.add(image);
                }
                notes
            }
        };
        let name = media.file_name.as_ref().filter(|_| files.len() > 1);
        let named = |note| name.iter().fold(note, |note, name| format!("{name}: {note}"));
        material.notes.extend(notes.into_iter().map(named));
    }
    material.notes.dedup();
    material.notes.extend(has_more.then(|| t.only_first_files(MAX_FILES, MAX_IMAGE_BYTES >> 20)));
    let whole = tokio::task::spawn_blocking(move || messenger::at_the_door(&text).text).await?;
    material.text = whole.truncated(MAX_CHARS);
    material.notes.extend((material.text != whole).then(|| t.only_first_characters(MAX_CHARS)));
    Ok(material)
}

impl Material {
    /// False if there is no room for it.
    fn add(&mut self, image: Image) -> bool {
        let bytes: usize = self.images.iter().chain([&image]).map(Image::bytes).sum();
        let fits = self.images.len() < MAX_IMAGES && bytes <= MAX_IMAGE_BYTES;
        self.images.extend(fits.then_some(image));
        fits
    }
}

/// The inner error is for the person.
async fn one(turn: &Turn<'_>, t: Texts, media: &Media) -> Result<Result<Contents, String>> {
    let bytes = match download::file(turn, t, media, |limit| t.file_too_big(limit)).await? {
        Ok(bytes) => bytes,
        Err(refusal) => return Ok(Err(refusal)),
    };
    let contents =
        documents::read(bytes, media.file_name.as_deref(), &turn.assistant.program).await;
    Ok(contents.map_err(|fault| match fault {
        Fault::UnknownKind => t.file_of_unknown_kind(),
        Fault::OtherImageFormat => t.picture_of_other_format(),
        Fault::ImageTooLarge => t.picture_too_large(MAX_IMAGE_BYTES >> 20, MAX_PIXELS / 1_000_000),
        Fault::Damaged => t.file_is_damaged(),
        Fault::NeedsPassword => t.pdf_needs_password(),
        Fault::TooComplex => t.pdf_too_complex(),
        Fault::NoParser => t.pdf_reader_failed(),
    }))
}

fn gaps(t: Texts, contents: &Contents) -> Vec<String> {
    let listed = |pages: &[usize]| {
        (!pages.is_empty()).then(|| Vec::from_iter(pages.iter().map(usize::to_string)).join(", "))
    };
    let unread = listed(&contents.unread_pages).map(|pages| t.pages_unread(pages));
    unread
        .into_iter()
        .chain(listed(&contents.illustrated_pages).map(|pages| t.pictures_unread(pages)))
        .chain(contents.has_more_pages.then(|| t.only_first_pages(MAX_PAGES)))
        .collect()
}
