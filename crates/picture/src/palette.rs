//! The colours.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Colour {
    pub(crate) rgb: [u8; 3],
    pub(crate) alpha: u8,
}

pub(crate) const PAPER: Colour = Colour::hex(0xffffff);
pub(crate) const INK: Colour = Colour::hex(0x1b1f27);
pub(crate) const MUTED: Colour = Colour::hex(0x646c7a);
pub(crate) const RULE: Colour = Colour::hex(0xdde1e7);
pub(crate) const WEEKEND: Colour = Colour::hex(0xc2413b);
pub(crate) const TODAY: Colour = Colour::hex(0xfff5cf);
/// Laid over the days of other months.
pub(crate) const VEIL: Colour = Colour { alpha: 150, ..Colour::hex(0xf1f3f6) };

/// Each is dark enough for white text. The first ones, which every family uses, are the furthest apart.
pub(crate) const PEOPLE: [Colour; 12] = [
    Colour::hex(0x2563d4),
    Colour::hex(0xcf2f74),
    Colour::hex(0x23853c),
    Colour::hex(0xcc5a00),
    Colour::hex(0x7b45d0),
    Colour::hex(0x00838f),
    Colour::hex(0x8f7400),
    Colour::hex(0xc62323),
    Colour::hex(0x7a5040),
    Colour::hex(0x232f70),
    Colour::hex(0xa51fad),
    Colour::hex(0x4d5f1c),
];

impl Colour {
    const fn hex(value: u32) -> Self {
        let [_, red, green, blue] = value.to_be_bytes();
        Self { rgb: [red, green, blue], alpha: u8::MAX }
    }

    pub(crate) fn of_person(index: usize) -> Self {
        PEOPLE.get(index).copied().unwrap_or(MUTED)
    }

    /// A pale shade, to lie under dark text.
    pub(crate) fn tint(self) -> Self {
        Self { rgb: self.rgb.map(|channel| u8::MAX - (u8::MAX - channel) / 6), ..self }
    }
}
