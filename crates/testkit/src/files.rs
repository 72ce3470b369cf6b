//! Files for a test to send.

/// The segments of a JPEG with these sides. Its scan is not a real one, so nothing can draw it.
pub fn jpeg(width: u16, height: u16) -> Vec<u8> {
    let start = b"\xff\xd8\xff\xe0\0\x10JFIF\0\x01\x01\0\0\x01\0\x01\0\0\xff\xc0\0\x0b\x08";
    let scan = b"\x01\x01\x11\0\xff\xda\0\x08\x01\x01\0\0\x3f\0\x12\xff\0\x34\xff\xd0\x56\xff\xd9";
    [&start[..], &height.to_be_bytes(), &width.to_be_bytes(), scan].concat()
}

#[derive(Clone, Copy)]
pub enum Page<'a> {
    /// Lines in Latin or Cyrillic letters, in a font with two-byte codes, as word processors write them.
    Text(&'a str),
    /// May use the font `/Latin`.
    Operators(&'a str),
    /// A grey picture of 800 by 600: more entries of its dictionary, and its data.
    Scan(&'a str, &'a [u8]),
}

const TO_UNICODE: &str = "/CIDInit /ProcSet findresource begin\n12 dict begin\nbegincmap\n\
    /CMapName /Test def\n/CMapType 2 def\n1 begincodespacerange\n<0000> <FFFF>\nendcodespacerange\n\
    2 beginbfrange\n<0000> <00FF> <0000>\n<0400> <04FF> <0400>\nendbfrange\nendcmap\n\
    CMapName currentdict /CMap defineresource pop\nend\nend\n";
const FONTS: &str = "/Font << /Latin << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> \
    /Wide << /Type /Font /Subtype /Type0 /Encoding /Identity-H /ToUnicode 3 0 R \
    /DescendantFonts [<< /Type /Font /Subtype /CIDFontType2 /W [0 1279 500] >>] >> >>";

pub fn pdf(pages: &[Page<'_>]) -> Vec<u8> {
    // Each page has three objects after the first three: itself, its operators and its picture.
    let first = |place: usize| 4 + 3 * place;
    let kids: String = (0..pages.len()).map(|place| format!("{} 0 R ", first(place))).collect();
    let mut objects = vec![
        b"<< /Type /Catalog /Pages 2 0 R >>".to_vec(),
        format!("<< /Type /Pages /Count {} /Kids [{kids}] >>", pages.len()).into(),
        stream("", TO_UNICODE.as_bytes()),
    ];
    for (place, page) in pages.iter().enumerate() {
        let (operators, picture) = (first(place) + 1, first(place) + 2);
        let head = format!(
            "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 600 800] /Contents {operators} 0 R \
             /Resources << {FONTS} /XObject << /Scan {picture} 0 R >> >> >>"
        );
        objects.extend([head.into(), page.operators(), page.picture()]);
    }
    let (mut file, mut table) = (b"%PDF-1.4\n".to_vec(), String::new());
    for (number, object) in (1..).zip(&objects) {
        table += &format!("{:010} 00000 n \n", file.len());
        file.extend([format!("{number} 0 obj\n").as_bytes(), object, b"\nendobj\n"].concat());
    }
    let (size, start) = (objects.len() + 1, file.len());
    let end = format!(
        "xref\n0 {size}\n0000000000 65535 f \n{table}trailer\n<< /Size {size} /Root 1 0 R >>\nstartxref\n{start}\n%%EOF\n"
    );
    [file, end.into()].concat()
}

impl Page<'_> {
    fn operators(self) -> Vec<u8> {
        match self {
            Self::Text(text) => {
                let line = |line: &str| {
                    let codes = line.encode_utf16().map(|code| format!("{code:04x}"));
                    format!("<{}> Tj T* ", String::from_iter(codes))
                };
                let lines = String::from_iter(text.lines().map(line));
                stream("", format!("BT /Wide 10 Tf 20 TL 50 750 Td {lines}ET").as_bytes())
            }
            Self::Operators(operators) => stream("", operators.as_bytes()),
            Self::Scan(..) => stream("", b"600 0 0 800 0 0 cm /Scan Do"),
        }
    }

    fn picture(self) -> Vec<u8> {
        let Self::Scan(entries, data) = self else { return b"null".to_vec() };
        let shape =
            "/Subtype /Image /Width 800 /Height 600 /ColorSpace /DeviceGray /BitsPerComponent 8";
        stream(&format!("{shape} {entries}"), data)
    }
}

fn stream(entries: &str, data: &[u8]) -> Vec<u8> {
    let head = format!("<< /Length {} {entries} >>\nstream\n", data.len());
    [head.as_bytes(), data, b"\nendstream"].concat()
}
