//! One attribute of an item that content is read from.

#[derive(Clone, Copy, Debug, PartialEq, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum ContentKind {
    Text,
    /// Several in one string, as in `a, b`, `a|b`, or an array's text.
    Tags,
    Tag,
    Levenshtein,
}

#[derive(Clone, Copy, Debug)]
pub struct ContentField {
    pub kind: ContentKind,
    /// Keeps one field's tags apart from another's.
    pub number: u8,
    /// How many times each of its terms counts.
    pub weight: f64,
}
