//! A random generator for made-up text. The same seed gives the same text on every platform.

pub(crate) const HEX: &str = "0123456789abcdef";
pub(crate) const DIGITS: &str = "0123456789";
pub(crate) const LOWER: &str = "abcdefghijklmnopqrstuvwxyz";
pub(crate) const UPPER: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";

/// SplitMix64, seeded by FNV-1a.
pub(crate) struct SeededRng(u64);

impl SeededRng {
    pub(crate) fn new(seed: &str) -> Self {
        Self(seed.bytes().fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
            (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3)
        }))
    }

    /// A number below `limit`, or 0 if `limit` is 0.
    pub(crate) fn below(&mut self, limit: u64) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        (mixed ^ (mixed >> 31)).checked_rem(limit).unwrap_or(0)
    }

    pub(crate) fn text(&mut self, alphabet: &str, length: usize) -> String {
        let letters: Vec<char> = alphabet.chars().collect();
        let mut text = String::with_capacity(length);
        text.extend((0..length).filter_map(|_| letters.get(self.below(letters.len() as u64) as usize)));
        text
    }

    pub(crate) fn uuid(&mut self, version: u8) -> String {
        let digit = |place| match place {
            b'x' => HEX.as_bytes()[self.below(16) as usize],
            b'v' => b'0' + version,
            fixed => fixed,
        };
        b"xxxxxxxx-xxxx-vxxx-8xxx-xxxxxxxxxxxx".map(digit).into_iter().map(char::from).collect()
    }
}
