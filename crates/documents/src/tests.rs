#![allow(clippy::unwrap_used)]

use base64::prelude::{BASE64_STANDARD, Engine};
use testkit::files::{Page, jpeg, pdf};

use crate::{Fault, Image, MAX_PAGES, pdf, text};

fn bytes_of(image: Image) -> Vec<u8> {
    BASE64_STANDARD.decode(image.into_data_url().split_once(',').unwrap().1).unwrap()
}

fn png_with_a_note() -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 2, 1);
    encoder.add_text_chunk("Place".into(), "home address".into()).unwrap();
    encoder.write_header().unwrap().write_image_data(&[0, 255]).unwrap();
    bytes
}

#[test]
fn a_picture_loses_its_metadata_and_nothing_else() {
    let plain = jpeg(800, 600);
    let tagged = [&plain[..2], b"\xff\xe1\0\x0aExif GPS", &plain[2..], b"a video"].concat();
    assert_eq!(bytes_of(Image::read(&tagged).unwrap().unwrap()), plain);

    let stripped = bytes_of(Image::read(&png_with_a_note()).unwrap().unwrap());
    let mut reader = png::Decoder::new(std::io::Cursor::new(&stripped)).read_info().unwrap();
    assert_eq!(reader.next_row().unwrap().unwrap().data(), [0, 255]);
    assert!(!String::from_utf8_lossy(&stripped).contains("home address"));
}

#[test]
fn a_picture_that_cannot_be_passed_on_says_why() {
    for (bytes, fault) in [
        (&jpeg(8000, 6000)[..], Fault::ImageTooLarge),
        (&jpeg(800, 600)[..40], Fault::Damaged),
        (&jpeg(0, 600)[..], Fault::Damaged),
        (b"\0\0\0\x18ftypheic", Fault::OtherImageFormat),
    ] {
        assert_eq!(Image::read(bytes).unwrap().unwrap_err(), fault);
    }
}

/// Unlike a PDF, a picture is checked inside the bot.
#[test]
fn no_damage_to_a_picture_panics_or_makes_it_grow() {
    let mut random = fastrand::Rng::with_seed(1);
    for whole in [jpeg(800, 600), png_with_a_note()] {
        for _ in 0..5000 {
            let mut bytes = whole.clone();
            bytes[random.usize(..whole.len())] = [0, 0xff, random.u8(..)][random.usize(..3)];
            bytes.truncate(random.usize(..whole.len() * 3));
            if let Some(Ok(image)) = Image::read(&bytes) {
                assert!(image.bytes() <= bytes.len());
            }
        }
    }
}

#[test]
fn a_text_file_is_read_in_the_encodings_of_notepad() {
    let utf16 = Vec::from_iter("\u{feff}Хлеб\r\n".encode_utf16().flat_map(u16::to_le_bytes));
    for (bytes, name, expected) in [
        ("Хлеб".as_bytes(), "a.TXT", Some("Хлеб")),
        (&utf16[..], "a.txt", Some("Хлеб\n")),
        (b"\xd5\xeb\xe5\xe1", "a.csv", Some("Хлеб")),
        (b"caf\xe9", "a.md", Some("café")),
        (b"PK\x03\x04", "a.txt", None),
        (b"KEY=1", "prod.env", None),
    ] {
        assert_eq!(text::read(bytes, Some(name)).as_deref(), expected);
    }
}

#[test]
fn words_cells_and_wrapped_sentences_are_put_together() {
    let page = "BT /Latin 10 Tf 12 TL 50 700 Td
        (Dear parents, the whole class is going to the museum on) Tj (20 January at 9am.) '
        0 -30 Td [(Con) 20 (cert) -300 (day)] TJ 200 0 Td (3 February) Tj ET
        q 0 1 -1 0 600 0 cm BT /Latin 10 Tf 50 50 Td (Side) Tj 20 0 Td (ways) Tj ET Q";
    let contents = pdf::read(&pdf(&[Page::Operators(page), Page::Text("Сбор 5 марта")])).unwrap();
    let expected = "Dear parents, the whole class is going to the museum on 20 January at 9am.\n\
        Concert day\t3 February\nSideways\n\nСбор 5 марта";
    assert_eq!(contents.text, expected);
    assert!(contents.unread_pages.is_empty() && !contents.has_more_pages);
}

#[test]
fn a_scan_is_passed_on_and_what_is_not_is_named() {
    let (photo, grey) = (jpeg(800, 600), vec![7; 800 * 600]);
    let mut pages = vec![
        Page::Scan("/Filter /DCTDecode", &photo),
        Page::Scan("/Filter /CCITTFaxDecode", b"fax"),
        Page::Scan("", &grey),
        Page::Operators("0 0 m 1 1 2 2 3 3 c f"),
    ];
    pages.resize(MAX_PAGES + 1, Page::Operators(""));
    let contents = pdf::read(&pdf(&pages)).unwrap();
    assert_eq!((contents.unread_pages, contents.has_more_pages), (vec![2, 4], true));
    let [first, second] = <[_; 2]>::try_from(contents.images).unwrap().map(bytes_of);
    assert_eq!(first, photo);
    let mut reader = png::Decoder::new(std::io::Cursor::new(second)).read_info().unwrap();
    assert_eq!(reader.next_row().unwrap().unwrap().data(), [7; 800]);
}
