//! Follows a page's operators, to learn where its text stands and which pictures it shows.

use std::{collections::HashMap, rc::Rc};

use lopdf::{Dictionary, Document, Object, ObjectId, Stream, content::Content};

use super::font::Font;

/// Of forms inside forms, and of the page tree.
const MAX_DEPTH: usize = 8;

/// Text that was written in one go. `x` runs along the writing and `y` up across it, in points.
pub(super) struct Run {
    pub(super) text: String,
    pub(super) x: f32,
    pub(super) end: f32,
    pub(super) y: f32,
    pub(super) size: f32,
}

pub(super) struct Page<'a> {
    pub(super) runs: Vec<Run>,
    pub(super) images: Vec<&'a Stream>,
    /// Curves or pictures, either of which may be letters.
    pub(super) has_drawing: bool,
    document: &'a Document,
    /// By the address of the font's dictionary, since a name holds only in its own resources.
    fonts: HashMap<*const Dictionary, Rc<Font<'a>>>,
}

#[derive(Clone, Copy)]
struct Matrix([f32; 6]);

impl Matrix {
    const IDENTITY: Self = Self([1.0, 0.0, 0.0, 1.0, 0.0, 0.0]);

    fn then(self, Self([a, b, c, d, e, f]): Self) -> Self {
        let apply = |x: f32, y: f32| (x * a + y * c, x * b + y * d);
        let m = self.0;
        let (across, up, origin) = (apply(m[0], m[1]), apply(m[2], m[3]), apply(m[4], m[5]));
        Self([across.0, across.1, up.0, up.1, origin.0 + e, origin.1 + f])
    }

    fn moved(self, x: f32, y: f32) -> Self {
        Self([1.0, 0.0, 0.0, 1.0, x, y]).then(self)
    }
}

/// What `q` saves and `Q` restores.
#[derive(Clone)]
struct State<'a> {
    transform: Matrix,
    font: Option<Rc<Font<'a>>>,
    size: f32,
    leading: f32,
    letter_spacing: f32,
}

impl<'a> Page<'a> {
    /// `None` if it is damaged.
    pub(super) fn read(document: &'a Document, id: ObjectId) -> Option<Self> {
        let parent = |node: &&'a Dictionary| document.get_dict_in_dict(node, b"Parent").ok();
        let resources = std::iter::successors(document.get_dictionary(id).ok(), parent)
            .take(MAX_DEPTH)
            .find_map(|node| document.get_dict_in_dict(node, b"Resources").ok());
        let (runs, images, fonts) = Default::default();
        let mut page = Self { runs, images, has_drawing: false, document, fonts };
        let state = State {
            transform: Matrix::IDENTITY,
            font: None,
            size: 0.0,
            leading: 0.0,
            letter_spacing: 0.0,
        };
        page.follow(&document.get_page_content(id), resources, state, 0)?;
        Some(page)
    }

    fn follow(
        &mut self,
        content: &[u8],
        resources: Option<&'a Dictionary>,
        mut state: State<'a>,
        depth: usize,
    ) -> Option<()> {
        let document = self.document;
        let resource = |kind: &[u8], name: Option<&Object>| {
            let all = document.get_dict_in_dict(resources?, kind).ok()?;
            all.get_deref(name?.as_name().ok()?, document).ok()
        };
        // Where the line starts, and how far along it the writing has come.
        let (mut line, mut along, mut saved) = (Matrix::IDENTITY, 0.0, Vec::new());
        for operation in Content::decode(content).ok()?.operations {
            let (operator, operands) = (operation.operator.as_str(), &operation.operands);
            match (operator, &numbers(operands)[..]) {
                ("q", _) => saved.push(state.clone()),
                ("Q", _) => state = saved.pop().unwrap_or(state),
                ("cm", &[a, b, c, d, e, f]) => {
                    state.transform = Matrix([a, b, c, d, e, f]).then(state.transform);
                }
                ("BT", _) => (line, along) = (Matrix::IDENTITY, 0.0),
                ("Tm", &[a, b, c, d, e, f]) => (line, along) = (Matrix([a, b, c, d, e, f]), 0.0),
                ("Td", &[x, y]) => (line, along) = (line.moved(x, y), 0.0),
                ("TD", &[x, y]) => (line, along, state.leading) = (line.moved(x, y), 0.0, -y),
                ("T*" | "'" | "\"", _) => (line, along) = (line.moved(0.0, -state.leading), 0.0),
                ("TL", &[leading]) => state.leading = leading,
                ("Tc", &[spacing]) => state.letter_spacing = spacing,
                ("Tf", &[size]) => {
                    let font = resource(b"Font", operands.first());
                    state.font = font.and_then(|font| Some(self.font(font.as_dict().ok()?)));
                    state.size = size;
                }
                ("Do", _) => {
                    if let Some(Object::Stream(object)) = resource(b"XObject", operands.first()) {
                        self.place(object, resources, &state, depth)?;
                    }
                }
                ("c" | "v" | "y" | "BI", _) => self.has_drawing = true,
                _ => {}
            }
            let pieces = match (operator, operands.last()) {
                ("TJ", Some(Object::Array(pieces))) => &pieces[..],
                ("Tj" | "'" | "\"", Some(piece)) => std::slice::from_ref(piece),
                _ => &[],
            };
            for piece in pieces {
                along += match piece {
                    Object::String(bytes, _) => self.write(bytes, line.moved(along, 0.0), &state),
                    shift => -shift.as_float().unwrap_or_default() / 1000.0 * state.size,
                };
            }
        }
        Some(())
    }

    fn font(&mut self, font: &'a Dictionary) -> Rc<Font<'a>> {
        let known = self.fonts.entry(std::ptr::from_ref(font));
        known.or_insert_with(|| Rc::new(Font::new(self.document, font))).clone()
    }

    /// Returns how far the writing has moved.
    fn write(&mut self, bytes: &[u8], at: Matrix, state: &State<'a>) -> f32 {
        let Some(font) = &state.font else { return 0.0 };
        let width =
            font.width(bytes) * state.size + font.count(bytes) as f32 * state.letter_spacing;
        let Matrix([a, b, c, d, x, y]) = at.then(state.transform);
        // A landscape page is often an upright one with its text turned.
        let scale = a.hypot(b).max(f32::MIN_POSITIVE);
        let (x, y) = ((x * a + y * b) / scale, (y * a - x * b) / scale);
        let size = (state.size * c.hypot(d)).abs();
        self.runs.push(Run { text: font.text(bytes), x, end: x + width * scale, y, size });
        width
    }

    /// A picture, or a form, which has operators of its own.
    fn place(
        &mut self,
        object: &'a Stream,
        outer: Option<&'a Dictionary>,
        state: &State<'a>,
        depth: usize,
    ) -> Option<()> {
        if object.dict.get(b"Subtype").and_then(Object::as_name).ok()? == b"Image" {
            self.has_drawing = true;
            self.images.push(object);
            return Some(());
        }
        (depth < MAX_DEPTH).then_some(())?;
        let mut state = state.clone();
        let matrix = object.dict.get(b"Matrix").and_then(Object::as_array).ok();
        if let Some(matrix) = matrix.and_then(|matrix| numbers(matrix).try_into().ok()) {
            state.transform = Matrix(matrix).then(state.transform);
        }
        let own = self.document.get_dict_in_dict(&object.dict, b"Resources").ok();
        self.follow(&object.get_plain_content().ok()?, own.or(outer), state, depth + 1)
    }
}

fn numbers(operands: &[Object]) -> Vec<f32> {
    operands.iter().filter_map(|operand| operand.as_float().ok()).collect()
}
